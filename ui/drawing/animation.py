"""A run as an animated GIF: the world, one agent's beliefs and the goal."""

from __future__ import annotations

import math
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ...reasoning.errors import InputError
from ...reasoning.files.writing import unused, write_whole
from ...scenarios.log.reader import RunLog, RunState, pick_agent
from ...worlds.scene import Scene
from ..text import wording
from .plots import add_legend, draw_scene
from .style import common_size

# The last frame stays for as long as this many steps.
_LAST_FRAME_STEPS = 4


class _Slide(NamedTuple):
    caption: str
    scenes: tuple[Scene | None, ...]


def save_gif(
    run: str | PathLike[str],
    path: str | PathLike[str],
    *,
    agent: str | None = None,
    seconds_per_step: float = 0.8,
    max_frames: int = 150,
) -> Path:
    """Write the world, an agent's beliefs and the goal as an animated GIF.

    Args:
        run: A saved `Run`, or its folder.
        path: A file that does not exist yet.
        agent: Whose beliefs to show. By default, the first agent's.
        seconds_per_step: How long each frame stays.
        max_frames: A run with more steps than this is thinned evenly.

    Returns:
        The path.
    """
    if seconds_per_step <= 0 or max_frames < 1:
        raise InputError("seconds_per_step and max_frames must be above 0")
    log, path = RunLog(run), unused(path)
    name = pick_agent(agent, log.names)
    state, slides = RunState(log.start), []
    for step in log.steps(state):
        actions = [wording.action_line(mind) for mind in step.agents if mind.name == name]
        said = [word for one in actions for word in (name, *one.formulas, one.remark)]
        caption = " ".join((f"Step {step.step}:", *said))
        goal = state.episode.goal_scene
        slides.append(_Slide(caption, (step.scene, state.believed_scene(name), goal)))
    if not slides:
        raise InputError("this run stopped before its first step", log.folder)
    slides = slides[:: math.ceil(len(slides) / max_frames)]
    if end := state.end:
        scenes = end.scene, state.believed_scene(name), state.episode.goal_scene
        slides.append(_Slide(wording.ending(end.summary), scenes))
    size = common_size(scene for slide in slides for scene in slide.scenes)
    first, *rest = (_image(slide, name, size) for slide in slides)
    lengths = [1] * len(rest) + [_LAST_FRAME_STEPS]
    durations = [round(1000 * seconds_per_step * length) for length in lengths]
    gif = BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return write_whole(path, gif.getvalue())


def _image(slide: _Slide, name: str, size: tuple[float, float]) -> Image.Image:
    tall = min(3.2 * size[1] / size[0], 5.5)
    figure = Figure(figsize=(10, tall + 1.3), dpi=100)
    margins = {"bottom": 0.4 / (tall + 1.3), "top": 1 - 0.9 / (tall + 1.3)}
    axes = figure.subplots(
        1, 3, gridspec_kw={"left": 0.01, "right": 0.99, "wspace": 0.04, **margins}
    )
    titles = ("The world", f"What {name} believes", "The goal")
    for ax, title, scene in zip(axes, titles, slide.scenes, strict=True):
        draw_scene(scene or Scene(*size), ax, size)
        ax.set_title(title if scene else "", fontsize=11, parse_math=False)
    add_legend(axes[1])
    figure.suptitle(wording.clip(slide.caption, 90), weight="bold", parse_math=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
    return pixels.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
