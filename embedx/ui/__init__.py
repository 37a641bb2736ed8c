"""Widgets and figures for the pages."""
