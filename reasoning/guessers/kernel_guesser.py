"""The guessers `world` and `uniform`: a classifier on similarity over a population of states."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..errors import InputError
from ..logic.formula import Atom, Formula, Iff, negate
from ..logic.laws import NO_LAWS, Laws
from ..randomness import stream
from .accounts import BeliefWeights
from .constraints import Constraints, constraints_of, prior_vote
from .counting import Census, counted_by_solver
from .experience import Experience
from .guesser import Guesser
from .guesses import Account, Evidence, Guess, Reminder, heaviest, weighted
from .population import Population
from .recall import NO_LEANINGS, Recall
from .sample import Sample
from .votes import Vote

MAX_STATES = 100_000
# How many beliefs a state may break on average. Accounts allow more, since they read a belief's
# weight off the states that break it.
SLACK, SLACK_FOR_ACCOUNTS = 2.0, 6.0
STATES_FOR_ACCOUNTS = 1024


class KernelGuesser(Guesser):
    """Counts the states that fit the beliefs if it can, and otherwise asks the classifier.

    Attributes:
        method: How the latest guess was made: "count" or "kernel".
        rough: The states are not a fair sample, so a confidence may be far off.
    """

    def __init__(self, laws: Laws = NO_LAWS, seed: int = 0, samples: int | None = None) -> None:
        if samples and samples > MAX_STATES:
            raise InputError(f"a guesser draws at most {MAX_STATES:,} states, not {samples:,}")
        self._laws, self._seed, self._samples = laws, seed, samples
        self._constraints: Constraints = {}
        self.method, self.is_rough = "count", False
        self._begin_episode(None)

    @property
    def is_exact(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Whether the latest guess counted the lawful states, so that no proof can better it."""
        return self.method == "count" and self._laws is not NO_LAWS

    def remember(self, experience: Experience) -> None:
        """Begin a new episode, with these earlier states to go by."""
        rng = stream(self._seed, "recall")
        self._begin_episode(Recall(experience, self._laws, rng) if len(experience) else None)

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        """Carry out one of the agent's own actions, which gave these atoms new values."""
        for atom, value in changes.items():
            # An atom that is changed back has its first value again, and no longer counts.
            if self._flipped.pop(atom, value) == value:
                self._flipped[atom] = value
        self._population.follow(changes)
        self._for_accounts.follow(changes)

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        """Replace the beliefs. The states move only once a question needs them."""
        laws, recall = self._laws, self._recall
        self._beliefs = weighted(beliefs, weights)
        self._constraints = constraints = constraints_of(self._beliefs, laws, self._constraints)
        self._leanings = recall.leanings(constraints, self._flipped) if recall else NO_LEANINGS
        self._census = None if recall else Census(laws, constraints)
        self._vote = self._census and self._census.whole
        self._sample: Sample | None = None
        self._weights = BeliefWeights(
            laws, self._beliefs, constraints, self._leanings, self._for_accounts, self._anew
        )
        self._is_fitted, self.is_rough, self._by_solver = True, False, False

    def guess(self, question: Formula) -> Guess:
        self._fit_once()
        exact = self._census and self._census.vote_on(question)
        guess = (exact or self.vote()).guess(question)
        self.method = "count" if exact or not self._sample else "kernel"
        return self._firm_answer(question) or guess

    def vote(self) -> Vote:
        """The states, with the weights that give each formula its chance."""
        self._fit_once()
        self._vote = self._vote or (self._census and self._census.on_diagram) or self._moved()
        return self._vote

    def plain_vote(self) -> Vote:
        """The states over which similarity is measured, before the classifier has weighed them."""
        vote = self.vote()
        return self._sample.vote() if self._sample else vote

    def base(self, question: Formula) -> float:
        """The question's chance before any belief, from the laws and experience."""
        if self._base is None and self._recall:
            self._base = self._anew({}, flipped={})
        return (self._base or self._laws.shared(prior_vote)).chance(question)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """A belief's weight is how much lower the question's chance would be without it."""
        self._fit_once()
        weights, prior = (
            self._weights.about(question, self._by_solver),
            self._laws.shared(prior_vote),
        )
        top = heaviest((Evidence(belief, 0, weights[belief]) for belief in weights), count)
        return [one._replace(similarity=prior.chance(Iff(one.belief, question))) for one in top]

    def account(self, question: Formula, guess: Guess | None = None, count: int = 5) -> Account:
        return super().account(question, guess, count)._replace(remembered=self.reminders())

    def reminders(self, count: int = 3) -> list[Reminder]:
        """The remembered states that have most say in the present guesses."""
        self._fit_once()
        return list(self._leanings.reminders[:count])

    def _begin_episode(self, recall: Recall | None) -> None:
        self._recall, self._is_fitted = recall, False
        self._flipped: dict[Atom, bool] = {}
        self._base: Vote | None = None
        self._population = Population(self._laws, self._samples, SLACK, self._seed)
        # Accounts have states of their own, so that asking for one changes no guess.
        self._for_accounts = Population(
            self._laws, STATES_FOR_ACCOUNTS, SLACK_FOR_ACCOUNTS, self._seed
        )

    def _anew(self, beliefs: Constraints, flipped: Mapping[Atom, bool] | None = None) -> Vote:
        """The vote of new states, under these beliefs and the experience. It changes no guess."""
        flipped = self._flipped if flipped is None else flipped
        leanings = self._recall.leanings(beliefs, flipped) if self._recall else NO_LEANINGS
        population = Population(self._laws, STATES_FOR_ACCOUNTS, SLACK, self._seed)
        return population.move_towards(beliefs, leanings).classified()

    def _fit_once(self) -> None:
        if not self._is_fitted:
            self.fit([])

    def _firm_answer(self, question: Formula) -> Guess | None:
        """The answer if the question, or else its negation, is a belief of full weight."""
        true, false = (self._beliefs.get(one) == 1 for one in (question, negate(question)))
        return None if true == false else Guess(true, 1.0)

    def _moved(self) -> Vote:
        """Move the states. Where no prior guides them and they get stuck, a SAT solver helps."""
        laws, constraints, population = self._laws, self._constraints, self._population
        sample = population.move_towards(constraints, self._leanings)
        if laws.prior is None and self._is_stuck(sample):
            if not self._recall and (vote := counted_by_solver(laws, constraints)):
                self._by_solver = True
                return vote
            if population.restart_from_solver(constraints):
                sample, self.is_rough = population.move_towards(constraints, self._leanings), True
        self.is_rough |= not sample.meets_beliefs()
        self._sample = sample
        return sample.classified()

    def _is_stuck(self, sample: Sample) -> bool:
        # Repeats are no bad sign with experience, which may rightly favour a few states.
        return not sample.meets_beliefs() or (not self._recall and sample.is_narrow())
