"""The base class of every guesser."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..logic.formula import Atom, Formula
from ..logic.laws import NO_LAWS, Laws
from .experience import Experience
from .guesses import Account, Evidence, Guess


class Guesser:
    """Guesses from laws and beliefs. Write `fit` and `guess`; the rest has defaults.

    A class of your own need not inherit from this one. It is given the same defaults.

    Args:
        laws: What holds in every state.
        seed: Seeds whatever it draws.

    Attributes:
        work: Its computation so far, in resolution steps. Add to it, and `think` prices it and
            `pace` times it. A guess counts for at least 1.
        effort: The most work to spend on bettering its first answers after each `fit`, or None.
        method: A word for how the latest guess was made.
        is_exact: No proof from the laws and beliefs could better the latest guess.
        is_rough: The latest guess's confidence may be far off.

    Example:
        >>> class Optimist(Guesser):
        ...     def guess(self, question):
        ...         self.work += 3
        ...         return Guess(True, 0.6)
        >>> Optimist().account(Atom("p")).base
        0.5
    """

    work: float = 0
    effort: int | None = None
    method: str | None = None
    is_exact: bool = False
    is_rough: bool = False

    def __init__(self, laws: Laws = NO_LAWS, seed: int = 0) -> None:
        self.laws, self.seed = laws, seed

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        """Replace the beliefs.

        Args:
            beliefs: All that is believed, besides the laws.
            weights: For each, the chance that it is sound: above 0, and at most 1.
        """

    def guess(self, question: Formula) -> Guess:
        """The likelier answer to the question, and the chance that it is right."""
        raise NotImplementedError(f"{type(self).__name__} needs a method guess(question)")

    def guess_all(self, questions: Sequence[Formula]) -> list[Guess]:
        """A guess for each question. Override it where many at once are quicker."""
        return [self.guess(question) for question in questions]

    def limit(self, effort: int | None, deadline: float | None) -> None:
        """Hear further limits on each guess that follows. None is no limit.

        Args:
            effort: The most work to spend on bettering a first answer.
            deadline: The most seconds to spend on that.
        """

    def work_spared_by_effort(self, beliefs: int) -> float:
        """What effort now would spare each later fit to so many beliefs. `adaptive` weighs it."""
        return 0

    def remember(self, experience: Experience) -> None:
        """Begin an episode, with these earlier states to go by."""

    @property
    def uses_experience(self) -> bool:
        """Whether it has a `remember` of its own."""
        return type(self).remember is not Guesser.remember

    def follow(self, changes: Mapping[Atom, bool]) -> None:
        """Hear that one of the agent's own actions gave these atoms new values."""

    def base(self, question: Formula) -> float:
        """The question's chance before any belief."""
        return 0.5

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        """The `count` beliefs that weighed most in the guess, heaviest first."""
        return []

    def account(self, question: Formula, guess: Guess | None = None, count: int = 5) -> Account:
        """Why a guess came out as it did. By default, from `base` and `evidence`.

        Args:
            question: What was asked.
            guess: The guess that was given. By default, it is made again.
            count: The most beliefs to name.

        Returns:
            An account that adds up to the guess's chance. Asking for it changes no later guess.
        """
        chance = Guess(*(guess or self.guess(question))).chance
        return Account.of(chance, self.base(question), self.evidence(question, count))
