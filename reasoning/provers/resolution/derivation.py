"""Builds a refutation, with every step written out, from the trace of a search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import NamedTuple, TypeVar

from ...logic.clauses import Clause, LawClauses
from ...logic.formula import Atom, Formula
from ..proofs import Refutation, Rule, Step
from .propagation import Reason

T = TypeVar("T")


class Chain(NamedTuple):
    """`clause` is `conflict` resolved with the reason for each literal in `resolved`.

    Any other literal that it lacks was false before the first decision.
    """

    clause: Reason
    conflict: Reason
    resolved: Mapping[int, Reason]

    def premises(self) -> list[Reason]:
        """The clauses, in an order in which each resolves with the resolvent of those before."""
        resolved = self.resolved
        pivots = _postorder(
            filter(resolved.__contains__, self.conflict),
            lambda pivot: filter(resolved.__contains__, resolved[pivot]),
        )
        return [self.conflict, *reversed([resolved[pivot] for pivot in pivots])]

    def units(self) -> list[int]:
        """The literals of the premises that were left out for being false from the start."""
        resolved = self.resolved
        lacking = set(self.conflict).union(*resolved.values()).difference(self.clause, resolved)
        return sorted(literal for literal in lacking if literal ^ 1 not in resolved)


class SearchTrace(NamedTuple):
    """The reasons and chains from which a proof is built. Later questions only add to them.

    A goal is a literal, or a clause, that the search showed to be false.
    """

    laws: LawClauses
    beliefs: Mapping[Clause, Formula]
    meaning: Callable[[int], Formula]
    reasons: Mapping[int, Reason]
    chains: Mapping[int, Chain]

    @property
    def helpers(self) -> Set[Atom]:
        return self.laws.helpers

    def refute(self, goal: int | Reason) -> Refutation:
        return _Derivation(self).refute(goal)

    def beliefs_used(self, goal: int | Reason) -> tuple[Formula, ...]:
        """The beliefs that the refutation rests on, found without writing it out."""
        found: dict[Formula, None] = {}
        clauses = [self.reasons[goal] if isinstance(goal, int) else goal]
        literals = list(clauses[0])
        if isinstance(goal, int):
            literals.remove(goal ^ 1)
        met, chains_met = {goal} if isinstance(goal, int) else set(), set()
        while clauses or literals:
            if not clauses:
                if (false := literals.pop()) not in met:
                    met.add(false)
                    clauses.append(reason := self.reasons[false])
                    literals += [other for other in reason if other != false ^ 1]
            elif (chain := self.chains.get(id(clause := clauses.pop()))) is None:
                key = tuple(sorted(clause))
                if key in self.beliefs and key not in self.laws.clauses:
                    found[self.beliefs[key]] = None
            elif id(clause) not in chains_met:
                chains_met.add(id(clause))
                clauses += chain.conflict, *chain.resolved.values()
                literals += chain.units()
        return tuple(found)


class _Derivation:
    """Walks the proof graph. A node is a clause's `id`, or `~n` for the false literal n."""

    def __init__(self, trace: SearchTrace) -> None:
        self._trace = trace
        self._clauses: dict[int, Reason] = {}
        self._premises: dict[int, list[int]] = {}
        self._steps: list[Step] = []
        self._inputs: dict[Clause, int] = {}

    def refute(self, goal: int | Reason) -> Refutation:
        last = [~goal] if isinstance(goal, int) else [self._node(goal), *(~each for each in goal)]
        numbers: dict[int, int] = {}
        for node in _postorder(last, self._find_premises):
            numbers[node] = self._write(node, tuple(map(numbers.__getitem__, self._premises[node])))
        premises = tuple(numbers[node] for node in last)
        if isinstance(goal, int):
            premises += (self._append(Step((goal,), Rule.NEGATED_CLAIM)),)
        self._append(Step((), Rule.RESOLUTION, premises))
        literals = {literal for step in self._steps for literal in step.clause}
        meanings = {literal >> 1: self._trace.meaning(literal >> 1) for literal in literals}
        return Refutation(tuple(self._steps), meanings)

    def _node(self, clause: Reason) -> int:
        self._clauses[id(clause)] = clause
        return id(clause)

    def _find_premises(self, node: int) -> list[int]:
        needs: list[int] = []
        if node < 0:
            reason = self._trace.reasons[~node]
            needs = [self._node(reason), *(~other for other in reason if other != ~node ^ 1)]
        elif chain := self._trace.chains.get(node):
            needs = [*map(self._node, chain.premises()), *(~unit for unit in chain.units())]
        self._premises[node] = needs
        return needs

    def _write(self, node: int, premises: tuple[int, ...]) -> int:
        if len(premises) == 1:
            return premises[0]
        clause = (~node ^ 1,) if node < 0 else tuple(sorted(self._clauses[node]))
        if premises:
            return self._append(Step(clause, Rule.RESOLUTION, premises))
        if clause not in self._inputs:
            self._inputs[clause] = self._append(self._input(clause))
        return self._inputs[clause]

    def _input(self, clause: Clause) -> Step:
        laws, beliefs = self._trace.laws.clauses, self._trace.beliefs
        if clause in laws:
            source, rule = laws[clause], Rule.LAW
        else:
            source, rule = beliefs.get(clause), Rule.BELIEF
        return Step(clause, Rule.DEFINITION if source is None else rule, source=source)

    def _append(self, step: Step) -> int:
        self._steps.append(step)
        return len(self._steps) - 1


def _postorder(goals: Iterable[T], needs: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """Each node after those that it needs. A proof can be too deep for recursion."""
    met: set[T] = set()
    path: list[T] = []
    pending = [iter(goals)]
    while pending:
        for node in pending[-1]:
            if node not in met:
                met.add(node)
                path.append(node)
                pending.append(iter(needs(node)))
                break
        else:
            pending.pop()
            if path:
                yield path.pop()
