"""`hunch run` for AgentSpeak files, which need no world."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import typer

from ..terminal import say, say_json
from ..text.wording import counted
from .options import printing_aside, stoppable


def is_agentspeak(name: str) -> bool:
    return Path(name).suffix.lower() in (".asl", ".mas2j")


def run_agentspeak(
    files: list[str],
    settings: dict[str, Any],
    out: Path | None,
    logs: bool,
    quiet: bool,
    as_json: bool,
) -> None:
    from ...agents.agentspeak import read_agents
    from ...agents.agentspeak.runtime.host import print_line, print_warning
    from ...agents.agentspeak.system import MAX_CYCLES
    from ...reasoning.errors import InputError
    from ...reasoning.files.folders import new_folder
    from ...scenarios.running.programs import run_programs

    seed, cycles = settings.pop("seed", 0), settings.pop("steps", MAX_CYCLES)
    if settings:
        hint = f"add --env file.py:Class, or run a scenario with --set plans={files[0]}"
        raise InputError(f"{next(iter(settings))} means nothing without a world: {hint}")
    if type(seed) is not int or type(cycles) is not int or seed < 0 or cycles < 1:
        raise InputError("the seed must be a whole number from 0, and steps one from 1")
    with printing_aside(as_json):
        programs = read_agents(*files)
        for agent, program in programs.items():
            if not (program.goals or program.beliefs or program.plans):
                print_warning(agent, f"{program.files[0]} has no beliefs, goals or plans")
        folder = new_folder(out, f"{Path(files[0]).stem[:40]}-{seed}") if logs else None
        with stoppable(folder):
            summary = run_programs(programs, seed, cycles, print_line, print_warning, folder)
    if as_json:
        say_json(summary | {"folder": folder and str(folder)})
    elif not quiet:
        _say_ending(summary, folder)
    if summary["status"]:
        raise typer.Exit(summary["status"])


def _say_ending(summary: dict[str, Any], folder: Path | None) -> None:
    stopped = summary["status"] is not None
    time = f"{summary['milliseconds'] / 1000:,.3f} simulated seconds"
    ending = "Stopped by .stopMAS" if stopped else "Nothing is left to do"
    say(f"{ending}, after {counted(summary['cycles'], 'reasoning cycle')} and {time}.")
    for name, agent in () if stopped else summary["agents"].items():
        for waiting in agent["waiting"][:5]:
            say(f"{name} is still waiting in {waiting}")
    if folder:
        say(f"The transcript is in {folder}.")
