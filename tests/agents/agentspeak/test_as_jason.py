"""Each program prints what Jason 3.3.2 printed. The agent is main, and a .bo.asl file adds bo."""

from pathlib import Path

import pytest

from mesa_hunch.agents.agentspeak import System
from mesa_hunch.agents.agentspeak.language.program import read_program

OUTPUTS = sorted((Path(__file__).parent / "programs").glob("*.out"))


@pytest.mark.parametrize("output", OUTPUTS, ids=lambda path: path.stem)
def test_a_program_prints_what_jason_printed(output):
    files = {"main": output.with_suffix(".asl"), "bo": output.with_suffix(".bo.asl")}
    programs = {name: read_program(path) for name, path in files.items() if path.exists()}
    lines = []
    System(programs, say=lambda name, text: lines.append(f"[{name}] {text}\n")).run(100_000)
    assert "".join(lines) == output.read_text()


def test_the_manual_counts_them():
    manual = (Path(__file__).parents[3] / "docs" / "agentspeak.md").read_text(encoding="utf-8")
    assert f"All {len(OUTPUTS)} print the same" in manual
