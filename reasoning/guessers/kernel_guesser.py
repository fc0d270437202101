"""The guessers `world` and `uniform`: a classifier on similarity, which improves with effort."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import inf

from .. import work
from ..errors import InputError
from ..logic.formula import Atom, Formula, as_literal, atoms_of, negate
from ..logic.laws import NO_LAWS, Laws
from ..provers.limits import Limits
from ..randomness import stream
from .accounts import Accountant
from .at_hand import DRAWN_STATES, StatesAtHand
from .constraints import (
    Constraints,
    in_parts,
    law_clauses,
    penalty_of,
    prior_chance,
    prior_distribution,
    with_rates,
)
from .counting import Counts, counted_by_solver
from .distributions import Backing, Distribution
from .experience import NO_EXPERIENCE, Experience
from .first_guess import FirstGuess
from .guesser import Guesser
from .guesses import Account, Evidence, Guess, weighted
from .leanings import NO_LEANINGS, Leanings, leanings_of
from .population import Population
from .sample import Sample

MAX_STATES = 100_000
STATES_A_FIRST_GUESS_IS_WORTH = 4


@dataclass
class _Fit:
    """One set of beliefs, and what has been worked out for it so far."""

    beliefs: dict[Formula, float] = field(default_factory=dict)
    parts: dict[Formula, float] = field(default_factory=dict)
    """The beliefs, with firm conjunctions taken apart."""
    effort_spent: int = 0
    first_guess: FirstGuess | None = None
    constraints: Constraints | None = None
    rated: dict[Atom, None] = field(default_factory=dict)
    """The atoms whose rates are among the constraints."""
    counts: Counts | None = None
    is_aimed: bool | None = None
    """Whether the population is on its way to these beliefs. False if it will not be."""
    sample: Sample | None = None
    best: Distribution | None = None
    """The distribution for every question, once more effort could add nothing."""
    is_rough: bool = False
    accountant: Accountant | None = None


class KernelGuesser(Guesser):
    """Answers from the best states that its effort allows.

    Those are all the states that fit, if they can be counted; or else a population that has been
    moved to fit; or else the states at hand, which take no effort.
    """

    def __init__(self, laws: Laws = NO_LAWS, seed: int = 0, samples: int | None = None) -> None:
        if samples and samples > MAX_STATES:
            raise InputError(f"a guesser draws at most {MAX_STATES:,} states, not {samples:,}")
        super().__init__(laws, seed)
        self._samples = samples
        self._limits: tuple[int | None, float | None] = None, None
        self._priors: dict[Formula, float] = {}
        self._begin_episode(NO_EXPERIENCE)

    def remember(self, experience: Experience) -> None:
        self._begin_episode(experience)

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        self._population.follow(changes)
        if len(self._experience):
            self._at_hand.follow(changes)
        self._fit = _Fit(self._fit.beliefs, self._fit.parts)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        held = weighted(beliefs, weights)
        if not self.laws.rates:
            self.laws.shared(prior_distribution)  # This refuses laws that no state obeys.
        self._fit = _Fit(held, parts := in_parts(held))
        self._priors = {part: self._priors[part] for part in parts if part in self._priors}
        self.work += work.FIT + len(parts) * work.FITTED_BELIEF

    def limit(self, effort: int | None, deadline: float | None) -> None:
        self._limits = effort, deadline

    def work_spared_by_effort(self, beliefs: int) -> float:
        """Moved states need no regression over those at hand, unless they lean on experience."""
        return 0 if len(self._experience) else work.regressing(beliefs, DRAWN_STATES)

    def guess(self, question: Formula) -> Guess:
        distribution = self.distribution(question)
        before = distribution.work
        guess = self._firm_answer(question) or distribution.guess(question)
        self.work += distribution.work - before
        return guess

    def distribution(self, question: Formula | None = None) -> Distribution:
        """The best states within the limits, for this question or for any, with their weights."""
        fit = self._fit
        distribution = fit.best or self._improved(question) or self._first_guess()
        self.method = "count" if distribution.is_exact else "kernel"
        self.is_exact = distribution.is_exact and self.laws is not NO_LAWS
        self.is_rough = fit.is_rough
        return distribution

    def unclassified(self) -> Distribution:
        """The states over which similarity is measured, before the classifier has weighed them."""
        distribution = self.distribution()
        if isinstance(distribution, FirstGuess):
            return distribution.plain()
        return self._fit.sample.unclassified(self._backing()) if self._fit.sample else distribution

    def base(self, question: Formula) -> float:
        return self._accountant().base(question)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        return self.account(question, count=count).beliefs

    def account(self, question: Formula, guess: Guess | None = None, count: int = 5) -> Account:
        chance, first = (guess or self.guess(question)).chance, self._fit.first_guess
        by_regression = first is not None and abs(first.chance(question) - chance) < 1e-9
        return self._accountant().account(question, chance, count, by_regression)

    def _begin_episode(self, experience: Experience) -> None:
        self._experience, self._is_laid_out, self._fit = experience, False, _Fit()
        self._population = Population(self.laws, self._samples, self.seed)
        vars(self).pop("_at_hand", None)

    @cached_property
    def _at_hand(self) -> StatesAtHand:
        rng = stream(self.seed, "states at hand")
        return StatesAtHand(self.laws, self._experience, self._samples, rng)

    def _accountant(self) -> Accountant:
        """It leaves the guesses and their work as they are."""
        fit = self._fit
        if fit.accountant is None:
            first = fit.first_guess if fit.parts.keys() == fit.beliefs.keys() else None
            fit.accountant = Accountant(first or FirstGuess(self._at_hand, fit.beliefs))
        return fit.accountant

    def _firm_answer(self, question: Formula) -> Guess | None:
        """The answer if the question, or else its negation, is a belief of full weight."""
        true, false = (self._fit.beliefs.get(one) == 1 for one in (question, negate(question)))
        return None if true == false else Guess(true, 1.0)

    def _first_guess(self) -> FirstGuess:
        fit = self._fit
        if fit.first_guess is None:
            fit.first_guess = FirstGuess(self._at_hand, fit.parts)
            self.work += fit.first_guess.work + (0 if self._is_laid_out else self._at_hand.work)
            self._is_laid_out = True
        return fit.first_guess

    def _improved(self, question: Formula | None) -> Distribution | None:
        """A better distribution than the first guess, if the effort that is left allows one."""
        fit, (effort, deadline) = self._fit, self._limits
        if fit.is_aimed is False and len(self._experience):
            return None
        if self.effort is not None:
            left = max(self.effort - fit.effort_spent, 0)
            effort = left if effort is None else min(effort, left)
        limits = Limits(effort, deadline)
        distribution = self._counted(question, limits) or self._moved(limits)
        fit.effort_spent += limits.spent
        self.work += limits.spent
        return distribution

    def _counted(self, question: Formula | None, limits: Limits) -> Distribution | None:
        """A count takes all lawful states as alike, so experience rules it out."""
        fit = self._fit
        if len(self._experience) or (fit.counts is None and limits.exhausted()):
            return None
        if self.laws.rates and question is not None and not fit.rated.keys() >= {*question.atoms}:
            fit.rated |= dict.fromkeys(question.atoms)
            fit.constraints = fit.counts = None
        fit.counts = fit.counts or Counts(self.laws, self._constraints())
        return fit.counts.exact_for(question, limits)

    def _constraints(self) -> Constraints:
        fit = self._fit
        if fit.constraints is None:
            fit.constraints = {
                part: inf if weight == 1 else penalty_of(weight, self._prior(part))
                for part, weight in fit.parts.items()
            }
            if self.laws.rates:
                fit.rated |= dict.fromkeys(atoms_of([*fit.parts, *self.laws.atoms]))
                fit.constraints = with_rates(fit.constraints, fit.rated, self.laws)
        return fit.constraints

    def _prior(self, belief: Formula) -> float:
        if belief not in self._priors:
            self._priors[belief] = prior_chance(belief, self.laws)
            self.work += work.PRIOR + belief.size * work.CONNECTIVE
        return self._priors[belief]

    def _backing(self) -> Backing:
        """What steadies a sample of a few states: the first guess if it was made, or the prior."""
        first = self._fit.first_guess
        if first is None:
            return Backing(partial(prior_chance, laws=self.laws), 0.5)
        return Backing(first.chance, STATES_A_FIRST_GUESS_IS_WORTH)

    def _moved(self, limits: Limits) -> Distribution | None:
        """Move the states. Where no prior guides them and they get stuck, a SAT solver helps."""
        fit, population = self._fit, self._population
        if not self._aim(limits) or not (sample := population.advance(limits)):
            return None
        if self.laws.prior is None and not fit.is_rough and self._is_stuck(sample):
            if not len(self._experience):
                fit.best = counted_by_solver(self.laws, self._constraints(), limits)
            if fit.best:
                return fit.best
            if population.restart_from_solver(limits):
                fit.is_rough = True
                return self._moved(limits)
        fit.is_rough |= not sample.meets_beliefs()
        fit.sample, fit.best = sample, sample.classified(self._backing())
        self.work += sample.work
        return fit.best

    def _aim(self, limits: Limits) -> bool:
        """Turn the population to these beliefs, if it has started or is worth starting.

        That is no effort, since states that were moved before are at hand too.
        """
        fit, population = self._fit, self._population
        if fit.is_aimed is None and (population.is_started or not limits.exhausted()):
            leans = bool(len(self._experience))
            if not self._gains_by_moves():
                fit.is_aimed = False
            elif population.is_started or population.size_for(fit.parts, limits.left, leans):
                given = self._constraints(), self._prior, self._leanings()
                self.work += population.aim(*given, limits.left)
                fit.is_aimed = True
            elif self._limits[0] is None:
                fit.is_aimed = False
        return bool(fit.is_aimed)

    def _gains_by_moves(self) -> bool:
        """Whether logic has anything to add to the states at hand."""
        parts, laws, experience = self._fit.parts, self.laws, self._experience
        if laws.prior:
            return bool(parts)
        if len(experience):
            return not (all(map(as_literal, parts)) and experience.keeps(laws))
        return bool(parts or laws.shared(law_clauses))

    def _leanings(self) -> Leanings:
        if not len(self._experience):
            return NO_LEANINGS
        first = self._first_guess()
        self.work += len(first.at_hand.remembered_atoms) * work.LEANING
        return leanings_of(first)

    def _is_stuck(self, sample: Sample) -> bool:
        # Repeats are no bad sign where experience or rates rightly favour a few states.
        is_even = not len(self._experience) and not self.laws.rates
        return not sample.meets_beliefs() or (is_even and sample.is_narrow())
