"""Observers of a model that something else steps, as SolaraViz does."""

import runpy
from pathlib import Path

from mesa_hunch.scenarios import record
from mesa_hunch.scenarios.log.recorder import Recorder
from mesa_hunch.scenarios.running.runs import watch

EXAMPLE = Path(__file__).parents[2] / "examples" / "evacuation.py"


def test_they_see_what_a_recorded_run_logs():
    kind, watched, recorded = runpy.run_path(str(EXAMPLE))["Evacuation"], [], []
    watch(model := kind(people=3, size=6, rng=2), [Recorder(watched.append)])
    for _ in range(3):
        model.step()
    record(kind(people=3, size=6, rng=2), 4, observers=[Recorder(recorded.append)])
    assert model.steps == 3 and watched == recorded[:4]
