"""Plans written as Python generators, and the interpreter that runs them."""
