"""A run in words: shared wording, `hunch explain`, and the progress of `hunch run`."""
