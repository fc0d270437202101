"""The block world of Ballout et al., with its laws, sensors, planner and English."""

import lazy_loader

# The names in __init__.pyi load on first use, so that the laws need no planner or grammar.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
