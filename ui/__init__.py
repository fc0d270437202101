"""What people see: the command line, plots, the replay page and the live dashboard.

The dashboard's parts are in `mesa_hunch.ui.live`, which needs the `live` extra.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from .drawing.animation import save_gif
    from .drawing.plots import draw_accuracy, draw_beliefs, draw_scene, draw_world
    from .replay.page import Replay

__all__ = ["Replay", "draw_accuracy", "draw_beliefs", "draw_scene", "draw_world", "save_gif"]

# Loaded on first use, so that `hunch --help` does not wait for matplotlib.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "drawing.animation": ["save_gif"],
        "drawing.plots": ["draw_accuracy", "draw_beliefs", "draw_scene", "draw_world"],
        "replay.page": ["Replay"],
    },
)
