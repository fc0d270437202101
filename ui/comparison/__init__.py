"""The report of a comparison: its tables, its plots and its page."""
