"""Runs a Mesa model and scores its agents. A scenario is one such model."""
