"""Answers each question from only the laws and beliefs that are connected to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...reasoning.guessers.factory import make_guesser
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Evidence, Guess
from ...reasoning.logic.formula import Atom, Formula, as_literal, atoms_of
from ...reasoning.logic.laws import NO_LAWS, Laws
from ...reasoning.provers.verdicts import Verdict
from ...worlds.environment.vocabulary import EnvironmentRules
from ..beliefs.base import Beliefs
from ..beliefs.relevance import LawGraph, Part
from ..settings import AnswerSettings
from .answerer import Answerer, choose
from .patterns import MOST_OPEN_ATOMS, SmallProblem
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
        self.spent.upkeep_work += work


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


class _Guessers:
    """A guesser for each recent set of laws. One is fitted again only if its premises differ."""

    def __init__(self, new: Callable[[Laws], Any]) -> None:
        self._for_laws = lru_cache(_TOOLS_KEPT)(new)
        self._premises: dict[Formula, float] = {}
        self.part: Part | None = None
        self.latest: Any = None

    def fit(self, part: Part, laws: Laws, premises: dict[Formula, float]) -> None:
        guesser = self._for_laws(laws)
        if guesser is not self.latest or premises != self._premises:
            guesser.fit(list(premises), list(premises.values()))
        self.part, self.latest, self._premises = part, guesser, premises


class _LocalGuesser(Guesser):
    def __init__(
        self, parts: _Parts, rates: Mapping[str, float], settings: AnswerSettings, seed: int
    ) -> None:
        kind = choose("guesser", settings.guesser)
        # Rates are part of what the laws say, which the other guessers are not meant to know.
        self._rates = rates if kind in ("world", "prior") else {}
        self._ignores_beliefs = bool(self._rates) and kind == "prior"
        kind = "world" if self._ignores_beliefs else kind
        self._parts, self._counts = parts, kind == "world"
        self._small: tuple[Part, SmallProblem] | None = None
        self.method: str | None = None
        self._new = lambda laws: make_guesser(kind, laws, seed, settings.samples)
        # Accounts have guessers of their own, so that logging one changes no guess.
        self._for_guesses, self._for_accounts = _Guessers(self._new), _Guessers(self._new)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self._small = self._for_guesses.part = self._for_accounts.part = None

    def guess(self, question: Formula) -> Guess:
        if guess := self._counted(question):
            self.method = "count"
            return guess
        guesser = self._fitted(self._for_guesses, question)
        guess, self.method = guesser.guess(question), guesser.method
        return guess

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        held, part = self._parts.beliefs, self._parts.of(question)
        guesser = self._fitted(self._for_accounts, question)
        found = guesser.evidence(question, count + len(part.open_atoms))
        return [one for one in found if one.belief in held][:count]

    def base(self, question: Formula) -> float:
        part = self._parts.of(question)
        guesser, premises = self._new(self._laws_for(part)), self._before_any_belief(part)
        if not self._rates:
            return guesser.base(question)
        guesser.fit(list(premises), list(premises.values()))
        return guesser.guess(question).chance

    def _counted(self, question: Formula) -> Guess | None:
        part = self._parts.of(question)
        if not self._counts or len(part.open_atoms) > MOST_OPEN_ATOMS:
            return None
        if any(self._laws_for(part)):
            return None
        if self._small is None or self._small[0] is not part:
            self._small = part, SmallProblem(self._premises(part))
        return self._small[1].guess(question)

    def _fitted(self, guessers: _Guessers, question: Formula) -> Any:
        if (part := self._parts.of(question)) is not guessers.part:
            guessers.fit(part, self._laws_for(part), self._premises(part))
        return guessers.latest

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
