"""The rules of the layout: which way imports run, who prints, and what is public."""

import ast
import subprocess
import sys
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import networkx as nx
import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["reasoning", "worlds", "agents", "scenarios", "ui"]
SCENARIO_FOLDERS = ["experiments", "running", "loading", "log"]


def imports(folder, pattern="**/*.py", root=ROOT):
    """Each (file, module, name) that the folder's code imports."""
    for path in sorted((root / folder).glob(pattern)):
        package = ".".join(["mesa_hunch", *path.relative_to(root).parent.parts])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path, module, alias.name) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((path, alias.name, None) for alias in node.names)


def circles(root):
    """Each group of files that import each other, wherever in a file the import stands."""
    files = {}
    for path in (path for layer in LAYERS for path in (root / layer).glob("**/*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        files[".".join(["mesa_hunch", *parts]).removesuffix(".__init__")] = path
    graph = nx.DiGraph()
    for layer in LAYERS:
        for path, module, name in imports(layer, root=root):
            if imported := files.get(f"{module}.{name}") or files.get(module):
                graph.add_edge(path, imported)
    groups = (group for group in nx.strongly_connected_components(graph) if len(group) > 1)
    return sorted(sorted(path.relative_to(root).as_posix() for path in group) for group in groups)


def test_no_files_import_each_other_in_a_circle():
    assert circles(ROOT) == []


@pytest.mark.parametrize(
    "back",
    [
        "from ..a import A",
        "from .. import a",
        "import mesa_hunch.ui.a",
        "if TYPE_CHECKING:\n    from ..a import A",
        "def late():\n    from ..a import A",
    ],
)
def test_a_circle_is_noticed(back, tmp_path):
    (tmp_path / "ui" / "b").mkdir(parents=True)
    for name, code in {
        "a": "from .b import C",
        "b/__init__": "from .c import C",
        "b/c": back,
    }.items():
        (tmp_path / "ui" / f"{name}.py").write_text(code)
    assert circles(tmp_path) == [["ui/a.py", "ui/b/__init__.py", "ui/b/c.py"]]


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    above = tuple(f"mesa_hunch.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    assert [found for found in imports(layer) if found[1].startswith((*above, "rich"))] == []


@pytest.mark.parametrize("folder", SCENARIO_FOLDERS[1:])
def test_a_run_never_climbs_back_through_the_folders_of_scenarios(folder):
    above = SCENARIO_FOLDERS[: SCENARIO_FOLDERS.index(folder)]
    names = tuple(f"mesa_hunch.scenarios.{name}" for name in above)
    assert [found for found in imports(f"scenarios/{folder}") if found[1].startswith(names)] == []


def test_the_cores_know_nothing_of_blocks_and_reasoning_nothing_of_mesa():
    folders = ["agents/beliefs", "agents/communication", "agents/plans", "agents/strategies"]
    cores = [found for one in ("worlds", "agents", *folders) for found in imports(one, "*.py")]
    assert len(cores) > 50
    assert [found for found in cores if {"blocks", "wumpus"} & set(found[1].split("."))] == []
    assert [found for found in imports("reasoning") if found[1].split(".")[0] == "mesa"] == []


@pytest.mark.parametrize("folder", ["worlds/wumpus", "agents/wumpus", "examples"])
def test_outside_code_needs_only_public_names(folder):
    own = f"mesa_hunch.{folder.replace('/', '.')}."
    ours = [found for found in imports(folder) if found[1].startswith("mesa_hunch")]
    assert ours
    for path, module, name in ours:
        assert module.startswith(own) or name in import_module(module).__all__, path


@pytest.mark.parametrize("layer", LAYERS)
def test_every_public_name_exists(layer):
    module = import_module(f"mesa_hunch.{layer}")
    assert all(hasattr(module, name) for name in module.__all__)
    assert (ROOT / layer / "py.typed").exists()


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import mesa_hunch.ui.cli", "numpy mesa sklearn matplotlib pydantic"),
        ("from mesa_hunch.scenarios import run_scenario as r; r()", "spacy nltk dask solara"),
    ],
)
def test_heavy_parts_load_only_when_needed(code, unwanted, tmp_path):
    script = f"import sys; {code}; print(*sorted(sys.modules.keys() & {unwanted.split()}))"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert loaded.split() == []
