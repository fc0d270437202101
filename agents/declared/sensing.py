"""Finds the way to the look that tells most about a doubt for its cost, by steps that cannot fail.

The search carries the sample of possible states through each step. So it finds a look at
something else that bears on the doubt, and an action that must come first to leave a trace.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from math import ceil, inf, log2

from ...reasoning import work
from ...reasoning.logic.evaluation import evaluate
from ...reasoning.logic.formula import Atom, Formula
from .possible import Possible, Sample
from .relaxation import towards_a_look
from .search import Branch, Expansion, Way, applicable, best_first
from .task import Step, Task, union

MOST_WORK = 30_000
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
    """Steps that end in a look, and what settling the doubt that way is likely to cost.

    The way begins `after` some steps. None of its own may undo one of the `precious` literals.
    """
    if (sample := possible.split_by(doubt)) is None:
        return None
    search = _LookSearch(task, possible, sample, costs, doubt, task.opposite(precious))
    with possible.limits.at_most(MOST_WORK):
        return best_first(
            reduce(search.after, after, search.start), search.expand, 1, possible.limits
        )


class _LookSearch:
    def __init__(
        self,
        task: Task,
        possible: Possible,
        sample: Sample,
        costs: Sequence[float],
        doubt: Formula,
        harms: int,
    ) -> None:
        self._task, self._sample, self._limits = task, sample, possible.limits
        self._steps = [step for step in task.steps if not step.all_made & harms]
        self._true, self._linked = sample.where(doubt) & sample.mask, possible.linked_to(doubt)
        self._doubt = self._entropy(sample.mask)
        agreed = (self._agreed(atom, sample[atom]) for atom in task.atoms)
        self.start: _Node = union(agreed), ()
        self._costs, self._estimates = costs, list(costs)
        for step in task.steps:
            if step.operator.kind == "look":
                self._estimates[step.number] = self._price(step, self.start)
        self._limits.spend(ceil((len(task.atoms) + len(task.steps)) * work.WEIGHED_LOOK))

    def expand(self, node: _Node) -> Expansion:
        relaxed = towards_a_look(self._task).plan(node[0], self._estimates, self._limits)
        if relaxed is None and not self._task.has_hidden_effects:
            return None
        # The relaxation knows nothing of what hidden effects could show.
        left = relaxed.cost if relaxed and not node[1] else 0.0
        return left, self._branches(node, left)

    def _branches(self, node: _Node, left: float) -> Iterator[Branch]:
        for step in applicable(self._steps, node[0], self._limits):
            child, cost = self.after(node, step), self._costs[step.number]
            if step.operator.observes and (price := self._price(step, child)) < inf:
                yield Branch((step,), price, None, 0.0)
            if child != node:
                yield Branch((step,), cost, child, 0.0 if step.maybe else max(left - cost, 0.0))

    def after(self, node: _Node, step: Step) -> _Node:
        task, (literals, _), columns = self._task, node, dict(node[1])
        if not step.maybe:
            for effect in step.operator.effects:
                columns.pop(effect.atom, None)
            return task.after(literals, step), tuple(columns.items())
        for atom, cause in step.operator.successors.items():
            before = {one: self._column(one, node) for one in cause.atoms}
            bits = evaluate(cause, before, self._sample.everywhere) & self._sample.mask
            agreed = self._agreed(atom, bits)
            literals = literals & ~(3 * task.bits[atom]) | agreed
            columns[atom] = bits
            if agreed:
                del columns[atom]
            self._limits.spend(ceil(work.evaluating(cause.size + 8, self._sample.count)))
        return literals, tuple(sorted(columns.items(), key=lambda one: task.bits[one[0]]))

    def _column(self, atom: Atom, node: _Node) -> int:
        if node[0] & 3 * (bit := self._task.bits[atom]):
            return self._sample.everywhere if node[0] & bit else 0
        return next((bits for one, bits in node[1] if one is atom), self._sample[atom])

    def _agreed(self, atom: Atom, bits: int) -> int:
        """The literal that holds in all the states, if one does."""
        bits &= self._sample.mask
        return self._task.bit(atom, bool(bits)) if bits in (0, self._sample.mask) else 0

    def _price(self, look: Step, node: _Node) -> float:
        """Its cost, divided by the share of the doubt's entropy that it removes."""
        outcomes = [self._sample.mask]
        for atom in look.operator.observes:
            if atom in self._linked or any(one is atom for one, _ in node[1]):
                bits = self._column(atom, node)
                outcomes = [part for one in outcomes for part in (one & bits, one & ~bits) if part]
        if len(outcomes) == 1:
            return inf
        told = 1 - sum(map(self._entropy, outcomes)) / (self._doubt or inf)
        return self._costs[look.number] / max(told, _LEAST_TOLD)

    def _entropy(self, states: int) -> float:
        """That of the doubt among these states, times their number."""
        size, true = states.bit_count(), (states & self._true).bit_count()
        return -sum(count * log2(count / size) for count in (true, size - true) if count)
