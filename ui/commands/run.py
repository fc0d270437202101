"""`hunch run`: one run, with its logs."""

from __future__ import annotations

import re
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from ..terminal import say, say_json
from .options import Assignments, Json, Out, settings_from
from .run_model import run_model
from .run_programs import is_program, run_agentspeak


def run(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="[SCENARIO]",
            help="A built-in scenario's name, a TOML file, a PDDL problem, a Mesa model as "
            "file.py:Class, or AgentSpeak: an .asl or .mas2j file.",
        ),
    ] = "fog",
    more: Annotated[
        list[str] | None, typer.Argument(metavar="[ASL]...", help="More AgentSpeak agents.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="All randomness comes from this.")] = None,
    steps: Annotated[int | None, typer.Option(help="The step limit.")] = None,
    strategy: Annotated[str | None, typer.Option(help="reason, guess, hybrid or adaptive.")] = None,
    guesser: Annotated[
        str | None, typer.Option(help="world, uniform, paper, prior, closed-world or coin.")
    ] = None,
    reasoner: Annotated[str | None, typer.Option(help="resolution or sat.")] = None,
    budget: Annotated[
        str | None, typer.Option(metavar="N", help="Resolution steps for one question, or none.")
    ] = None,
    assignments: Assignments = None,
    follow: Annotated[
        str | None,
        typer.Option(
            metavar="N|A,B|all", help="Agents to log in full [default: all; 12 of a model]"
        ),
    ] = None,
    out: Out = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Do not tell each step.")] = False,
    logs: Annotated[bool, typer.Option(help="Write the run's folder, or only sum it up.")] = True,
    as_json: Json = False,
) -> None:
    """Run a scenario, and log every answer against the truth. Or run AgentSpeak programs."""
    from ...reasoning.errors import InputError
    from ...scenarios.loading.overrides import read_value
    from ...scenarios.running.garbage import collecting_seldom

    flags = {"seed": seed, "steps": steps, "strategy": strategy, "guesser": guesser}
    flags |= {"reasoner": reasoner, "budget": budget and read_value(budget)}
    settings = settings_from(assignments, **flags)
    if out is not None and not logs:
        raise InputError("--out has nothing to hold with --no-logs")
    if more or is_program(scenario):
        with collecting_seldom():
            return run_agentspeak([scenario, *(more or ())], settings, out, logs, quiet, as_json)

    from ...reasoning.files.folders import new_folder
    from ...scenarios.loading.files import load_scenario
    from ...scenarios.loading.own_models import is_model
    from ...scenarios.running.runs import folder_name, run_scenario
    from ..replay.files import save_pictures
    from ..text.progress import StepPrinter, say_summary

    if is_model(scenario):
        with collecting_seldom():
            return run_model(scenario, settings, _followed(follow), out, logs, as_json)
    # A user's own plans may print, and that must not end up among the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout), collecting_seldom():
        spec = load_scenario(scenario, settings)
        folder = new_folder(out, folder_name(spec)) if logs else None
        try:
            with StepPrinter(tells_steps=not quiet) as printer:
                finished = run_scenario(
                    spec, out=folder, observers=[printer], follow=_followed(follow)
                )
            if folder:
                save_pictures(folder)
        except KeyboardInterrupt:
            say(
                f"Stopped. The steps so far are in {folder}." if folder else "Stopped.", stderr=True
            )
            raise typer.Exit(130) from None
    if as_json:
        say_json(finished.summary | {"folder": folder and str(folder)})
    else:
        say_summary(finished.summary, folder)


def _followed(text: str | None) -> int | str | list[str] | None:
    if text is None or (text := text.strip()) == "all":
        return text
    return int(text) if text.isdecimal() else re.split(r"\s*,\s*", text)
