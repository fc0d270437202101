"""One module for each `hunch` command. Each imports its heavy parts only when it runs."""
