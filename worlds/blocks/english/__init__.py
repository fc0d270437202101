"""English about blocks: a grammar and a lexicon (both in data/), and their meaning."""

from .reader import BlockEnglish, Reading

__all__ = ["BlockEnglish", "Reading"]
