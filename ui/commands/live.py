"""`hunch live`: a dashboard that steps a scenario or a model as you watch."""

from __future__ import annotations

from typing import Annotated

import typer

from ..terminal import say
from .options import Assignments, Environment
from .view import Opening, open_in_browser


def live(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="[SCENARIO]",
            help="A built-in scenario's name, a TOML file, a PDDL problem, a Mesa model as "
            "file.py:Class, or a Jason project.",
        ),
    ] = "fog",
    assignments: Assignments = None,
    env: Environment = None,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any free port.")] = 8765,
    opening: Opening = True,
) -> None:
    """Change the settings of a scenario or a model and watch it run, on this machine alone."""
    from ..live.server import serve

    def announce(address: str) -> None:
        say(f"The dashboard is at {address} (Ctrl-C stops it).")
        if opening:
            open_in_browser(address)

    serve(scenario, [*(assignments or ()), *([f"env={env}"] if env else [])], port, announce)
