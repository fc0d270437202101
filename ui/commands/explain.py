"""`hunch explain`: why an agent acted as it did, in plain text."""

from __future__ import annotations

from typing import Annotated

import typer

from ..terminal import say, say_json
from .options import Json, SavedRun, typed_text


def explain(
    run: SavedRun,
    step: Annotated[int | None, typer.Option(help="Tell this step in full.")] = None,
    agent: Annotated[
        str | None, typer.Option(parser=typed_text, metavar="NAME", help="Only this agent.")
    ] = None,
    beliefs: Annotated[bool, typer.Option("--beliefs", help="List every belief held.")] = False,
    probes: Annotated[bool, typer.Option("--probes", help="Tell the probes too.")] = False,
    as_json: Json = False,
) -> None:
    """Tell why the agents acted as they did in a step; without --step, sum up the run."""
    from ...reasoning.errors import InputError
    from ...scenarios.log.reader import RunLog, pick_agent
    from ..text.explanation import overview, step_json, step_text

    log = RunLog(run)
    pick_agent(agent, log.names)
    if step is None:
        for flag, given in (("--json", as_json), ("--beliefs", beliefs), ("--probes", probes)):
            if given:
                raise InputError(f"{flag} is about one step: add --step")
        lines = overview(log, agent)
    elif as_json:
        return say_json(step_json(log, step, agent))
    else:
        lines = step_text(log, step, agent, beliefs, probes)
    # A line break in a user's text must not pass for a line of ours.
    say("\n".join(line.replace("\n", "\\n") for line in lines))
