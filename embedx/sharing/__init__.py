"""Showing work to others: the report, the model file, and who may open the dashboard."""
