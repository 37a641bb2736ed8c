"""Files in: tables, column roles, filters, joins and the examples."""
