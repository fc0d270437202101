"""What people see: the command line, plots, the replay page and the live dashboard."""
