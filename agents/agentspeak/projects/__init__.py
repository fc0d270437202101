"""A Jason project as a Mesa model, with a Python class in place of its Java environment."""
