"""Answers each question from only the laws and beliefs that are connected to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from ...reasoning import work
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Account, Guess
from ...reasoning.logic.formula import Atom, Formula, as_literal
from ...reasoning.logic.laws import Laws
from ...reasoning.provers.verdicts import Verdict
from ...worlds.environment.vocabulary import EnvironmentRules
from ..beliefs.base import Beliefs
from ..beliefs.confidence import PriorChances, still_true
from ..beliefs.relevance import LawGraph, Part
from ..settings import AnswerSettings
from .answerer import Answerer, choose, new_guesser
from .patterns import MOST_OPEN_ATOMS, SmallProblem, rates_alone

# An agent's questions are about one or two places at a time.
_TOOLS_KEPT = 4
_NEARLY_SURE = 0.95


class LocalAnswerer(Answerer):
    """The answerer of an agent in an `Environment`. A question costs what is near it."""

    def __init__(
        self, beliefs: Beliefs, rules: EnvironmentRules, settings: AnswerSettings, seed: int
    ) -> None:
        rates = rates_alone(tuple(rules.rates.items()))
        super().__init__(beliefs, rates, settings, rules.costs, seed)
        parts = _Parts(beliefs, rules)
        self.reasoner = _LocalReasoner(parts, choose("reasoner", settings.reasoner), self._charge)
        self.guesser = _LocalGuesser(parts, self.prior, settings, seed)

    def _load(self) -> None:
        self.reasoner.load(())

    def _fit(self) -> None:
        self.guesser.fit(())

    def _charge(self, upkeep: int) -> None:
        self.spent.upkeep_work += upkeep


class _Parts:
    """The part that each question needs, kept until the beliefs change."""

    def __init__(self, beliefs: Beliefs, rules: EnvironmentRules) -> None:
        self.beliefs, self.graph = beliefs, rules.laws.shared(LawGraph)
        self._horizon, self._version = rules.horizon, -1
        self._found: dict[tuple[Atom, ...], Part] = {}

    def of(self, question: Formula) -> Part:
        if self._version != self.beliefs.version:
            self._version, self._found = self.beliefs.version, {}
        atoms = question.atoms
        if stale := list(filter(self.beliefs.is_stale, atoms)):
            # Other beliefs may know better, so the search goes past these.
            return self.graph.part(atoms, self.beliefs, self._horizon, stale)
        if atoms not in self._found:
            self._found[atoms] = part = self.graph.part(atoms, self.beliefs, self._horizon)
            if self._horizon is None and len(atoms) == 1 and not self.graph.defines(atoms[0]):
                # The search would find the same from any other of its atoms.
                self._found.update({(atom,): part for atom in part.open_atoms})
        return self._found[atoms]


class _LocalReasoner:
    def __init__(self, parts: _Parts, kind: Any, charge: Callable[[int], None]) -> None:
        self._parts, self._charge = parts, charge
        self._reasoner_for = lru_cache(_TOOLS_KEPT)(kind)
        self._loaded: Part | None = None

    def load(self, beliefs: Sequence[Formula]) -> int:
        self._loaded = None
        return 0

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        part = self._parts.of(question)
        reasoner = self._reasoner_for(part.laws)
        if part is not self._loaded:
            self._charge(reasoner.load(part.beliefs))
            self._loaded = part
        return reasoner.ask(question, budget, deadline)


class _Guessers:
    """A guesser for each recent set of laws. One is fitted again only if its beliefs differ."""

    def __init__(self, new: Callable[[Laws], Guesser]) -> None:
        self._for_laws = lru_cache(_TOOLS_KEPT)(new)
        self._latest: tuple[Guesser, dict[Formula, float]] | None = None

    def for_laws(self, laws: Laws) -> Guesser:
        return self._for_laws(laws)

    def fit(self, guesser: Guesser, beliefs: dict[Formula, float]) -> Guesser:
        if self._latest != (guesser, beliefs):
            guesser.fit(list(beliefs), list(beliefs.values()))
            self._latest = guesser, beliefs
        return guesser


class _LocalGuesser(Guesser):
    def __init__(
        self, parts: _Parts, prior: PriorChances, settings: AnswerSettings, seed: int
    ) -> None:
        self._parts, self._prior, self._limits = parts, prior, (None, None)
        self._counts = settings.guesser == "world" and settings.effort != 0
        self._latest: tuple[Part, dict[Formula, float], SmallProblem | None] | None = None
        new = partial(new_guesser, settings, seed=seed)
        # Accounts have guessers of their own, so that logging one changes no guess.
        self._for_guesses, self._for_accounts = _Guessers(new), _Guessers(new)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self._latest = None

    def limit(self, effort: int | None, deadline: float | None) -> None:
        self._limits = effort, deadline

    def guess(self, question: Formula) -> Guess:
        part = self._parts.of(question)
        if self._latest is None or self._latest[0] is not part:
            beliefs = self._weighted(part, question)
            self._latest = part, beliefs, self._small_problem(part, beliefs)
            self.work += work.COUNT + len(beliefs) * work.COUNTED_BELIEF
        _, beliefs, small = self._latest
        if small and (guess := small.guess(question)):
            self.method = "count"
            return guess
        guesser = self._for_guesses.for_laws(part.laws)
        before = guesser.work
        guesser.limit(*self._limits)
        guess = self._for_guesses.fit(guesser, beliefs).guess(question)
        self.method = guesser.method
        self.work += guesser.work - before
        return guess

    def account(self, question: Formula, guess: Guess | None = None, count: int = 5) -> Account:
        part, guessers = self._parts.of(question), self._for_accounts
        guesser = guessers.fit(guessers.for_laws(part.laws), self._weighted(part, question))
        return guesser.account(question, guess, count)

    def _small_problem(self, part: Part, beliefs: dict[Formula, float]) -> SmallProblem | None:
        if not self._counts or len(part.open_atoms) > MOST_OPEN_ATOMS:
            return None
        return SmallProblem(beliefs | {law.formula: 1.0 for law in part.laws}, part.laws.rates)

    def _weighted(self, part: Part, question: Formula) -> dict[Formula, float]:
        beliefs, weights = self._parts.beliefs, {}
        for belief in filter(None, map(beliefs.get, part.beliefs)):
            formula, weight = belief.formula, beliefs.weight(belief)
            # The many literals at the part's edge would multiply its states, were all in doubt.
            if weight < 1 and as_literal(formula) and formula.atoms[0] not in question.atoms:
                chance = still_true(belief.trust, beliefs.freshness(belief), self._prior(formula))
                weight = 1.0 if chance >= _NEARLY_SURE else weight
            weights[formula] = weight
        return weights
