"""Scenarios: the Mesa model, its files and logs, and experiments over many runs."""

import lazy_loader

# The names in __init__.pyi load on first use, so that reading a log does not wait for Mesa.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
