"""`hunch view`: the replay page of a run, or of two."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from ..terminal import say
from .options import SavedRun

Opening = Annotated[bool, typer.Option("--open/--no-open", help="Open it in a browser.")]


def view(
    run: SavedRun,
    other: Annotated[Path | None, typer.Argument(help="A second run, to show beside it.")] = None,
    step: Annotated[int | None, typer.Option(help="Start at this step.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Follow this agent.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the page as this new file.")
    ] = None,
    gif: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a GIF instead of the page.")
    ] = None,
    opening: Opening = True,
) -> None:
    """Open a run's replay page, and build it from the log if it is missing."""
    from ...reasoning.errors import InputError
    from ...reasoning.files.writing import unused, write_whole
    from ...scenarios.log.reader import RunLog, pick_agent
    from ..replay.files import replay_html, replay_page

    log = RunLog(run)
    pick_agent(agent, [*dict.fromkeys(log.names + (RunLog(other).names if other else []))])
    if gif is not None:
        if other or out or step is not None:
            raise InputError("a GIF shows one whole run: give no second run, --out or --step")
        from ..drawing.animation import save_gif

        return say(save_gif(run, gif, agent=agent))
    if step is not None and other is None:
        log.step(step)
    page = write_whole(unused(out), replay_html(run, other)) if out else replay_page(run, other)
    say(page)
    place = {key: value for key, value in (("step", step), ("agent", agent)) if value is not None}
    address = page.resolve().as_uri() + (f"#{urlencode(place)}" if place else "")
    if not (opening and open_in_browser(address)):
        say(f"Open {address} in a browser.", stderr=True)


def open_in_browser(address: str) -> bool:
    """Whether a browser opened. With no display none is tried, as it would take the terminal."""
    import webbrowser

    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return (has_display or sys.platform in ("darwin", "win32")) and webbrowser.open(address)
