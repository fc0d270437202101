"""Keeps beliefs consistent with the laws as news comes in and actions change the world."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil
from typing import NamedTuple

from ...reasoning import work
from ...reasoning.clock import now
from ...reasoning.errors import InputError
from ...reasoning.logic.evaluation import holds, substitute
from ...reasoning.logic.formula import (
    FALSE,
    TRUE,
    And,
    Atom,
    Formula,
    as_literal,
    atoms_of,
    conjuncts,
    labelled,
    negate,
)
from ...reasoning.provers.consistency import ConsistencyChecker, Witness
from ...reasoning.work import Spent
from ...worlds.environment.vocabulary import EnvironmentRules
from .base import BACKGROUND, NOTE, Belief, Beliefs
from .relevance import Part, law_graph


class Loss(NamedTuple):
    """A dropped belief. Reasons: conflict, changed, unsensed, retracted, memory, age, episode."""

    belief: Belief
    reason: str
    against: tuple[Belief, ...] = ()
    """For a conflict, the beliefs that were kept instead."""
    was_news: bool = False
    """It was dropped in the step that it arrived in, so it is not listed as gained."""


class Reviser:
    """Revises a belief base, and records what is gained and lost until `changes` is called.

    `plainly_consistent` may vouch for the believed formulas, which spares the checker. The work
    of checking is added to `spent`.
    """

    def __init__(
        self,
        beliefs: Beliefs,
        checker: ConsistencyChecker,
        plainly_consistent: Callable[[Sequence[Formula]], bool] = lambda formulas: False,
    ) -> None:
        self._plainly_consistent = plainly_consistent
        self.beliefs = beliefs
        self.spent = Spent()
        self._checker = checker
        self._witness: Witness | None = None
        self._unchecked: list[Formula] = []
        self._gained: dict[Formula, Belief] = {}
        self._lost: list[Loss] = []

    def changes(self) -> tuple[list[Belief], list[Loss]]:
        """What was gained and lost since the last call. Losses come first in time."""
        gained, lost = list(self._gained.values()), self._lost
        self._gained, self._lost = {}, []
        return gained, lost

    def take_in(self, news: Iterable[Belief]) -> list[Loss]:
        """Add the news, then drop as little as will restore consistency, the lightest first.

        Returns:
            What was dropped, which may include the news itself.
        """
        before = self.beliefs.version
        for belief in news:
            self._add(belief)
        if self._is_unchanged(before):
            return []
        started = now()
        losses = self._restore_consistency()
        self.spent.upkeep_seconds += now() - started
        return losses

    def progress(self, changes: Mapping[Atom, bool]) -> None:
        """Progress the beliefs through an action that gave these atoms new values.

        A belief that mentions one was about its old value, so that value is substituted and the
        rest of the belief is kept.
        """
        old_values = {atom: FALSE if new else TRUE for atom, new in changes.items()}
        touched = old_values.keys()
        outdated = [held for held in self.beliefs if not touched.isdisjoint(held.formula.atoms)]
        self.rewrite(outdated, _given(old_values, outdated))
        for atom, value in changes.items():
            self._add(Belief(labelled(atom, value), "action", self.beliefs.now))

    def progress_to(self, step: int, changes: Mapping[Atom, bool]) -> None:
        """Progress the older beliefs through another agent's action, whose effects came at `step`.

        What its own action showed in that same step may be from before or after, so it goes.
        """
        beliefs = self.beliefs
        for atom, new in changes.items():
            touched = map(beliefs.get, (*beliefs.compounds_about(atom), labelled(atom, not new)))
            held = [one for one in touched if one and not beliefs.is_closed(one.formula)]
            older = [one for one in held if one.step < step]
            unsure = [one for one in held if one.step == step and one.source == "action"]
            self.rewrite(older + unsure, _given({atom: FALSE if new else TRUE}, older))

    def rewrite(self, outdated: Iterable[Belief], successors: Iterable[Belief]) -> None:
        """Replace beliefs with what follows from them after an action. Nothing is checked."""
        for belief in outdated:
            self._drop(belief.formula, "changed")
        for belief in successors:
            self._add(belief)

    def retract(self, formula: Formula, reason: str = "retracted") -> None:
        """Drop each conjunct of the formula that is held."""
        for part in conjuncts(formula):
            if part in self.beliefs:
                self._drop(part, reason)

    def forget(self, memory: int | None, max_age: int | None) -> None:
        """Drop the beliefs older than `max_age` steps, then all but the `memory` heaviest."""
        if max_age is not None:
            for belief in self.beliefs.older_than(max_age):
                self._drop(belief.formula, "age")
        if memory is not None and len(self.beliefs) > memory:
            for belief in self.beliefs.heaviest_first()[memory:]:
                self._drop(belief.formula, "memory")

    def forget_all(self, but: Iterable[Formula] | None = None) -> None:
        """Drop every belief, as a new episode begins. With `but`, those and the notes are kept."""
        kept = {part for formula in but or () for part in conjuncts(formula)}
        for belief in list(self.beliefs):
            if but is None or not (belief.formula in kept or belief.source in (NOTE, BACKGROUND)):
                self._drop(belief.formula, "episode")

    def drop_unsensed(self, sensed: Iterable[Formula]) -> None:
        """Drop what was believed of the closed predicates, and is not among these percepts."""
        beliefs, kept = self.beliefs, {part for formula in sensed for part in conjuncts(formula)}
        for formula, source, *_ in list(beliefs):
            if formula not in kept and source != NOTE and beliefs.is_closed(formula):
                self._drop(formula, "unsensed")
                self._unchecked.append(negate(formula))

    def _is_unchanged(self, version: int) -> bool:
        return self.beliefs.version == version

    def _restore_consistency(self) -> list[Loss]:
        news, self._unchecked = self._unchecked, []
        self._count(len(news))
        if self._witness and self._witness.satisfies(news):
            return []
        self._witness = None
        self._count(len(self.beliefs))
        if self._plainly_consistent(self.beliefs.formulas()):
            return []
        if self._must_be_true(news) and not self._plainly_conflicts(news):
            return []
        losses = self._give_up(self._checker, self.beliefs.heaviest_first())
        self._witness = self._checker.witness
        return losses

    def _must_be_true(self, news: Iterable[Formula]) -> bool:
        """Whether sure senses have reported on a world that only the agent changes.

        The true state is then a model of the beliefs, though finding one may take a long search.
        """
        beliefs = self.beliefs
        sources = {belief.source for belief in map(beliefs.get, news) if belief}
        is_sure = not (beliefs.doubted or beliefs.fade)
        return is_sure and sources.isdisjoint((BACKGROUND, NOTE))

    def _plainly_conflicts(self, news: Iterable[Formula]) -> bool:
        """Whether the stored literals break the laws or a belief, as after a faulty sense."""
        beliefs, checker = self.beliefs, self._checker
        touched = dict.fromkeys(news)
        for atom, _ in filter(None, map(as_literal, news)):
            touched.update(dict.fromkeys(beliefs.compounds_about(atom)))
        decided = [
            formula
            for formula in touched
            if formula in beliefs and all(beliefs.value(one) is not None for one in formula.atoms)
        ]
        before = checker.work
        conflicts = checker.plainly_conflict([*filter(as_literal, beliefs.formulas()), *decided])
        self._count(len(touched), checker.work - before)
        return conflicts

    def _give_up(self, checker: ConsistencyChecker, by_weight: list[Belief]) -> list[Loss]:
        before = checker.work
        dropped = checker.give_up([belief.formula for belief in by_weight])
        self._count(len(by_weight), checker.work - before)
        return [
            self._drop(formula, "conflict", kept)
            for formula, kept in dropped
            if formula in self.beliefs
        ]

    def _count(self, beliefs_checked: int, solver_work: float = 0) -> None:
        self.spent.upkeep_work += ceil(beliefs_checked * work.CHECKED_BELIEF + solver_work)

    def _add(self, belief: Belief) -> None:
        beliefs, formula = self.beliefs, belief.formula
        if type(formula) is And:
            for part in formula.parts:
                self._add(belief._replace(formula=part))
        elif (held := beliefs.held.get(formula)) is None:
            if formula is not TRUE:
                beliefs.put(belief)
                self._gained[formula] = belief
                self._unchecked.append(formula)
        elif self._outweighs(belief, held):
            beliefs.put(belief)
        else:
            beliefs.add_source(belief)

    def _outweighs(self, report: Belief, held: Belief) -> bool:
        """Of two equal reports the later stands, unless that would let a note start to fade."""
        if report.trust == 1 and report.step >= self.beliefs.now and held.source != NOTE:
            return True
        lead = self.beliefs.weight(report) - self.beliefs.weight(held)
        return lead > 0 or (lead == 0 and (held.source != NOTE or report.source == NOTE))

    def _drop(self, formula: Formula, reason: str, against: Iterable[Formula] = ()) -> Loss:
        belief = self.beliefs.get(formula)
        assert belief is not None
        kept = tuple(filter(None, map(self.beliefs.get, against)))
        loss = Loss(belief, reason, kept, self._gained.pop(formula, None) is not None)
        self.beliefs.remove(formula)
        self._lost.append(loss)
        return loss


def _given(values: Mapping[Atom, Formula], beliefs: Iterable[Belief]) -> list[Belief]:
    """What the beliefs still say once these values are put in. One that they refute is left out."""
    rests = (one._replace(formula=substitute(one.formula, values)) for one in beliefs)
    return [one for one in rests if one.formula is not FALSE]


class LocalReviser(Reviser):
    """Checks news against only the laws and beliefs within `horizon` links of it."""

    def __init__(self, beliefs: Beliefs, rules: EnvironmentRules) -> None:
        super().__init__(beliefs, ConsistencyChecker(rules.laws))
        self._graph, self._horizon = law_graph(rules), rules.horizon

    def _is_unchanged(self, version: int) -> bool:
        # That a closed atom is no longer sensed is news too.
        return not self._unchecked

    def _restore_consistency(self) -> list[Loss]:
        beliefs = self.beliefs
        losses = self._keep_one_value() if self._graph.one_valued else []
        self._count(len(self._unchecked))
        news, self._unchecked = [one for one in self._unchecked if not self._stands_alone(one)], []
        atoms = dict.fromkeys(atoms_of(news)) if news else {}
        while atoms:
            part = self._graph.part(atoms, beliefs, self._horizon, doubted=atoms)
            self._count(len(part.beliefs) + len(part.open_atoms))
            if not part.beliefs or self._has_plain_model(part):
                break
            held = beliefs.heaviest_first(filter(None, map(beliefs.get, part.beliefs)))
            # What is false for not being sensed outweighs all else.
            unsensed = [Belief(one) for one in part.beliefs if one not in beliefs]
            dropped = self._give_up(part.laws.shared(ConsistencyChecker), unsensed + held)
            losses += dropped
            # A dropped literal no longer shields what lies beyond it from the news.
            freed = atoms_of(loss.belief.formula for loss in dropped)
            if all(atom in atoms for atom in freed):
                break
            atoms |= dict.fromkeys(freed)
        return losses

    def _keep_one_value(self) -> list[Loss]:
        """Of two values of a one-valued predicate, drop the lighter. That needs no solver."""
        beliefs, losses = self.beliefs, []
        for atom in (one for one in self._unchecked if type(one) is Atom):
            rivals = filter(None, map(beliefs.get, self._graph.rivals(atom, beliefs)))
            if (new := beliefs.get(atom)) is None or (old := next(rivals, None)) is None:
                continue
            if old[1:] == new[1:] == ("sight", beliefs.now, 1) and old.formula in self._gained:
                cause = f"{atom} and {old.formula} are sensed at once"
                raise InputError(f"one_valued: {cause}, so {atom.name} has more than one value")
            kept, lost = beliefs.heaviest_first((old, new))
            losses.append(self._drop(lost.formula, "conflict", [kept.formula]))
        return losses

    def _has_plain_model(self, part: Part) -> bool:
        """Whether all holds with the open atoms all true, or all false. That needs no solver."""
        formulas = [*part.beliefs, *(law.formula for law in part.laws)]
        states = ({*part.beliefs, *part.open_atoms}, set(part.beliefs))
        return any(all(holds(formula, state) for formula in formulas) for state in states)

    def _stands_alone(self, formula: Formula) -> bool:
        """Most news is a literal about which nothing else is known."""
        if (literal := formula.literal) is None:
            return False
        atom, graph = literal[0], self._graph
        if (~atom if literal[1] else atom) in self.beliefs.held:
            return False
        if graph.one_valued and literal[1] and graph.rivals(atom, self.beliefs):
            return False
        return not (self.beliefs.compounds_about(atom) or graph.mentions(atom))
