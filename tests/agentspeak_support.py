"""Runs AgentSpeak text in tests."""

from pathlib import Path

from mesa_hunch.agents.agentspeak import System, read_agents


def printed(folder, cycles=100_000, seed=0, **programs):
    """What these agents print, without their names. A warning begins with `warning`."""
    lines, files = [], []
    for name, text in programs.items():
        files.append(Path(folder, f"{name}.asl"))
        files[-1].write_text(text, encoding="utf-8")
    say, warn = (lambda _, text: lines.append(text)), (lambda _, t: lines.append(f"warning {t}"))
    System(read_agents(*files), seed, say, warn).run(cycles)
    return lines
