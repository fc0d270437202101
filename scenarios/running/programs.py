"""Runs AgentSpeak programs that need no world, and writes what they printed and sent."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...agents.agentspeak import System
from ...agents.agentspeak.language.program import Program
from ...agents.agentspeak.runtime.host import Speech
from ...agents.agentspeak.system import Printer
from ...reasoning.files.writing import write_whole
from ...reasoning.logic.terms import show

TRANSCRIPT = "transcript.jsonl"
FORMAT = 1


def run_programs(
    programs: Mapping[str, Program],
    seed: int,
    max_cycles: int,
    say: Printer,
    warn: Printer,
    folder: Path | None = None,
) -> dict[str, Any]:
    """Run to the end, and return the summary. A folder gets that and the transcript."""
    with ExitStack() as closing:
        if folder is None:
            system = System({}, seed, say, warn)
        else:
            file = closing.enter_context((folder / TRANSCRIPT).open("x", encoding="utf-8"))
            file.write(json.dumps({"type": "start", "format": FORMAT, "seed": seed}) + "\n")
            system = _transcribed(seed, say, warn, file.write)
        for name, program in programs.items():
            system.create(name, program)
        system.run(max_cycles)
    summary = {
        "format": FORMAT,
        "seed": seed,
        "cycles": system.cycles,
        "milliseconds": round(system.clock.now, 2),
        "status": system.status,
        "agents": {
            name: {"beliefs": system.beliefs(name), "waiting": system.waiting(name)}
            for name in system.agents
        },
    }
    if folder is not None:
        write_whole(folder / "summary.json", json.dumps(summary, indent=2) + "\n")
    return summary


def _transcribed(seed: int, say: Printer, warn: Printer, write: Callable[[str], Any]) -> System:
    def log(kind: str, agent: str, /, **fields: Any) -> None:
        line = {"type": kind, "milliseconds": round(system.clock.now, 2), "agent": agent}
        write(json.dumps(line | fields) + "\n")

    def logged(kind: str, printer: Printer) -> Printer:
        def print_and_log(agent: str, text: str) -> None:
            log(kind, agent, text=text)
            printer(agent, text)

        return print_and_log

    def overhear(receiver: str, speech: Speech) -> None:
        log("message", speech.sender, to=receiver, kind=speech.force, text=show(speech.content))

    system = System({}, seed, logged("print", say), logged("warning", warn), overhear)
    return system
