"""What people see: the command line, plots, the replay page and the live dashboard.

The dashboard's parts are in `mesa_hunch.ui.live`, which needs the `live` extra.
"""

import lazy_loader

# The names in __init__.pyi load on first use, so that `hunch --help` does not wait for matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
