"""What is believed and wanted: BDI agents, their plans, messages and strategies."""

import lazy_loader

# The names in __init__.pyi load on first use, so that `hunch ask` does not wait for Mesa.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
