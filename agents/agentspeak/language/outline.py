"""What programs expect of their environment, and a skeleton of a class that would give it."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Iterator

from .program import Program
from .syntax import And, Atom, Deed, InternalAction, Not, Or, Plan, Rule
from .terms import Structure, Term, Var


def literals_in(terms: Iterable[Term]) -> Iterator[Structure]:
    """Every plain literal among the terms, or inside one."""
    return (term for term in _inside(terms) if type(term) in (Structure, Atom))


def sentences(programs: Iterable[Program]) -> list[Term]:
    """The beliefs, goals and plans. A program that several agents share counts once."""
    distinct = {id(program): program for program in programs}.values()
    return [one for each in distinct for one in (*each.beliefs, *each.goals, *each.plans)]


def actions_of(programs: Iterable[Program]) -> dict[str, list[Structure]]:
    """Each use of each action on the environment, by the action's name."""
    uses: dict[str, list[Structure]] = {}
    for deed in _inside(sentences(programs)):
        action: Term = deed.args[0] if type(deed) is Deed and not deed.functor else None
        if type(action) in (Structure, Atom) and action.functor not in ("true", "false"):
            uses.setdefault(action.functor, []).append(action)
    return uses


def method_name(action: str) -> str:
    """The action's name, made into one of Python's: `return` is `return_`."""
    name = re.sub(r"\W+", "_", action).strip("_")
    return f"{name}_" if keyword.iskeyword(name) or name in ("percepts", "sees") else name


def skeleton(name: str, programs: Iterable[Program]) -> str:
    """The text of a class with a method for each action."""
    programs = list(programs)
    expected = ", ".join(map(str, _likely_percepts(programs)))
    lines = [
        f"class {name}:",
        "    def __init__(self, rng):",
        "        self.rng = rng  # A NumPy generator, from the run's seed.",
        "",
        "    def percepts(self, agent):",
        *([f"        # The programs seem to expect: {expected}"] if expected else []),
        "        return []",
    ]
    for action, uses in actions_of(programs).items():
        parameters = ", ".join(["self", "agent", *_parameters(uses)])
        lines += [
            "",
            f"    def {method_name(action)}({parameters}):",
            f"        return True  # {uses[0]}",
        ]
    return "\n".join(lines)


def _parameters(uses: list[Structure]) -> list[str]:
    """They are named after the arguments of the first use, where those have names."""
    if len({len(use.args) for use in uses}) > 1:
        return ["*arguments"]
    names: list[str] = []
    for place, argument in enumerate(uses[0].args, 1):
        written = argument.name if type(argument) is Var else getattr(argument, "functor", "")
        name = written.lower()
        is_free = name not in ("self", "agent", *names) and not keyword.iskeyword(name)
        names.append(name if name.isidentifier() and is_free else f"argument{place}")
    return names


def _likely_percepts(programs: list[Program]) -> list[Structure]:
    """What the programs test or react to, and is neither a rule, a first belief nor told."""
    tested: list[Term] = []
    own = [one.args[0] if type(one) is Rule else one for each in programs for one in each.beliefs]
    for term in _inside(sentences(programs)):
        if type(term) is Plan:
            tested += [term.context, *(term.trigger.args if term.trigger.functor in "+-" else ())]
        elif type(term) is Rule or (type(term) is Deed and term.functor == "?"):
            tested.append(term.args[-1])
        elif type(term) is Deed and term.functor in ("+", "+>", "++", "-+"):
            # A note such as pos(last,X,Y) may share its name with a percept.
            added = getattr(term.args[0], "args", None)
            own += [] if added is None or Atom in map(type, added[:1]) else term.args
        elif type(term) is InternalAction and Atom("tell") in term.args:
            own += literals_in(term.args)
    names = {(one.functor, len(one.args)) for one in own} | {("true", 0), ("false", 0)}
    found: dict[tuple[str, int], Structure] = {}
    while tested:
        if type(term := tested.pop(0)) in (And, Or, Not):
            tested += term.args
        elif type(term) in (Structure, Atom) and (term.functor, len(term.args)) not in names:
            found.setdefault((term.functor, len(term.args)), Structure(term.functor, term.args))
    return list(found.values())


def _inside(terms: Iterable[Term]) -> Iterator[Term]:
    """The terms and all their parts, in the order of the text."""
    waiting = list(terms)[::-1]
    while waiting:
        yield (term := waiting.pop())
        if type(term) not in (float, str, Var):
            waiting += term.parts()[::-1]
