"""No comparison mixes two versions of the code, and a finished one opens under any."""

import importlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from mesa_hunch.reasoning.errors import InputError
from mesa_hunch.scenarios import compare
from mesa_hunch.scenarios.experiments import experiment_files
from mesa_hunch.scenarios.experiments.user_code import module_digests

pytestmark = pytest.mark.usefixtures("in_process")

RELEASED = Path(__file__).parents[2] / "fixtures" / "format-1" / "comparison"
SMALL = {"seeds": 4, "settings": {"blocks": 3, "probes": 0}}
FAILING = """
from mesa_hunch.agents.strategies import Hybrid

class Mine(Hybrid):
    def __init__(self, costs):
        raise RuntimeError({!r})
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__spec__", None)).count(str(tmp_path)):
            del sys.modules[name]


def upgrade(monkeypatch):
    versions = experiment_files.package_versions() | {"numpy": "99.0"}
    monkeypatch.setattr(experiment_files, "package_versions", lambda: versions)


def drop_last_result(folder):
    path = Path(folder, "results.jsonl")
    path.write_bytes(kept := b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    return kept


@pytest.mark.filterwarnings("ignore:.*failed")
def test_workers_run_the_code_that_was_reloaded():
    for text in ("old", "the new"):
        Path("reloaded.py").write_text(FAILING.format(text))
        importlib.reload(importlib.import_module("reloaded"))
        runs = compare(strategies=["reloaded:Mine"], jobs=2, **SMALL | {"seeds": 1})
        assert set(runs.error) == {f"RuntimeError: {text}"}


def test_a_resume_is_refused_after_an_edit_of_a_helper():
    Path("helper.py").write_text("LIMIT = 1\n")
    Path("named.py").write_text("import helper\nfrom mesa_hunch.agents.strategies import Hybrid\n")
    compare(strategies=["named:Hybrid"], jobs=1, out="out", **SMALL)
    Path("helper.py").write_text("LIMIT = 20\n")
    with pytest.warns(RuntimeWarning, match=r"nothing was run.*other code \(helper\)"):
        assert len(compare("out")) == 4
    kept = drop_last_result("out")
    with pytest.raises(InputError, match=r"differs in code \(helper\)"):
        compare(strategies=["named:Hybrid"], jobs=1, out="out", **SMALL)
    with pytest.raises(InputError, match=r"unfinished.*other code \(helper\)"):
        compare("out")
    assert Path("out/results.jsonl").read_bytes() == kept
    with pytest.raises(InputError, match="helper changed after being imported"):
        compare(strategies=["named:Hybrid"], jobs=1, out="new", **SMALL)
    importlib.reload(sys.modules["helper"])
    assert len(compare(strategies=["named:Hybrid"], jobs=1, out="new", **SMALL)) == 4


def test_every_form_of_import_is_followed_and_nothing_else():
    files = {
        "start.py": "import json, numpy\nfrom pack.a import x\ndef f():\n    import late, absent\n",
        "pack/__init__.py": "raise SystemExit('never run')",
        "pack/a.py": "from . import b\nfrom .c import *",
        "pack/b.py": "import loose.d",
        "pack/c.py": "import start",
        "loose/d.py": "",
        "late.py": "",
        "unused.py": "",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    expected = {"start", "pack", "pack.a", "pack.b", "pack.c", "loose.d", "late"}
    assert set(module_digests(["start"], None)) == expected


def test_a_class_in_a_notebook_is_known_by_what_it_uses():
    def resume(limit, unrelated):
        cell = {"__name__": "__main__"}
        source = (
            f"from mesa_hunch.agents.strategies import Hybrid\nUNRELATED = {unrelated}\n"
            f"def limit(): return {limit}\n"
            "class Mine(Hybrid):\n    def extra(self): return limit()\n"
        )
        exec(source, cell)
        return compare(strategies=[cell["Mine"]], jobs=1, out="out", **SMALL)

    assert resume(1, 1).equals(resume(1, 2))
    with pytest.raises(InputError, match="differs in code"):
        resume(2, 1)


@pytest.mark.filterwarnings("ignore:.*failed")
def test_after_an_upgrade_finished_results_open_and_none_are_added(monkeypatch):
    Path("failing.py").write_text(FAILING.format("always"))
    arguments = {"strategies": ["reason", "failing:Mine"], "jobs": 1, "out": "out", **SMALL}
    before, saved = compare(**arguments), Path("out/results.jsonl").read_bytes()
    upgrade(monkeypatch)
    with pytest.warns(RuntimeWarning, match=r"nothing was run.*other versions \(numpy \d"):
        assert compare(**arguments).equals(before)
    assert Path("out/results.jsonl").read_bytes() == saved
    Path("out/results.jsonl").write_bytes(saved[:-20])
    with pytest.raises(InputError, match=r"unfinished.*other versions \(numpy"):
        compare(**arguments)
    assert Path("out/results.jsonl").read_bytes() == saved[:-20]


def test_a_released_comparison_opens_without_keys_and_fields_that_came_later(monkeypatch):
    folder = shutil.copytree(RELEASED, Path("old"))
    description, results = folder / "experiment.toml", folder / "results.jsonl"
    text = description.read_text()
    description.write_text(text.replace("drift = 0.0\n", "").replace("lies = 0.0\n", ""))
    lines = list(map(json.loads, results.read_text().splitlines()))
    for line in lines:
        line["result"].pop("messages", None)
    results.write_text("".join(json.dumps(line) + "\n" for line in lines))
    upgrade(monkeypatch)
    with pytest.warns(RuntimeWarning, match="nothing was run"):
        runs = compare(folder)
    assert list(runs.cost) == list(pd.read_csv(RELEASED / "runs.csv").cost)
    assert runs.messages.isna().all()


def test_a_comparison_that_the_first_release_began_is_not_resumed():
    folder = shutil.copytree(RELEASED, Path("old"))
    kept = drop_last_result(folder)
    with pytest.raises(InputError, match=r"unfinished.*mesa-hunch 0\.1\.0"):
        compare(folder)
    assert (folder / "results.jsonl").read_bytes() == kept


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_names_the_file_and_does_not_block_the_resume():
    script = """
from resource import RLIM_INFINITY, RLIMIT_FSIZE, setrlimit
from mesa_hunch.scenarios import compare
for most in (500, 2_500, RLIM_INFINITY):
    setrlimit(RLIMIT_FSIZE, (most, RLIM_INFINITY))
    try:
        print(len(compare("sussman", strategies=["reason"], seeds=8, jobs=1, out="out")))
    except OSError as error:
        print(error.filename)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["out/experiment.toml", "out/results.jsonl", "8"], done.stderr
