"""Runs AgentSpeak programs that need no world, and writes what they printed and sent."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ...agents.agentspeak import System
from ...agents.agentspeak.language.program import Program
from ...agents.agentspeak.language.terms import show
from ...agents.agentspeak.runtime.host import Speech
from ...agents.agentspeak.system import Printer
from ..log.folder import RunFolder
from .garbage import collecting_seldom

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
    with RunFolder(folder) if folder else nullcontext() as log, collecting_seldom():
        system = _transcribed(seed, say, warn, log) if log else System({}, seed, say, warn)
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
    if log:
        log.write_summary(summary)
    return summary


def _transcribed(seed: int, say: Printer, warn: Printer, folder: RunFolder) -> System:
    def log(kind: str, agent: str, /, **fields: Any) -> None:
        line = {"type": kind, "milliseconds": round(system.clock.now, 2), "agent": agent}
        folder.add_lines(TRANSCRIPT, [line | fields])
        folder.flush()

    def logged(kind: str, printer: Printer) -> Printer:
        def print_and_log(agent: str, text: str) -> None:
            log(kind, agent, text=text)
            printer(agent, text)

        return print_and_log

    def overhear(receiver: str, speech: Speech) -> None:
        log("message", speech.sender, to=receiver, kind=speech.force, text=show(speech.content))

    folder.add_lines(TRANSCRIPT, [{"type": "start", "format": FORMAT, "seed": seed}])
    folder.flush()
    system = System({}, seed, logged("print", say), logged("warning", warn), overhear)
    return system
