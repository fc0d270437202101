"""What is true: the interface of a world. The built-in ones are in `blocks` and `wumpus`."""

import lazy_loader

# The names in __init__.pyi load on first use, so that a picture or a setting needs no solver.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
