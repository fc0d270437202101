"""`hunch run`: one run, with its logs."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated

import typer

from ..terminal import say_json
from .options import (
    Assignments,
    Environment,
    Json,
    Out,
    Quiet,
    printing_aside,
    settings_from,
    stoppable,
)
from .run_programs import is_agentspeak, run_agentspeak


def run(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="[SCENARIO]",
            help="A built-in scenario's name, a TOML file, a PDDL domain or block problem, a Mesa "
            "model as file.py:Class, or AgentSpeak: an .asl or .mas2j file.",
        ),
    ] = "fog",
    more: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MORE]...", help="The domain's problem, or more AgentSpeak agents."
        ),
    ] = None,
    env: Environment = None,
    seed: Annotated[int | None, typer.Option(help="All randomness comes from this.")] = None,
    steps: Annotated[int | None, typer.Option(help="The step limit.")] = None,
    strategy: Annotated[str | None, typer.Option(help="reason, guess, hybrid or adaptive.")] = None,
    guesser: Annotated[
        str | None, typer.Option(help="world, uniform, paper, prior, closed-world, even or coin.")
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
    metrics: Annotated[
        list[str] | None,
        typer.Option(
            "--metric",
            metavar="NAME",
            help="An attribute of the model to log after each step. May be repeated "
            "[default: its DataCollector's columns]",
        ),
    ] = None,
    out: Out = None,
    quiet: Quiet = False,
    logs: Annotated[bool, typer.Option(help="Write the run's folder, or only sum it up.")] = True,
    as_json: Json = False,
) -> None:
    """Run a scenario or a Mesa model, and log every answer against the truth. Or run AgentSpeak."""
    from ...reasoning.errors import InputError
    from ...scenarios.loading.overrides import read_value

    flags = {"seed": seed, "steps": steps, "strategy": strategy, "guesser": guesser}
    flags |= {"reasoner": reasoner, "budget": budget and read_value(budget), "env": env}
    settings = settings_from(assignments, **flags)
    if out is not None and not logs:
        raise InputError("--out has nothing to hold with --no-logs")
    if env is not None and not is_agentspeak(scenario):
        raise InputError("--env is for AgentSpeak: give a .mas2j or .asl file")
    is_pddl = len(more or ()) == 1 and not any(map(is_agentspeak, [scenario, *(more or ())]))
    if ((more and not is_pddl) or is_agentspeak(scenario)) and "env" not in settings:
        return run_agentspeak([scenario, *(more or ())], settings, out, logs, quiet, as_json)

    from ...reasoning.files.folders import new_folder
    from ...scenarios.loading.files import load_scenario
    from ...scenarios.loading.own_models import is_model, load_model
    from ...scenarios.loading.pddl_files import pddl_scenario
    from ...scenarios.running.runs import finish, started
    from ..replay.files import save_pictures
    from ..text.progress import StepPrinter, say_summary

    with printing_aside(as_json):
        if is_model(scenario):
            others = {"more": list(map(Path, more))} if more else {}
            spec = load_model(scenario).changed(settings | others)
            name = f"{spec.name[:40]}-{spec.seed}"
        else:
            spec = load_scenario(pddl_scenario(scenario, *more) if more else scenario, settings)
            name = f"{spec.name[:40]}-{spec.agent.strategy!s:.40}-{spec.seed}"
        with started(spec, _followed(follow), metrics or None) as recording:
            folder = new_folder(out, name) if logs else None
            with stoppable(folder):
                with StepPrinter(tells_steps=not quiet) as printer:
                    finished = finish(recording, folder, [printer])
                if folder:
                    save_pictures(folder)
    if as_json:
        say_json(finished.summary | {"folder": folder and str(folder)})
    else:
        say_summary(finished.summary, folder)
    if is_agentspeak(scenario) and (status := getattr(recording.model, "status", None)):
        raise typer.Exit(status)


def _followed(text: str | None) -> int | str | list[str] | None:
    if text is None or (text := text.strip()) == "all":
        return text
    return int(text) if text.isdecimal() else re.split(r"\s*,\s*", text)
