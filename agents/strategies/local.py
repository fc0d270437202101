"""Answers each question from only the laws and beliefs that are connected to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...reasoning.guessers.factory import make_guesser
from ...reasoning.guessers.guesses import Evidence, Guess
from ...reasoning.logic.formula import Atom, Formula, as_literal, atoms_of
from ...reasoning.logic.laws import NO_LAWS, Laws
from ...reasoning.provers.verdicts import Verdict
from ...worlds.environment.vocabulary import EnvironmentRules
from ..beliefs.base import Beliefs
from ..beliefs.relevance import LawGraph, Part
from ..settings import AnswerSettings
from .answerer import Answerer, choose
from .rates import over_fair_coins

# An agent's questions are about one or two places at a time.
_TOOLS_KEPT = 4


class LocalAnswerer(Answerer):
    """The answerer of an agent in an `Environment`. A question costs what is near it."""

    def __init__(
        self, beliefs: Beliefs, rules: EnvironmentRules, settings: AnswerSettings, seed: int
    ) -> None:
        super().__init__(beliefs, settings=settings, costs=rules.costs, seed=seed)
        parts = _Parts(beliefs, rules)
        self.reasoner = _LocalReasoner(parts, choose("reasoner", settings.reasoner), self._charge)
        self.guesser = _LocalGuesser(parts, rules.rates, settings, seed)

    def _load(self) -> None:
        self.reasoner.load(())

    def _fit(self) -> None:
        self.guesser.fit(())

    def _charge(self, work: int) -> None:
        self.upkeep_work += work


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


class _LocalGuesser:
    def __init__(
        self, parts: _Parts, rates: Mapping[str, float], settings: AnswerSettings, seed: int
    ) -> None:
        kind = choose("guesser", settings.guesser)
        # Rates are part of what the laws say, which the other guessers are not meant to know.
        self._rates = rates if kind in ("world", "prior") else {}
        self._ignores_beliefs = bool(self._rates) and kind == "prior"
        kind = "world" if self._ignores_beliefs else kind
        self._parts = parts
        self._new = lambda laws: make_guesser(kind, laws, seed, settings.samples)
        self._guesser_for: Callable[[Laws], Any] = lru_cache(_TOOLS_KEPT)(self._new)
        self._fitted: tuple[Part, int, dict[Formula, float]] | None = None
        self._guesser: Any = None

    @property
    def method(self) -> str | None:
        return getattr(self._guesser, "method", None)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self._fitted = None

    def guess(self, question: Formula) -> Guess:
        return self._fitted_for(question).guess(question)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        held, part = self._parts.beliefs, self._parts.of(question)
        found = self._fitted_for(question).evidence(question, count + len(part.open_atoms))
        return [one for one in found if one.belief in held][:count]

    def base(self, question: Formula) -> float:
        part = self._parts.of(question)
        guesser, premises = self._new(self._laws_for(part)), self._before_any_belief(part)
        if not self._rates:
            return getattr(guesser, "base", lambda _: 0.5)(question)
        guesser.fit(list(premises), list(premises.values()))
        return guesser.guess(question).chance

    def _fitted_for(self, question: Formula) -> Any:
        part, now = self._parts.of(question), self._parts.beliefs.now
        if self._fitted is None or self._fitted[0] is not part or self._fitted[1] != now:
            premises, guesser = self._premises(part), self._guesser_for(self._laws_for(part))
            if self._fitted is None or guesser is not self._guesser or self._fitted[2] != premises:
                guesser.fit(list(premises), list(premises.values()))
            self._fitted, self._guesser = (part, now, premises), guesser
        return self._guesser

    def _laws_for(self, part: Part) -> Laws:
        """A weight stands for a rate only over fair coins, so laws then go in as premises."""
        return NO_LAWS if self._rates else part.laws

    def _premises(self, part: Part) -> dict[Formula, float]:
        """The part's beliefs and rates, each with its weight."""
        if self._ignores_beliefs:
            return self._before_any_belief(part)
        beliefs, weights = self._parts.beliefs, {}
        for belief in filter(None, map(beliefs.get, part.beliefs)):
            # Literals do not fade here, or the many at the part's edge would multiply its states.
            is_literal = as_literal(belief.formula)
            weights[belief.formula] = belief.trust if is_literal else beliefs.weight(belief)
        return self._with_rates(part, weights, part.open_atoms)

    def _before_any_belief(self, part: Part) -> dict[Formula, float]:
        return self._with_rates(part, {}, {*part.open_atoms, *atoms_of(part.beliefs)})

    def _with_rates(
        self, part: Part, weights: dict[Formula, float], open_atoms: Iterable[Atom]
    ) -> dict[Formula, float]:
        if not self._rates:
            return weights
        laws = {law.formula: 1.0 for law in part.laws}
        return over_fair_coins(weights, open_atoms, self._rates) | laws
