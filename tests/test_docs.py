"""The docs and examples run, and say what the product has."""

import ast
import re
import runpy
import shlex
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import lacking

from mesa_hunch.reasoning.sentences import text_available
from mesa_hunch.scenarios import load_scenario, run_scenario
from mesa_hunch.scenarios.loading.files import built_in_scenarios
from mesa_hunch.scenarios.loading.validation import setting_paths
from mesa_hunch.scenarios.log.columns import STEP_COLUMNS

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
SUSSMAN = """(define (problem sussman) (:domain blocks) (:objects a b c)
  (:init (on c a) (ontable a) (ontable b)) (:goal (and (on a b) (on b c))))"""


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_the_python_runs_and_imports_only_public_names(page, tmp_path, monkeypatch):
    code = "\n".join(blocks(page, "python"))
    if ("ui.live" in code and not find_spec("solara")) or (
        "reasoning.sentences" in code and not text_available()
    ):
        lacking("this page needs an extra that is not installed")
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("mesa_hunch"):
            assert {alias.name for alias in node.names} <= set(import_module(node.module).__all__)
    if "sts2012" in code:
        # Training takes minutes on the real data, and tests/reasoning/sentences covers it.
        code = re.sub(r"(?m)^model\b.*$", "", code)
    (tmp_path / "sussman.pddl").write_text(SUSSMAN)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # A comparison starts one worker, not many.
    (tmp_path / "page.py").write_text(code, encoding="utf-8")
    runpy.run_path("page.py", run_name="__main__")


@pytest.mark.usefixtures("unrendered")
def test_the_tutorials_commands_and_scenario_work(hunch, tmp_path):
    page = ROOT / "docs" / "tutorial.md"
    for line in "".join(blocks(page, "sh")).splitlines():
        _, command, *arguments = shlex.split(line)
        extra = {"view": ["--no-open"], "compare": ["--jobs", 1, "--seeds", 6]}.get(command, [])
        assert hunch(command, *arguments, *extra).code == 0, line
    (tmp_path / "short.toml").write_text(blocks(page, "toml")[0])
    assert run_scenario(tmp_path / "short.toml").summary["solved"]


@pytest.mark.parametrize("name", ["custom_agent.py", "plain_mesa.py"])
def test_an_example_reaches_its_goal(name, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "examples")
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert "solved: True" in capsys.readouterr().out
    assert len((ROOT / "examples" / name).read_text().splitlines()) <= 40


@pytest.mark.parametrize("strategy", ["reason", "hybrid", "adaptive"])
def test_the_custom_world_runs_and_its_folder_runs_again(strategy, hunch):
    first = hunch("run", ROOT / "examples" / "lamps.toml", "--strategy", strategy, "--out", "one")
    assert "Goal reached" in first.out
    assert hunch("run", "one", "--out", "two").code == 0
    assert Path("one/steps.csv").read_bytes() == Path("two/steps.csv").read_bytes()


def test_every_scenario_key_and_column_is_documented():
    keys = setting_paths({}) + setting_paths({"world": {"kind": "wumpus"}})
    names = [key.split(".")[-1] for key in keys] + list(built_in_scenarios())
    assert [name for name in names if f"`{name}`" not in read("scenarios.md")] == []
    assert f"| `budget` | {load_scenario().agent.budget} |" in read("scenarios.md")
    columns = [*STEP_COLUMNS, *run_scenario("sussman").summary]
    assert [name for name in columns if f"`{name}`" not in read("files.md")] == []


def test_contributing_names_files_and_functions_that_exist():
    text = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    paths = re.findall(r"`((?:reasoning|worlds|agents|scenarios|ui|tests|docs)/[\w./]+)`", text)
    for folder, inside in re.findall(r"(?m)^\| `(\w+/)` \|.*?\|(.*)", text):
        paths += [folder + name for name in re.findall(r"`(.*?)`", inside)]
    assert [path for path in paths if not (ROOT / path).exists()] == []
    steps = re.findall(r"(?m)^\| \d+ \| `(.*?)` \|(.*?)\|", text)
    assert len(steps) > 10
    for path, functions in steps:
        for name in re.findall(r"(\w+)`", functions):
            assert f"def {name}(" in (ROOT / path).read_text(encoding="utf-8"), path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor.startswith("mesa_hunch."):  # Sphinx links this to the API reference.
            module, _, name = anchor.rpartition(".")
            assert name in import_module(module).__all__
        elif anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
            assert anchor in slugs, f"{target}#{anchor}"
