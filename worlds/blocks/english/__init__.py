"""English about blocks: a small grammar, and a guarded similarity matcher for freer wording."""

from .reader import BlockEnglish, Reading

__all__ = ["BlockEnglish", "Reading"]
