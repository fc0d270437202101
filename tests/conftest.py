import json
import os
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

# Tests run side by side on small matrices, where threads only get in each other's way.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """Other people's files with known answers, which are never copied into the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data is not at ../shared/data")
    return folder


@dataclass
class Finished:
    code: int
    out: str
    err: str


@pytest.fixture
def hunch(monkeypatch, capsys, tmp_path):
    """Runs the command line in this process, in a scratch folder."""
    from mesa_hunch.ui.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hunch", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def in_process(monkeypatch):
    """One job runs a user's code here, and not in a child, which takes seconds to start."""
    monkeypatch.setattr("mesa_hunch.scenarios.experiments.workers._can_leave", lambda _: False)


@pytest.fixture
def unrendered(monkeypatch):
    """A report's figures are built but not saved, which would take most of a comparison's time."""
    monkeypatch.setattr(
        "mesa_hunch.ui.report.page.save_plots",
        lambda plots, folder: [(name, caption, "") for name, caption, _ in plots],
    )


@dataclass
class Saved:
    """A run's folder, with its events read by nothing but `json`."""

    folder: Path
    events: list

    @property
    def steps(self):
        return [event for event in self.events if event["type"] == "step"]

    def minds(self):
        return [(step["step"], mind) for step in self.steps for mind in step["agents"]]

    def questions(self):
        return [
            (step, mind["name"], place, question)
            for step, mind in self.minds()
            for place, question in enumerate(mind["questions"])
        ]

    def scene(self, step, rank=None):
        """The latest scene logged for the world, or for the agent of this rank."""
        owners = (one if rank is None else one["agents"][rank] for one in self.steps[:step])
        return [owner["scene"] for owner in owners if "scene" in owner][-1]


@pytest.fixture(scope="session")
def save_run(tmp_path_factory):
    from mesa_hunch.scenarios import run_scenario

    def save(scenario, **settings):
        folder = run_scenario(scenario, out=tmp_path_factory.mktemp("run"), **settings).folder
        lines = (folder / "events.jsonl").read_text().splitlines()
        return Saved(folder, list(map(json.loads, lines)))

    return cache(save)


@pytest.fixture(scope="session")
def eventful(save_run):
    """The first run of a team that has everything the page can show."""
    for seed in range(40):
        run = save_run("liar", seed=seed, budget=4, sight=0.25, steps=20)
        asked = [question for *_, question in run.questions()]
        minds = [mind for _, mind in run.minds()]
        if (
            len(run.steps) >= 5
            and any(one.get("proof", {}).get("laws") and one["proof"]["beliefs"] for one in asked)
            and any(one.get("evidence") for one in asked)
            and any(one["source"] == "guess" and one["answer"] != one["truth"] for one in asked)
            and any(
                one["source"] != "guess" and one["answer"] is (not one["truth"]) for one in asked
            )
            and any(one["outcome"] == "timeout" for one in asked)
            and any(mind["result"] and not mind["result"]["succeeded"] for mind in minds)
            and any(loss["against"] for mind in minds for loss in mind["lost"])
        ):
            return run
    pytest.fail("no seed gave a proof, a wrong guess, a timeout, a failed move and a conflict")


@pytest.fixture
def copy(eventful, tmp_path):
    return shutil.copytree(eventful.folder, tmp_path / "copy")
