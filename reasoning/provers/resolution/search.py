"""Conflict-driven clause learning (CDCL). Each learned clause keeps its resolution chain."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from itertools import chain, filterfalse
from operator import itemgetter

from ...logic.clauses import TRUE_LITERAL, Clause
from ..limits import Limits
from .branching import Branching
from .candidate import ALL_FALSE, Candidate
from .derivation import Chain
from .propagation import Propagator, Reason, is_short, with_short

MODELS_KEPT = 64
NEARBY_FLIPS = 64
CLOCK_STEPS = 2_000
FIRST_REDUCTION = 300
REDUCTION_GROWTH = 30


class Search(Propagator):
    """Looks for models, starting from a copy of the fully propagated `root`.

    The root's clauses before `first_law` come from beliefs.
    """

    def __init__(self, root: Propagator, first_law: int) -> None:
        super().__init__(root.index, 0)
        self.value, self.reason = root.value.copy(), root.reason.copy()
        self._short_beliefs = [*filter(is_short, root.clauses[:first_law])]
        if self._short_beliefs:
            room = [None] * (len(self.value) - len(root.short))
            self.short = with_short([*root.short, *room], self._short_beliefs)
        self._candidate = Candidate(root, self.short, self._short_beliefs)
        for clause in filterfalse(is_short, root.clauses[:first_law]):
            self.add(clause)
        self._candidate.add(self.clauses)
        for clause in root.clauses[first_law:]:
            self.add(clause)
        self.chains: dict[int, Chain] = {}
        self.models: deque[bytes] = deque(maxlen=MODELS_KEPT)
        self._first_model: bytes | None = None
        self._branching = Branching()
        self._permanent_literals, self._permanent_clauses = len(self.value), len(self.clauses)
        self._level = [0] * len(self.value)
        self._level_starts: list[int] = []
        self._recorded = 0
        self._learned: list[tuple[int, list[int]]] = []
        self._next_reduction = FIRST_REDUCTION

    def set_question(self, definitions: Sequence[Clause], variables: int) -> None:
        """Replace the last question's definitions with those of the next."""
        if old := self.clauses[self._permanent_clauses :]:
            del self.clauses[self._permanent_clauses :]
            self._candidate.remove(old)
            permanent = self._permanent_literals
            self._forget(old + [clause for _, clause in self._learned if max(clause) >= permanent])
        if self._first_model is not None:
            self._candidate.return_to(self._first_model)
            self._branching = Branching()
        new = variables - len(self.value) // 2
        self.value += [None, None] * new
        self._level += [0, 0] * new
        self._candidate.holds += ALL_FALSE * new
        for clause in definitions:
            self.add(clause)
        self._candidate.add(self.clauses[self._permanent_clauses :])

    def solve(self, assumption: int, limits: Limits, turn: int) -> bool | None:
        """Whether some model makes the literal true; None if the turn or the limits end first.

        After False, the literal is false at level 0 or there is a `contradiction`. The result is
        also None once the literal is true at level 0, since that settles the question.
        """
        self.work = 0
        try:
            stop = min(turn, limits.left)
            found = self._nearby_model(assumption, stop) or self._solve(assumption, limits, stop)
        finally:
            self._backtrack(0)
            limits.spend(self.work)
        if found:
            self.models.append(bytes(self._candidate.holds[: self._permanent_literals]))
            self._first_model = self._first_model or self.models[0]
        return found

    def _solve(self, assumption: int, limits: Limits, stop: int) -> bool | None:
        value, trail, starts = self.value, self.trail, self._level_starts
        while self.contradiction is None:
            if self.work >= stop or limits.past_deadline():
                return None
            conflict = self._advance(min(stop - self.work, CLOCK_STEPS))
            if conflict is not None:
                if not starts:
                    self.contradiction = conflict
                elif not self._learn(conflict, limits.left - self.work):
                    self.work = limits.left
            elif self.head < len(trail):
                continue
            elif value[assumption] is False:
                return False
            elif value[assumption] is None:
                self._decide(assumption)
            elif not starts and assumption != TRUE_LITERAL:
                return None
            elif (choice := self._branching.choose(value, self._candidate.holds)) is not None:
                self._decide(choice)
            elif self._repair(stop):
                return True
        return False

    def _repair(self, stop: int) -> bool:
        """Try to repair the candidate into a model. Where that fails, make a decision."""
        candidate = self._candidate
        self.work += candidate.repair(self.value, min(stop - self.work, CLOCK_STEPS))
        broken = candidate.falsified_clause()
        if broken is not None:
            self._decide(candidate.options(broken, self.value)[0])
        return broken is None

    def _nearby_model(self, literal: int, steps: int) -> bool:
        """Whether a few flips turn the candidate into a model in which the literal is true."""
        candidate = self._candidate
        if not self.models or self.value[literal] is not None or self.head < len(self.trail):
            return False
        candidate.falsify([literal ^ 1])
        self.work += 1 + candidate.repair(self.value, min(steps, NEARBY_FLIPS) - 1, keeping=literal)
        return candidate.falsified_clause() is None

    def _decide(self, literal: int) -> None:
        self._level_starts.append(len(self.trail))
        self.assign(literal, ())

    def _advance(self, steps: int) -> Reason | None:
        """Propagate, copy the new values into the candidate, and record their levels."""
        start = self.head
        conflict = self.propagate(steps)
        self._candidate.falsify(self.trail[start : self.head])
        newest = self.trail[self._recorded :]
        level, depth = self._level, len(self._level_starts)
        for false in newest:
            level[false] = depth
        self._recorded += len(newest)
        return conflict

    def _backtrack(self, depth: int) -> None:
        if depth < len(self._level_starts):
            start, value = self._level_starts[depth], self.value
            undone = self.trail[start:]
            for false in undone:
                value[false] = value[false ^ 1] = None
            self._branching.release(undone)
            del self.trail[start:], self._level_starts[depth:]
            self.head = self._recorded = start

    def _learn(self, conflict: Reason, steps: int) -> bool:
        """Resolve the conflict back to its first unique implication point, if `steps` allow."""
        level, reason, depth = self._level, self.reason, len(self._level_starts)
        backwards = reversed(self.trail)
        seen: set[int] = set()
        earlier: list[int] = []
        resolved: dict[int, Reason] = {}
        clause, unresolved = conflict, 0
        while True:
            for literal in clause:
                if literal not in seen:
                    seen.add(literal)
                    if level[literal] == depth:
                        unresolved += 1
                    elif level[literal]:
                        earlier.append(literal)
            pivot = next(filter(seen.__contains__, backwards))
            unresolved -= 1
            if not unresolved:
                break
            if len(resolved) == steps:
                return False
            clause = resolved[pivot] = reason[pivot]
            seen.add(pivot ^ 1)
        self._branching.bump([pivot, *earlier, *resolved])
        kept = []
        for literal in earlier:
            clause = reason[literal]
            for other in clause:
                if other not in seen and other != literal ^ 1 and level[other]:
                    break
            else:
                # Clause minimisation: its reason adds no literal, so resolving removes this one.
                if clause and len(resolved) == steps:
                    return False
                if clause:
                    resolved[literal] = clause
                    continue
            kept.append(literal)
        self.work += len(resolved)
        kept.sort(key=level.__getitem__, reverse=True)
        learned = [pivot, *kept]
        self.chains[id(learned)] = Chain(learned, conflict, resolved)
        self._backtrack(level[kept[0]] if kept else 0)
        self.assign(pivot, learned)
        if kept:
            self.watch(learned)
            self._learned.append((len({level[literal] for literal in kept}), learned))
            self._reduce_or_restart()
        return True

    def _reduce_or_restart(self) -> None:
        """When due, forget the half of the learned clauses with the highest LBD, or restart."""
        if len(self._learned) >= self._next_reduction:
            self._next_reduction += REDUCTION_GROWTH
            ranked = sorted(self._learned, key=itemgetter(0), reverse=True)
            self._forget([clause for _, clause in ranked[: len(ranked) // 2]])
        if self._branching.restart_is_due(chain(self.clauses, self._short_beliefs)):
            self._backtrack(0)

    def _forget(self, clauses: list[list[int]]) -> None:
        gone, watches = set(map(id, clauses)), self.watches
        self._learned = [entry for entry in self._learned if id(entry[1]) not in gone]
        for literal in {literal for clause in clauses for literal in clause[:2]}:
            watches[literal] = [clause for clause in watches[literal] if id(clause) not in gone]
