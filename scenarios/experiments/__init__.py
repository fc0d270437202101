"""Experiments: many runs of one subject, compared seed by seed on one measure.

`design` lists the jobs, `workers` has them done, `store` saves each result, and `results` turns
them into tables. `comparison` joins these up.
"""
