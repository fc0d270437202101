"""Formulas, and the ways to answer a question about them: by proof or by guess."""

import lazy_loader

# The names in __init__.pyi load on first use, since NumPy and scikit-learn are slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
