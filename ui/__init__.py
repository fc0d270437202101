"""What people see: the command line, plots, the replay page and the live dashboard.

The dashboard's parts are in `mesa_hunch.ui.live`, which needs the `live` extra.
"""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from .animation import save_gif
    from .plots import draw_accuracy, draw_beliefs, draw_scene, draw_world
    from .replay import Replay

__all__ = ["Replay", "draw_accuracy", "draw_beliefs", "draw_scene", "draw_world", "save_gif"]

# Loaded on first use, so that `hunch --help` does not wait for matplotlib.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "animation": ["save_gif"],
        "plots": ["draw_accuracy", "draw_beliefs", "draw_scene", "draw_world"],
        "replay": ["Replay"],
    },
)
