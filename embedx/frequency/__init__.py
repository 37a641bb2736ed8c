"""Tag statistics and word clouds."""
