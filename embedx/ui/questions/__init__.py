"""The tabs of the Neighbors and analogies page."""
