"""The dashboard's parts, for any SolaraViz app. They need the `live` extra.

model = LiveModel("fog", seed=1)
page = SolaraViz(model, components=[WorldView, MindView, AccuracyView])
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from .views import AccuracyView, LiveModel, MindView, WorldView

__all__ = ["AccuracyView", "LiveModel", "MindView", "WorldView"]

# Loaded on first use, so that `server` can configure Solara before it is imported.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"views": __all__})
