"""Projections of a model into two or three dimensions."""
