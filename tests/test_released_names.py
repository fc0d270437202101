"""Programs written for a release keep working: its names, parameters, commands and flags stay."""

import json
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from public_surface import commands, describe
from support import lacking

RELEASED = json.loads((Path(__file__).parent / "fixtures" / "release-0.1.0.json").read_text())
BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def broken_calls(old, new):
    """The parameters for which a call that once worked would now fail, or mean something else."""
    if old is None:
        return []
    if new is None:
        return ["it can no longer be called"]
    now = {name: (place, kind) for place, (name, kind, _) in enumerate(new)}
    broken = []
    for place, (name, kind, _) in enumerate(old):
        if kind in BY_POSITION:
            kept = now.get(name) in ((place, kind), (place, "POSITIONAL_OR_KEYWORD"))
        elif kind == "KEYWORD_ONLY":
            kept = name in now and now[name][1] in (kind, "POSITIONAL_OR_KEYWORD")
        else:
            kept = any(kind == other for _, other in now.values())
        broken += [] if kept else [name]
    was_required = {name for name, _, required in old if required}
    return broken + [name for name, _, required in new if required and name not in was_required]


@pytest.mark.parametrize("key", [key for key in RELEASED if ":" in key])
def test_a_released_name_keeps_its_members_and_parameters(key):
    module_name, name = key.split(":")
    if module_name == "mesa_hunch.ui.live" and not find_spec("solara"):
        lacking("the dashboard needs the live extra")
    module = import_module(module_name)
    assert name in module.__all__
    thing = getattr(module, name)
    old, new = RELEASED[key], describe(thing)
    assert broken_calls(old["parameters"], new["parameters"]) == []
    for member, parameters in old["members"].items():
        assert member in new["members"]
        assert broken_calls(parameters, new["members"][member]) == [], member


@pytest.mark.parametrize("name", [key for key in RELEASED if ":" not in key])
def test_a_released_command_keeps_its_flags(name):
    old, new = RELEASED[name], commands()[name]
    assert set(old["flags"]) <= set(new["flags"])
    assert old["arguments"] <= new["arguments"]


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        (lambda a, b=1, c=2, *, d=3: None, []),
        (lambda b, a=1, *, d=3: None, ["a", "b", "b"]),
        (lambda a, b=1: None, ["d"]),
        (lambda a, b=1, *, d: None, ["d"]),
        (lambda a, *, b=1, d=3: None, ["b"]),
    ],
)
def test_a_changed_signature_is_noticed(changed, broken):
    old = describe(lambda a, b=1, *, d=3: None)["parameters"]
    assert broken_calls(old, describe(changed)["parameters"]) == broken
