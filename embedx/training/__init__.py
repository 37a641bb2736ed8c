"""Settings, and the engines that turn a corpus into vectors."""
