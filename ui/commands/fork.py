"""`hunch fork`: what if something else had happened at one step?"""

from __future__ import annotations

from typing import Annotated

import typer

from ..terminal import say, say_json
from .options import (
    Assignments,
    Json,
    Out,
    Quiet,
    SavedRun,
    printing_aside,
    settings_from,
    stoppable,
    typed_text,
)


def fork(
    run: SavedRun,
    step: Annotated[int | None, typer.Option(help="The first step with the change.")] = None,
    agent: Annotated[
        str | None,
        typer.Option(parser=typed_text, metavar="NAME", help="Force or change only this agent."),
    ] = None,
    do: Annotated[
        str | None,
        typer.Option(
            parser=typed_text, metavar="ACTION", help="Force an action, such as 'look(C)'."
        ),
    ] = None,
    assignments: Assignments = None,
    out: Out = None,
    quiet: Quiet = False,
    as_json: Json = False,
) -> None:
    """Run a saved run again with a change at one step. With no change, it finishes a killed one.

    Like `hunch run`, this runs any code that the run names: its scenario's, or your model.
    """
    from ...reasoning.files.folders import new_folder
    from ...scenarios.log.reader import RunLog
    from ...scenarios.running.forks import forked_scenario, run_fork
    from ..replay.files import save_pictures
    from ..text.pairs import cost_comparison
    from ..text.progress import StepPrinter, say_summary

    log, settings = RunLog(run), settings_from(assignments)
    is_changed = bool(do or settings)
    with printing_aside(as_json):
        scenario = forked_scenario(log, step, agent, do, settings)
        folder = new_folder(out, f"{log.folder.resolve().name[:80]}-fork")
        with stoppable(folder), StepPrinter(tells_steps=not quiet) as printer:
            forked = run_fork(log, scenario, step if is_changed else None, folder, [printer])
    save_pictures(folder, log.folder if is_changed or forked.departure else None)
    if as_json:
        say_json(forked.summary | {"folder": str(folder), "departure": forked.departure})
    else:
        say_summary(forked.summary, folder)
        # After another past, a difference in cost need not come from the change.
        if is_changed and not forked.departure and (before := log.state().end):
            say(cost_comparison({"the original": before.summary, "the fork": forked.summary}))
    if forked.departure:
        cause = "The scenario, your code or a package has changed since the run"
        say(f"warning: the past no longer replays the same: {forked.departure}.", stderr=True)
        say(f"{cause}, or it has a deadline in seconds, or no seed.", stderr=True)
        if is_changed:
            advice = "fork the run with no change, and then fork that"
            say(f"To see what your change alone does, {advice}.", stderr=True)
