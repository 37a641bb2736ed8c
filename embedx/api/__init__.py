"""The Python API. Each function imports what it needs when called, so that `import embedx` is instant."""
