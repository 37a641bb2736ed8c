"""Recipes that turn rows into sentences."""
