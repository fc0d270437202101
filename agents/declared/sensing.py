"""Finds the way to the look that tells most about a doubt for its cost, by steps that cannot fail.

The search carries the sample of possible states through each step. So it finds a look at
something else that bears on the doubt, and an action that must come first to leave a trace.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from math import ceil, inf, log2

from ...reasoning import work
from ...reasoning.logic.evaluation import evaluate
from ...reasoning.logic.formula import Atom, Formula, conjuncts
from .possible import Possible, Sample
from .relaxation import towards_a_look
from .search import Branch, Expansion, Way, applicable, best_first
from .task import Step, Task, union

MOST_WORK = 60_000
# A look that says nothing by itself may do so together with a later one.
_LEAST_TOLD = 0.02

_Node = tuple[int, tuple[tuple[Atom, int], ...]]
"""The literals that hold in every state, and the columns of the open atoms that steps have set."""


def find_look(
    task: Task,
    possible: Possible,
    costs: Sequence[float],
    doubt: Formula,
    precious: int,
    after: Sequence[Step] = (),
) -> Way | None:
    """Steps that end in a look, and the likely cost of settling the doubt or a conjunct of it.

    The way begins `after` some steps. None of its own may undo one of the `precious` literals.
    """
    parts = [part for part in conjuncts(doubt) if 0 < possible.share(part) < 1]
    if (sample := possible.sample() if parts else possible.split_by(doubt)) is None:
        return None
    search = _LookSearch(task, possible, sample, costs, parts or [doubt], task.opposite(precious))
    start = reduce(search.after, after, search.start)
    with possible.limits.at_most(MOST_WORK):
        return search.at_hand(start) or best_first(start, search.expand, 1, possible.limits)


def find_safe_way(
    task: Task, possible: Possible, costs: Sequence[float], goal: Formula
) -> Way | None:
    """Steps that reach the goal from every state, or end in any look that rules some states out.

    The search is blind, so it is a last resort. But with no dead ends, such steps always exist.
    """
    search = _LookSearch(task, possible, possible.sample(), costs, [], 0)

    def expand(node: _Node) -> Expansion:
        is_won = search.is_sure(goal, node)
        return 0.0, [Branch((), 0.0, None, 0.0)] if is_won else search.branches(node, 0.0)

    with possible.limits.at_most(MOST_WORK):
        return best_first(search.start, expand, 1, possible.limits)


class _LookSearch:
    """With no `doubts`, any look that could come out either way will do."""

    def __init__(
        self,
        task: Task,
        possible: Possible,
        sample: Sample,
        costs: Sequence[float],
        doubts: Sequence[Formula],
        harms: int,
    ) -> None:
        self._task, self._sample, self._limits = task, sample, possible.limits
        self._costs, self._harms = costs, harms
        self._doubts = [
            (sample.where(one) & sample.mask, possible.linked_to(one)) for one in doubts
        ]
        self.start: _Node = union(self._agreed(atom, sample[atom]) for atom in task.atoms), ()
        self._limits.spend(ceil(len(task.atoms) * work.WEIGHED_LOOK))

    def at_hand(self, node: _Node) -> Way | None:
        """A look that can be taken now and tells all, if no look is cheaper."""
        looks = [step for step in self._task.looks if step.operator.kind == "look"]
        cheapest = min((self._costs[step.number] for step in self._task.looks), default=inf)
        ready = applicable(looks, node[0], self._limits)
        return next(
            (Way([one], cheapest) for one in ready if self._price(one, node) <= cheapest), None
        )

    def expand(self, node: _Node) -> Expansion:
        relaxed = towards_a_look(self._task).plan(node[0], self._estimates, self._limits)
        if relaxed is None and not self._task.has_hidden_effects:
            return None
        # The relaxation knows nothing of what hidden effects could show.
        left = relaxed.cost if relaxed and not node[1] else 0.0
        return left, self.branches(node, left)

    def after(self, node: _Node, step: Step) -> _Node:
        task, literals, columns = self._task, node[0], dict(node[1])
        if not step.maybe:
            for effect in step.operator.effects:
                columns.pop(effect.atom, None)
            return task.after(literals, step), tuple(columns.items())
        for atom, cause in step.operator.successors.items():
            columns[atom] = self._where(cause, node)
            agreed = self._agreed(atom, columns[atom])
            literals = literals & ~(3 * task.bits[atom]) | agreed
            if agreed:
                del columns[atom]
        return literals, tuple(sorted(columns.items(), key=lambda one: task.bits[one[0]]))

    @cached_property
    def _estimates(self) -> list[float]:
        """The costs of the steps, with each look's raised by how little it would tell now."""
        estimates = list(self._costs)
        self._limits.spend(ceil(len(self._task.looks) * len(self._doubts) * work.WEIGHED_LOOK))
        for step in self._task.looks:
            if step.operator.kind == "look":
                estimates[step.number] = self._price(step, self.start)
        return estimates

    def branches(self, node: _Node, left: float) -> Iterator[Branch]:
        ready = applicable(self._task.steps, node[0], self._limits)
        # A disjunction may hold in every state, though none of its parts does.
        ready += (
            step
            for step in self._task.disjunctive
            if node[0] & step.needs.literals == step.needs.literals
            and not step.needs.holds(node[0])
            and self.is_sure(step.operator.needs, node)
        )
        for step in (one for one in ready if not one.all_made & self._harms):
            child, cost = self.after(node, step), self._costs[step.number]
            if step.operator.observes and (price := self._price(step, child)) < inf:
                yield Branch((step,), price, None, 0.0)
            if child != node:
                yield Branch((step,), cost, child, 0.0 if child[1] else max(left - cost, 0.0))

    def is_sure(self, formula: Formula, node: _Node) -> bool:
        return self._where(formula, node) == self._sample.mask

    def _where(self, formula: Formula, node: _Node) -> int:
        sample, columns = self._sample, {one: self._column(one, node) for one in formula.atoms}
        self._limits.spend(ceil(work.evaluating(formula.size + 8, sample.count)))
        return evaluate(formula, columns, sample.everywhere) & sample.mask

    def _column(self, atom: Atom, node: _Node) -> int:
        if node[0] & 3 * (bit := self._task.bits.get(atom, 0)):
            return self._sample.everywhere if node[0] & bit else 0
        return next((bits for one, bits in node[1] if one is atom), self._sample[atom])

    def _agreed(self, atom: Atom, bits: int) -> int:
        """The literal that holds in all the states, if one does."""
        bits &= self._sample.mask
        return self._task.bit(atom, bool(bits)) if bits in (0, self._sample.mask) else 0

    def _price(self, look: Step, node: _Node) -> float:
        """Its cost, divided by the greatest share of a doubt's entropy that it removes."""
        everything, told, traces = self._sample.mask, 0.0, dict(node[1])
        if not self._doubts:
            told = any(
                not self._agreed(one, self._column(one, node)) for one in look.operator.observes
            )
        for true, linked in self._doubts:
            outcomes = [everything]
            for atom in (one for one in look.operator.observes if one in linked or one in traces):
                bits = self._column(atom, node)
                outcomes = [part for one in outcomes for part in (one & bits, one & ~bits) if part]
            if len(outcomes) > 1 and (before := _entropy(true, everything)):
                left = sum(_entropy(true, outcome) for outcome in outcomes)
                told = max(told, 1 - left / before, _LEAST_TOLD)
        return self._costs[look.number] / told if told else inf


def _entropy(true: int, states: int) -> float:
    """That of a formula among some states, times their number. It holds in the `true` ones."""
    size, count = states.bit_count(), (states & true).bit_count()
    return -sum(part * log2(part / size) for part in (count, size - count) if part)
