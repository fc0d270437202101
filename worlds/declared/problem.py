"""A declared problem: operators, a start that is partly unknown, and a goal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...reasoning.clock import setting_up
from ...reasoning.errors import InputError, about
from ...reasoning.logic.evaluation import State, substitute
from ...reasoning.logic.formula import (
    FALSE,
    TRUE,
    Atom,
    Formula,
    as_literal,
    atoms_of,
    conjuncts,
    labelled,
)
from ...reasoning.logic.laws import Laws
from ...reasoning.logic.parser import as_formula
from ...reasoning.provers.limits import Limits
from ...reasoning.randomness import stream
from ..arguments import spelt
from .grounding import Schema, Statics, ground
from .operators import Operator
from .states import Models, Sampler, constants, independent_parts

_DRAWN_FOR_CHANCES = 8192


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """What a declared world is made of. Agents know all of it.

    Args:
        operators: What agents can do.
        objects: What variables stand for.
        start: Formulas that hold at the start. An atom that they name but do not settle is
            unknown, and any other is false.
        unknown: More atoms that may start either true or false.
        goal: What is to be brought about, if anything.

    Example:
        >>> problem = Problem(
        ...     operators=[Operator("open(x)", needs="fits(x)", effect="inside")],
        ...     objects=["brass", "iron"],
        ...     start=["fits(brass) ^ fits(iron)"],
        ...     goal="inside",
        ... )
    """

    operators: Sequence[Operator]
    objects: Sequence[Any] = ()
    start: Sequence[Formula | str] = ()
    unknown: Sequence[Atom | str] = ()
    goal: Formula | str | None = None

    @cached_property
    def grounded(self) -> GroundProblem:
        """The problem with its variables filled in. It is made once, and runs share it."""
        with setting_up():
            return GroundProblem(self)


class GroundProblem:
    """A problem with no variables left.

    Attributes:
        known: The value at the start of each atom that is not unknown.
        start: The laws of the start. Its atoms are the unknown ones.
        laws: A literal for each known atom that no action changes. Its atoms are all the world's.
        changing: The atoms that are unknown, or that an action may change.
    """

    def __init__(self, problem: Problem) -> None:
        self.objects = list(problem.objects)
        stated = self._read("start", problem.start)
        facts, constraints = _split(part for formula in stated for part in conjuncts(formula))
        named = atoms_of([*stated, *self._read("unknown", problem.unknown)])
        unknown = dict.fromkeys(atom for atom in named if atom not in facts)
        self.start = Laws(constraints, unknown)
        self.goal = None if problem.goal is None else self._read("goal", problem.goal)[0]
        schemas = [Schema(operator, self.objects) for operator in problem.operators]
        changed = (name for schema in schemas for name in schema.changed())
        self.operators = ground(schemas, Statics(changed, filter(facts.get, facts), unknown))
        used = [atom for operator in self.operators for atom in operator.atoms]
        atoms = atoms_of([*named, *used, TRUE if self.goal is None else self.goal])
        self.known = {atom: facts.get(atom, False) for atom in atoms if atom not in unknown}
        affected = {effect.atom for operator in self.operators for effect in operator.effects}
        self.changing = dict.fromkeys(one for one in atoms if one in affected or one in unknown)
        fixed = (labelled(*fact) for fact in self.known.items() if fact[0] not in self.changing)
        self.laws = Laws(fixed, atoms, objects=map(spelt, self.objects))

    def told(self) -> list[Formula]:
        """What an agent knows of the start, besides the laws."""
        facts = [labelled(*fact) for fact in self.known.items() if fact[0] in self.changing]
        return facts + [law.formula for law in self.start]

    def draw(self, rng: np.random.Generator) -> State:
        """The unknown atoms that are true in one of the starts, which are all equally likely."""
        drawn = (part.draw(1, rng) for part in self.parts)
        return frozenset(atom for values in drawn for atom in values if values[atom][0])

    @cached_property
    def parts(self) -> list[Sampler]:
        """The parts of the start that are independent of each other."""
        constraints = [law.formula for law in self.start]
        bound = set(atoms_of(constraints))
        free = (atom | ~atom for atom in self.start.atoms if atom not in bound)
        with setting_up():
            groups = independent_parts([*constraints, *free])
            return [Sampler(group, Limits(None, None)) for group in groups]

    @cached_property
    def chances(self) -> dict[Atom, float]:
        """About how often each unknown atom is true at the start."""
        with setting_up():
            drawn = [part.draw(_DRAWN_FOR_CHANCES, stream(0, "chances")) for part in self.parts]
        return {atom: float(values[atom].mean()) for values in drawn for atom in values}

    def _read(self, key: str, given: Iterable[Formula | str] | Formula | str) -> list[Formula]:
        with about(key):
            listed = [given] if isinstance(given, Formula | str) else given
            return [as_formula(one, map(spelt, self.objects)) for one in listed]


def _split(formulas: Iterable[Formula]) -> tuple[dict[Atom, bool], list[Formula]]:
    """The literals among these, and what the others say once those are filled in."""
    formulas = list(formulas)
    facts = dict(filter(None, map(as_literal, formulas)))
    values = constants(facts)
    rests = {substitute(formula, values): formula for formula in formulas}
    if FALSE in rests:
        raise InputError(f"start: no state fits it: the other facts rule out {rests[FALSE]}")
    constraints = [rest for rest in rests if rest is not TRUE]
    if constraints and not Models(constraints).allow():
        raise InputError("start: no state fits it, since its formulas contradict each other")
    return facts, constraints
