"""Takes one question from stored belief, to proof, to guess."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ...reasoning.errors import InputError
from ...reasoning.guessers.factory import GUESSERS, make_guesser
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.logic.formula import Formula
from ...reasoning.logic.laws import NO_LAWS, Laws
from ...reasoning.names import resolve, with_defaults
from ...reasoning.reasoners import REASONERS
from ...worlds.settings import Costs
from ..beliefs.base import Beliefs
from ..beliefs.confidence import prior_chances
from ..history import History
from ..settings import AnswerSettings
from .adaptive import Adaptive
from .answers import Answer, Question, Source
from .inference import Inference
from .strategy import GuessOnly, Hybrid, Reason, Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    "reason": Reason,
    "guess": GuessOnly,
    "hybrid": Hybrid,
    "adaptive": Adaptive,
}

_BELIEF = Source.BELIEF

# For each part: the built-in choices, and the methods of which any other choice needs one.
_PARTS: dict[str, tuple[Mapping[str, Any], tuple[str, ...]]] = {
    "strategy": (STRATEGIES, ("answer",)),
    "reasoner": (REASONERS, ("ask",)),
    "guesser": ({name: name for name in GUESSERS}, ("guess", "predict")),
}


def choose(part: str, choice: Any) -> Any:
    """The strategy, reasoner or guesser (the `part`) that a setting names, or an `InputError`."""
    built_in, methods = _PARTS[part]
    found = resolve(part, choice, built_in)
    if found not in built_in.values() and not any(hasattr(found, name) for name in methods):
        raise InputError(f"{choice!r} is not a {part}: it has no method {' or '.join(methods)}")
    return found


def new_guesser(settings: AnswerSettings, laws: Laws, seed: int) -> Guesser:
    """The guesser that the settings name. An effort that is still "auto" is no limit."""
    effort = None if settings.effort == "auto" else settings.effort
    return make_guesser(choose("guesser", settings.guesser), laws, seed, settings.samples, effort)


class Answerer(Inference):
    """Answers questions from a belief base, with the proofs and guesses that its strategy asks for.

    Args:
        beliefs: The belief base. Later changes to it are followed.
        laws: What holds in every state.
        settings: The strategy, reasoner, guesser and their limits.
        costs: The prices that the strategy may weigh.
        seed: Seeds the guesser.
        history: Experience and own actions, for the guesser. Later changes to it are followed.

    Attributes:
        strategy: Decides when to prove and when to guess.

    Example:
        >>> from mesa_hunch.reasoning import parse
        >>> answer = Answerer(Beliefs([parse("p"), parse("p -> q")])).answer(parse("q"))
        >>> answer.value, answer.source.value
        (True, 'proof')
    """

    def __init__(
        self,
        beliefs: Beliefs,
        laws: Laws = NO_LAWS,
        settings: AnswerSettings | None = None,
        costs: Costs | None = None,
        seed: int = 0,
        history: History | None = None,
    ) -> None:
        settings = settings or AnswerSettings()
        strategy = with_defaults(choose("strategy", settings.strategy), Strategy)
        self.strategy: Strategy = strategy(costs or Costs())
        reasoner = choose("reasoner", settings.reasoner)(laws)
        guesser = new_guesser(settings, laws, seed)
        prior = laws.shared(prior_chances)
        super().__init__(beliefs, reasoner, guesser, settings, history or History(), prior)

    def expect(self, candidates: Iterable[Formula]) -> None:
        """Hear which formulas are about to be asked together. Only a subclass needs to know."""

    def answer(self, question: Question | Formula) -> Answer:
        """Answer a question, or a bare formula, from a stored belief or else by the strategy."""
        if isinstance(question, Formula):
            question = Question(question)
        beliefs, formula = self.beliefs, question.formula
        held = beliefs.about(formula)
        if held is not None and held.trust == 1 and held.step >= beliefs.now:
            return Answer(formula, held.formula is formula, _BELIEF, 1.0)
        if (value := beliefs.value(formula)) is None:
            answer = self.strategy.answer(question, self)
        else:
            answer = Answer(formula, value, _BELIEF, 1.0)
            if held is None:  # It is about a closed atom.
                return answer
            self._rest_on(answer, [held.formula])
        if answer.is_open or answer.freshness == 1:
            return answer
        return self.strategy.doubt(answer, question, self)
