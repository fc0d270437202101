"""Guessing from laws, beliefs and experience, where a proof is out of reach."""
