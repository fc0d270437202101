"""What people see: the command line, plots, the replay page and the live dashboard.

The dashboard's parts are in `mesa_hunch.ui.live`, which needs the `live` extra.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .animation import save_gif
    from .plots import draw_accuracy, draw_beliefs, draw_scene, draw_world
    from .replay import Replay

__all__ = ["Replay", "draw_accuracy", "draw_beliefs", "draw_scene", "draw_world", "save_gif"]

# Loaded on first use, so that `hunch --help` does not wait for matplotlib.
_HOMES = dict.fromkeys(__all__, "plots") | {"Replay": "replay", "save_gif": "animation"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
