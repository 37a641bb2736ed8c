"""The model: its items, queries and file formats."""
