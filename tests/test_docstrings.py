"""Every public name is documented, and every example in a docstring runs."""

import ast
import doctest
import inspect
import re
from importlib import import_module
from importlib.util import find_spec

import pytest
from public_names import (
    assignment_docstrings,
    constant_docstring,
    is_constant,
    public_modules,
    sources,
)
from support import lacking

from mesa_hunch.reasoning.sentences import text_available


def imported(module):
    if module.startswith("mesa_hunch.ui.live") and not find_spec("solara"):
        lacking("the dashboard needs the live extra")
    return import_module(module)


def described(docstring):
    """The names that have an entry in a section such as `Args:`."""
    return set(re.findall(r"(?m)^ +\**(\w+)(?: \(.*\))?:", docstring or ""))


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def function_gaps(function):
    docstring = inspect.getdoc(function)
    if not docstring:
        return ["no docstring"]
    # One line is enough for a function of one argument, if that line names the argument.
    if len(names := parameters(function)) == 1 and f"`{names[0]}`" in docstring.split("\n")[0]:
        return []
    gaps = [f"Args: {name}" for name in names if name not in described(docstring)]
    gives = inspect.signature(function).return_annotation not in (None, "None")
    return gaps + ["Returns"] * (gives and not re.search("(?m)^(Returns|Yields):", docstring))


def class_gaps(cls):
    """A class describes its constructor's parameters or its fields. A method needs a docstring."""
    ours = [base for base in cls.__mro__ if not is_constant(base)]
    nodes = [ast.parse(inspect.getsource(base)).body[0] for base in ours]
    if not ast.get_docstring(nodes[0]):
        return ["no docstring"]
    known = set()
    for node in nodes:
        known |= described(ast.get_docstring(node)) | assignment_docstrings(node).keys()
    if "__init__" in vars(cls) and cls.__init__.__module__ == cls.__module__:
        wanted = parameters(cls.__init__)
    else:
        fields = inspect.get_annotations(cls).items()
        wanted = [name for name, kind in fields if "ClassVar" not in str(kind)]
    gaps = [f"Args: {name}" for name in wanted if name not in known and name[0] != "_"]
    methods = [part.name for node in nodes for part in node.body if type(part) is ast.FunctionDef]
    public = dict.fromkeys(name for name in methods if name[0] != "_")
    return gaps + [f"{name}: no docstring" for name in public if not has_docstring(cls, name)]


def has_docstring(cls, name):
    return any(getattr(base, name).__doc__ for base in cls.__mro__ if name in vars(base))


def gaps_of(module, name):
    thing = getattr(import_module(module), name)
    if is_constant(thing):
        return [] if constant_docstring(module, name) else ["no docstring"]
    return class_gaps(thing) if inspect.isclass(thing) else function_gaps(thing)


@pytest.mark.parametrize("module", public_modules())
def test_every_public_name_is_documented(module):
    gaps = {name: gaps_of(module, name) for name in imported(module).__all__}
    assert {name: found for name, found in gaps.items() if found} == {}


def test_a_gap_is_noticed():
    def half_documented(first, second) -> int:
        """Adds.

        Args:
            first: A number.
        """

    assert function_gaps(half_documented) == ["Args: second", "Returns"]
    assert function_gaps(lambda: None) == ["no docstring"]


@pytest.mark.parametrize("module", [name for name, text in sources().items() if ">>> " in text])
def test_the_examples_run(module, tmp_path, monkeypatch):
    if module.endswith("sentences.logic.comparison") and not text_available():
        lacking("sentences need the text extra")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.testmod(imported(module), optionflags=flags, verbose=False)
    assert attempted and not failed
