"""Answers each question from only the laws and beliefs that are connected to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ...reasoning import work
from ...reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Account, Guess
from ...reasoning.logic.formula import Atom, Formula, atoms_of
from ...reasoning.logic.laws import Laws
from ...reasoning.provers.resolution.reasoner import ResolutionReasoner
from ...reasoning.provers.verdicts import Verdict
from ...reasoning.work import Spent
from ...worlds.environment.vocabulary import EnvironmentRules
from ..beliefs.base import Beliefs
from ..beliefs.confidence import PriorChances, still_true
from ..beliefs.relevance import Part, law_graph
from ..history import History
from ..settings import AnswerSettings
from .answerer import Answerer, choose, new_guesser
from .one_valued import ValueTotals
from .patterns import MOST_OPEN_ATOMS, Attempts, rates_alone, small_problem

# An agent's questions are about one or two places at a time.
_TOOLS_KEPT = 4
_NEARLY_SURE = 0.95
_ROUNDING = 1e-9
_MOST_PARTS_OF_A_PATTERN = 16


class _Past(NamedTuple):
    """An experience, and what the agent's actions have changed since the start that it is about."""

    experience: Experience = NO_EXPERIENCE
    changes: Sequence[Mapping[Atom, bool]] = ()


_NO_PAST = _Past()
_Counter = Callable[[Formula], Guess | None]


class LocalAnswerer(Answerer):
    """The answerer of an agent in an `Environment`. A question costs what is near it."""

    def __init__(
        self,
        beliefs: Beliefs,
        rules: EnvironmentRules,
        settings: AnswerSettings,
        seed: int,
        history: History,
    ) -> None:
        rates = rates_alone(tuple(rules.rates.items()))
        super().__init__(beliefs, rates, settings, rules.costs, seed, history)
        parts = _Parts(beliefs, rules)
        self.reasoner = self._local = _LocalReasoner(parts, choose("reasoner", settings.reasoner))
        learns = self.guesser.uses_experience
        # A baseline, or a user's guesser, is taken at its word.
        shares = rules.one_valued and settings.guesser == "world"
        self._totals = ValueTotals(beliefs, parts.graph) if shares else None
        self.guesser = _LocalGuesser(parts, self.prior, settings, seed, learns, self._totals)

    def expect(self, candidates: Iterable[Formula]) -> None:
        if self._totals:
            self._totals.expect(atoms_of(candidates))

    def _load(self) -> None:
        self._local.spent = self.spent
        self.reasoner.load(())

    def _fit(self) -> None:
        self.guesser.fit(())


class _Parts:
    """The part that each question needs, kept until the beliefs change."""

    def __init__(self, beliefs: Beliefs, rules: EnvironmentRules) -> None:
        self.beliefs, self.graph = beliefs, law_graph(rules)
        self.rates = tuple(rules.rates.items())
        self._horizon, self._version = rules.horizon, -1
        self._found: dict[Any, Part] = {}

    def of(self, question: Formula) -> Part:
        if self._version != self.beliefs.version:
            self._version, self._found = self.beliefs.version, {}
        atoms = question.atoms
        if (part := self._found.get(atoms)) and question in part.open_atoms:
            return part  # Nothing is believed of it, so nothing is stale.
        if stale := list(filter(self.beliefs.is_stale, atoms)):
            # Other beliefs may know better, so the search goes past these.
            return self.graph.part(atoms, self.beliefs, self._horizon, stale)
        if atoms not in self._found:
            self._found[atoms] = part = self.graph.part(atoms, self.beliefs, self._horizon)
            is_whole = self._horizon is None and not self.graph.one_valued
            if is_whole and len(atoms) == 1 and not self.graph.defines(atoms[0]):
                # The search would find the same from any other of its atoms.
                self._found.update({(atom,): part for atom in part.open_atoms})
        return self._found[atoms]

    def with_columns(self, question: Formula, experience: Experience) -> Part:
        """Experience links all its atoms, so every belief about one bears on the others."""
        columns = experience.columns
        others = tuple(atom for atom in question.atoms if atom not in columns)
        if (key := (experience.atoms, others)) not in self._found:
            part = self.graph.part((*columns, *others), self.beliefs, self._horizon, columns)
            self._found[key] = part
        return self._found[key]


class _LocalReasoner:
    def __init__(self, parts: _Parts, kind: Any) -> None:
        self._parts, self.spent = parts, Spent()
        self._reasoner_for = lru_cache(_TOOLS_KEPT)(kind)
        self._by_pattern = kind is ResolutionReasoner
        self._loaded: Part | None = None
        self._tried: tuple[Part | None, Attempts] = None, ()

    def load(self, beliefs: Sequence[Formula]) -> int:
        self._loaded, self._tried = None, (None, ())
        return 0

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        part = self._parts.of(question)
        if deadline is None and (verdict := self._by_its_pattern(part, question, budget)):
            return verdict
        reasoner = self._reasoner_for(part.laws)
        if part is not self._loaded:
            self.spent.upkeep_work += reasoner.load(part.beliefs)
            self._loaded = part
        return reasoner.ask(question, budget, deadline)

    def _by_its_pattern(self, part: Part, question: Formula, budget: int | None) -> Verdict | None:
        """A small attempt is charged as ever, but is made only once for the whole crowd."""
        is_small = len(part.beliefs) + len(part.open_atoms) <= _MOST_PARTS_OF_A_PATTERN
        if not (self._by_pattern and is_small) or part.laws.atoms or part is self._loaded:
            return None
        earlier = self._tried[1] if self._tried[0] is part else ()
        if len(earlier) >= MOST_OPEN_ATOMS:
            return None
        self._tried = part, (*earlier, (question, budget))
        loading, verdict = small_problem(part.beliefs, self._parts.rates).attempt(self._tried[1])
        self.spent.upkeep_work += loading
        return verdict


class _Informed:
    """A guesser, and what it has been told so far."""

    def __init__(self, guesser: Guesser) -> None:
        self.guesser, self._experience, self._followed = guesser, NO_EXPERIENCE, 0
        self._beliefs: dict[Formula, float] | None = None

    def fitted(self, beliefs: dict[Formula, float], past: _Past) -> Guesser:
        """The guesser, brought up to date."""
        guesser = self.guesser
        if self._experience is not past.experience:
            self._experience, self._followed, self._beliefs = past.experience, 0, None
            guesser.remember(past.experience)
        for changes in past.changes[self._followed :]:
            guesser.follow(changes)
        self._followed = len(past.changes)
        if self._beliefs is not beliefs and self._beliefs != beliefs:
            guesser.fit(list(beliefs), list(beliefs.values()))
        self._beliefs = beliefs
        return guesser


class _LocalGuesser(Guesser):
    def __init__(
        self,
        parts: _Parts,
        prior: PriorChances,
        settings: AnswerSettings,
        seed: int,
        learns: bool,
        totals: ValueTotals | None,
    ) -> None:
        self._totals = totals
        self._parts, self._prior, self._limits = parts, prior, (None, None)
        self._settings, self.seed, self._learns = settings, seed, learns
        self._counts = settings.guesser == "world" and settings.effort != 0
        self._latest: tuple[Part, dict[Formula, float], _Counter | None] | None = None
        self._experience, self._changes = NO_EXPERIENCE, list[Mapping[Atom, bool]]()
        self._guessers: dict[tuple[Laws, bool, bool], _Informed] = {}

    def remember(self, experience: Experience) -> None:
        if self._learns:
            self._experience, self._changes = experience, []

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        self._changes.append(changes)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        self._latest = None
        if self._totals:
            self._totals.clear()

    def limit(self, effort: int | None, deadline: float | None) -> None:
        self._limits = effort, deadline

    def guess(self, question: Formula) -> Guess:
        if not (self._totals and question.literal):
            return self._guess(question)
        atom, is_affirmed = question.literal
        total = self._totals.of(atom, self._experience, lambda one: self._guess(one).chance)
        if total <= 1 + _ROUNDING:
            return self._guess(question)
        chance = self._guess(atom).chance / total
        return Guess.of(chance if is_affirmed else 1 - chance)

    def _guess(self, question: Formula) -> Guess:
        part, past = self._part(question)
        if self._latest is None or self._latest[0] is not part:
            beliefs = self._weighted(part, question)
            small = self._small_problem(part, beliefs) if past is _NO_PAST else None
            self._latest = part, beliefs, small
            self.work += work.COUNT + len(beliefs) * work.COUNTED_BELIEF
        _, beliefs, small = self._latest
        if small and (guess := small(question)):
            self.method = "count"
            return guess
        informed = self._guesser_for(part.laws, past, accounts=False)
        guesser, before = informed.guesser, informed.guesser.work
        guesser.limit(*self._limits)
        guess = informed.fitted(beliefs, past).guess(question)
        self.method = guesser.method
        self.work += guesser.work - before
        return guess

    def account(self, question: Formula, guess: Guess | None = None, count: int = 5) -> Account:
        part, past = self._part(question)
        informed = self._guesser_for(part.laws, past, accounts=True)
        return informed.fitted(self._weighted(part, question), past).account(question, guess, count)

    def _part(self, question: Formula) -> tuple[Part, _Past]:
        """What bears on the question. Experience does if it has any of that part's open atoms."""
        part = self._parts.of(question)
        if self._experience is NO_EXPERIENCE or not len(self._experience):
            return part, _NO_PAST
        atoms = (*question.atoms, *part.open_atoms)
        experience = self._experience.about(atoms)
        if experience.columns.keys().isdisjoint(atoms):
            return part, _NO_PAST
        return self._parts.with_columns(question, experience), _Past(experience, self._changes)

    def _guesser_for(self, laws: Laws, past: _Past, *, accounts: bool) -> _Informed:
        """Accounts have guessers of their own, so that logging one changes no guess."""
        kept, key = self._guessers, (laws, past is _NO_PAST, accounts)
        informed = kept.pop(key, None) or _Informed(new_guesser(self._settings, laws, self.seed))
        alike = [one for one in kept if one[2] == accounts]
        if len(alike) >= _TOOLS_KEPT:
            del kept[alike[0]]
        kept[key] = informed
        return informed

    def _small_problem(self, part: Part, beliefs: dict[Formula, float]) -> _Counter | None:
        if not self._counts or len(part.open_atoms) > MOST_OPEN_ATOMS:
            return None
        premises = beliefs | {law.formula: 1.0 for law in part.laws} if part.laws.atoms else beliefs
        problem = small_problem(tuple(premises), self._parts.rates)
        return partial(problem.guess, tuple(premises.values()))

    def _weighted(self, part: Part, question: Formula) -> dict[Formula, float]:
        beliefs, weights = self._parts.beliefs, {}
        for formula in part.beliefs:
            if (belief := beliefs.get(formula)) is None:  # It denies a closed atom.
                weights[formula] = 1.0
                continue
            freshness = beliefs.freshness(belief)
            weight = belief.trust * freshness
            # The many literals at the part's edge would multiply its states, were all in doubt.
            if weight < 1 and formula.literal and formula.atoms[0] not in question.atoms:
                chance = still_true(belief.trust, freshness, self._prior(formula))
                weight = 1.0 if chance >= _NEARLY_SURE else weight
            weights[formula] = weight
        return weights
