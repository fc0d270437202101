"""The rules of the layout: which way imports run, who prints, and what is public."""

import ast
import subprocess
import sys
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["reasoning", "worlds", "agents", "scenarios", "ui"]


def imports(folder, pattern="**/*.py"):
    """Each (file, module, name) that the folder's code imports."""
    for path in sorted((ROOT / folder).glob(pattern)):
        package = ".".join(["mesa_hunch", *path.relative_to(ROOT).parent.parts])
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path, module, alias.name) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((path, alias.name, None) for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    above = tuple(f"mesa_hunch.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    assert [found for found in imports(layer) if found[1].startswith((*above, "rich"))] == []


def test_the_cores_know_nothing_of_blocks_and_reasoning_nothing_of_mesa():
    cores = [*imports("agents", "*.py"), *imports("worlds", "*.py")]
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
