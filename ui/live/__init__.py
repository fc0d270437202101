"""The dashboard, and three views for any SolaraViz app, which need the `live` extra.

model = LiveModel("fog", seed=1)
page = SolaraViz(model, components=[WorldView, MindView, AccuracyView])
"""

import lazy_loader

# The names in __init__.pyi load on first use, so that `hunch live` needs no Solara.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
