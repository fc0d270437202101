"""Experiments: many runs of one scenario, compared seed by seed."""
