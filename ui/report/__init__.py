"""The reports of a comparison and of the formula study: tables, plots and pages."""
