"""`hunch live`: a dashboard that steps a scenario as you watch."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Annotated

import typer

from ..terminal import say
from .options import Assignments, ScenarioName, settings_from
from .view import Opening, open_in_browser


def live(
    scenario: ScenarioName = "fog",
    assignments: Assignments = None,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any free port.")] = 8765,
    opening: Opening = True,
) -> None:
    """Step a scenario in a dashboard, on this machine alone."""
    from ...reasoning.errors import InputError

    if not all(map(find_spec, ("solara", "altair"))):
        raise InputError("the dashboard needs the live extra: pip install 'mesa-hunch[live]'")
    from ..live.server import serve

    def announce(address: str) -> None:
        say(f"The dashboard is at {address} (Ctrl-C stops it).")
        if opening:
            open_in_browser(address)

    serve(scenario, settings_from(assignments), port, announce)
