"""Pictures of remembered states. A step defines each once, however many guesses show it."""

from __future__ import annotations

from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from markupsafe import Markup

from ...scenarios.log.schema import AgentStep
from ...worlds.scene import Scene, Shape
from .panels import picture
from .sizes import least_scale


class Memory(NamedTuple):
    """A hidden `<svg>`, and a small one that shows it."""

    definition: Markup
    use: Markup


def remembered_pictures(mind: AgentStep) -> dict[int, Memory]:
    """By row, the states that the accounts of this step name."""
    accounts = filter(None, (one.account for one in (*mind.questions, *mind.probed)))
    rows = sorted({one.row for account in accounts for one in account.remembered})
    scenes = {row: scene for row in rows if (scene := (mind.memories or {}).get(str(row)))}
    return {row: _memory(one.width, one.height, tuple(one.shapes)) for row, one in scenes.items()}


@lru_cache(maxsize=256)
def _memory(width: float, height: float, shapes: tuple[Shape, ...]) -> Memory:
    scene = Scene(width, height, shapes)
    drawn, scale = picture(scene), least_scale(scene) or 20
    name = f"memory-{sha256(drawn.encode()).hexdigest()[:12]}"
    size = f'width="{width * scale:.0f}" height="{height * scale:.0f}"'
    box = f"0 0 {width * scale:.0f} {height * scale:.0f}"
    return Memory(
        drawn.replace(Markup("<svg "), Markup(f'<svg id="{name}" overflow="visible" '), 1),
        Markup(f'<svg role="img" viewBox="{box}" {size}><use href="#{name}" {size}/></svg>'),
    )
