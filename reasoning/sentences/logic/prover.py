"""A resolution prover that drops predicates until it finds a proof (section 3.2 of the paper).

One form gives ground facts. The other is the goal, and its negation is a single clause, so a
refutation resolves each of that clause's literals with a fact, under one unifier.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...provers.verdicts import Outcome
from .forms import LogicForm, Predicate

DEFAULT_BUDGET = 20_000

# From the goal's variables to those of the facts, which stand as constants.
Unifier = dict[int, int]


class Drop(NamedTuple):
    """A row of Table 2: a predicate, those it left unbound, and the score after each."""

    predicate: Predicate
    score: float
    unbound: tuple[Predicate, ...]
    score_after_unbound: float


@dataclass(frozen=True, slots=True)
class PartialProof:
    """How much of a goal follows from the facts.

    The outcome is about the whole goal: `proved` if nothing was dropped, `undetermined` if it
    was shown not to follow, and `timeout` if the budget ran out, when the score is a lower bound.
    """

    goal: LogicForm
    kept: LogicForm
    unifier: Unifier
    trace: tuple[Drop, ...]
    outcome: Outcome
    work: int

    @property
    def dropped(self) -> list[Predicate]:
        return [predicate for drop in self.trace for predicate in (drop.predicate, *drop.unbound)]

    @property
    def score(self) -> float:
        """The share of the goal's predicates that were kept. 0/0 is 0."""
        return len(self.kept) / len(self.goal) if self.goal else 0.0


def prove(
    goal: LogicForm,
    facts: LogicForm,
    budget: int | None = DEFAULT_BUDGET,
    drop_unbound: bool = True,
) -> PartialProof:
    """Go left to right, and drop each predicate that cannot be proved with those kept so far.

    `budget` is in resolution steps; None is no limit.
    """
    search = _Search(facts, budget)
    waiting = dict.fromkeys(goal)
    gone: set[int] = set()
    trace = []
    for predicate in goal:
        if predicate not in waiting:
            continue
        del waiting[predicate]
        if search.keep(predicate):
            continue
        standing = len(search.kept) + len(waiting)
        unbound = ()
        if drop_unbound and predicate.kind.is_concept:
            gone.update(predicate.arguments)
            unbound = tuple(p for p in waiting if gone.issuperset(p.arguments))
            for other in unbound:
                del waiting[other]
        trace.append(
            Drop(predicate, standing / len(goal), unbound, (standing - len(unbound)) / len(goal))
        )
    outcome = Outcome.UNDETERMINED if trace else Outcome.PROVED
    return PartialProof(
        goal,
        tuple(search.kept),
        search.unifier,
        tuple(trace),
        Outcome.TIMEOUT if search.timed_out else outcome,
        search.work,
    )


class _Search:
    """Holds a refutation of the predicates kept so far, and extends it."""

    def __init__(self, facts: LogicForm, budget: int | None) -> None:
        self._facts: defaultdict[tuple[str, str], list[tuple[int, ...]]] = defaultdict(list)
        for fact in facts:
            self._facts[fact.name, fact.kind].append(fact.arguments)
        self._mentions: defaultdict[int, list[Predicate]] = defaultdict(list)
        self._budget = budget
        self.kept: list[Predicate] = []
        self.unifier: Unifier = {}
        self.work = 0
        self.timed_out = False

    def keep(self, predicate: Predicate) -> bool:
        """Add the predicate if it can be proved together with those already kept."""
        if (predicate.name, predicate.kind) not in self._facts:
            return False
        bound = {v: self.unifier[v] for v in predicate.arguments if v in self.unifier}
        found = next(self._resolvents(predicate, bound), None)
        if found is None and bound:
            found = self._refute(self._connected(predicate), {})
        if found is None:
            return False
        self.unifier.update(found)
        self.kept.append(predicate)
        for variable in predicate.arguments:
            self._mentions[variable].append(predicate)
        return True

    def _connected(self, predicate: Predicate) -> list[Predicate]:
        """The kept predicates that share variables with this one: only they need proving again."""
        clause, seen = [predicate], {predicate}
        for literal in clause:
            for variable in literal.arguments:
                fresh = [other for other in self._mentions[variable] if other not in seen]
                seen.update(fresh)
                clause += fresh
        return clause

    def _refute(self, clause: list[Predicate], unifier: Unifier) -> Unifier | None:
        """Resolve the clause's literals away in order, backtracking over the choice of facts."""
        choices = [self._resolvents(clause[0], unifier)]
        while choices and not self.timed_out:
            extended = next(choices[-1], None)
            if extended is None:
                choices.pop()
            elif len(choices) == len(clause):
                return extended
            else:
                choices.append(self._resolvents(clause[len(choices)], extended))
        return None

    def _resolvents(self, literal: Predicate, unifier: Unifier) -> Iterator[Unifier]:
        for constants in self._facts[literal.name, literal.kind]:
            if self._budget is not None and self.work >= self._budget:
                self.timed_out = True
                return
            self.work += 1
            if (extended := _unify(literal.arguments, constants, unifier)) is not None:
                yield extended


def _unify(
    variables: tuple[int, ...], constants: tuple[int, ...], unifier: Unifier
) -> Unifier | None:
    extended = dict(unifier)
    for variable, constant in zip(variables, constants, strict=True):
        if extended.setdefault(variable, constant) != constant:
            return None
    return extended
