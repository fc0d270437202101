"""No comparison mixes the results of two versions of a data file."""

import shutil
import sys
from pathlib import Path

import pytest

from mesa_hunch.agents.agentspeak.language.program import shared_program
from mesa_hunch.reasoning.errors import InputError
from mesa_hunch.reasoning.files.text_files import noting_reads
from mesa_hunch.scenarios import compare

pytestmark = pytest.mark.usefixtures("in_process")

MODEL = """
from pathlib import Path

import mesa
from mesa_hunch.agents import BDIAgent, Plans
from mesa_hunch.worlds import Environment

class Town(mesa.Model):
    def __init__(self, rng=None, born=0, edits=False):
        super().__init__(rng=rng)
        self.born, self.edits = born, edits and rng == 1
        self.world = Environment(self, truth={"rain": lambda: True})
        self.step_of_birth()

    def step_of_birth(self):
        if self.steps == self.born:
            if self.edits:
                Path("past.csv").write_text("rain\\n0\\n")
            BDIAgent(self, self.world, Plans(), experience="past.csv")

    def step(self):
        self.step_of_birth()
"""
DOMAIN = "(define (domain d) (:predicates (p) (q)) (:action a :parameters () :effect (p)))"
PROBLEM = "(define (problem one) (:domain d) (:init (unknown (q))) (:goal (p)))"
FEW = {"strategies": ["reason"], "seeds": 3, "jobs": 1, "out": "out"}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("town.py").write_text(MODEL)
    Path("past.csv").write_text("rain\n1\n")
    yield
    sys.modules.pop("town", None)


def town(**settings):
    return compare("town.py:Town", metric="born", steps=2, settings=settings, **FEW)


def drop_last_result():
    path = Path("out/results.jsonl")
    path.write_bytes(kept := b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    return kept


@pytest.mark.parametrize("born", [0, 1])
def test_a_resume_is_refused_until_the_table_is_restored(born):
    whole = town(born=born)
    Path("past.csv").write_text("rain\n0\n")
    with pytest.warns(RuntimeWarning, match=r"nothing was run.*other data files \(.*past.csv\)"):
        assert compare("out").equals(whole)
    kept = drop_last_result()
    with pytest.raises(InputError, match=r"differs in data files \(.*past.csv\)"):
        town(born=born)
    with pytest.raises(InputError, match=r"unfinished.*other data files"):
        compare("out")
    assert Path("out/results.jsonl").read_bytes() == kept
    Path("past.csv").write_bytes(b"rain\r\n1\r\n")
    assert town(born=born).cost.equals(whole.cost)


def test_an_edit_during_a_comparison_stops_it():
    with pytest.raises(InputError, match=r"past.csv: the file changed during the comparison"):
        town(edits=True)
    assert len(Path("out/results.jsonl").read_text().splitlines()) == 1


@pytest.mark.parametrize("key", ["domain", "problem", "hidden"])
def test_a_pddl_file_that_a_setting_names_is_tracked_wherever_it_is(key, monkeypatch):
    texts = {"domain": DOMAIN, "problem": PROBLEM, "hidden": "(define (problem one) (:hidden (q)))"}
    Path("first").mkdir()
    Path("first/one.pddl").write_text(texts[key])
    scenario = {"world": {"kind": "pddl", **texts}}
    out = Path("out").resolve()

    def resume_in(folder):
        monkeypatch.chdir(out.parent / folder)
        return compare(scenario, vary={f"world.{key}": ["one.pddl"]}, **FEW | {"out": out})

    resume_in("first")
    shutil.copytree(".", out.parent / "copy")
    assert len(resume_in("copy")) == 3
    Path("one.pddl").write_text(f"; new\n{texts[key]}")
    with pytest.raises(InputError, match=r"differs in data files \(.*copy.one.pddl\)"):
        resume_in("copy")


def test_an_include_is_tracked_though_its_program_was_read_before():
    Path("main.asl").write_text('{ include("part.asl") }')
    Path("part.asl").write_text("fact.")
    shared_program(Path("main.asl"))
    with noting_reads() as read:
        shared_program(Path("main.asl"))
    assert [Path(name).name for name in read] == ["main.asl", "part.asl"]
