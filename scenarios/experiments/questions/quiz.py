"""Takes questions from a run, and puts them to every reasoner and guesser alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any, NamedTuple

from ....agents import Answer, Answerer
from ....agents.settings import AgentSettings
from ....agents.state import MentalState
from ....agents.strategies.answers import Source
from ....reasoning.logic.formula import Formula
from ....reasoning.names import importing_from, name_of
from ....reasoning.provers.verdicts import Outcome
from ....reasoning.randomness import stream
from ...log.metrics import Report
from ...log.observer import Observer
from ..trial import trial
from .methods import Methods

BUDGETS = (1, 10, 100, 1_000, 10_000)
COMPLETE = ("sat", None)
"""The method and budget that tell entailed questions from undetermined ones."""
COMPLETE_WORK = 1_000_000
"""The most work that it gets for one moment, since some clues would keep it busy for hours."""
MOMENTS = 8
MOST_QUESTIONS = 50

Method = tuple[str, int | None]


class Reply(NamedTuple):
    """One method's answer to one question. `how` is a reasoner's outcome or a guesser's method."""

    answer: bool | None
    confidence: float | None
    seconds: float
    how: str | None


def quiz(spec: Any, agent: AgentSettings, methods: Methods) -> dict[str, Any]:
    """Every method's answers at a few moments of one run, whose agents have these settings."""
    # A run repeats, so the first counts the moments and the second stops at those that are drawn.
    trial(spec, observers=[counter := _MomentCounter()])
    examiner = _Examiner(counter.seen, spec.seed, agent, methods)
    if counter.seen:
        with importing_from(spec.code_folder):
            trial(spec, observers=[examiner])
    return {"moments": sorted(examiner.records, key=lambda record: record["asker"])}


class _MomentCounter(Observer):
    """A moment is one agent in one step, with the questions of its plans or else the probes."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()

    def scored(self, report: Report) -> None:
        for asker, asked in (("plans", report.questions), ("probes", report.probes)):
            # A stored belief is looked up, and never reaches a reasoner or a guesser.
            open_ones = [one for one in asked if one.answer.source != Source.BELIEF]
            if truths := {one.answer.formula: one.truth for one in open_ones}:
                self.met(asker, report.state, truths)
                self.seen[asker] += 1

    def met(self, asker: str, state: MentalState, truths: dict[Formula, bool]) -> None:
        """Called at each moment, with its questions and their truth."""


class _Examiner(_MomentCounter):
    """Asks through answerers of its own over the agent's beliefs, so the run goes on unchanged."""

    def __init__(
        self, counts: Counter[str], seed: int, agent: AgentSettings, methods: Methods
    ) -> None:
        super().__init__()
        self.records: list[dict[str, Any]] = []
        self._own, self._methods, self._rng = agent, methods, stream(seed, "quiz")
        self._drawn = {one: self._rng.permutation(count)[:MOMENTS] for one, count in counts.items()}
        self._answerers: dict[tuple[Any, ...], Answerer] = {}

    def met(self, asker: str, state: MentalState, truths: dict[Formula, bool]) -> None:
        if self.seen[asker] not in self._drawn.get(asker, ()):
            return
        # The first question bears the time of loading the beliefs, so shuffle them.
        asked = list(truths)
        asked = [asked[place] for place in self._rng.permutation(len(asked))[:MOST_QUESTIONS]]
        sheets = dict(self._sheets(asker, state, asked))
        proofs = sheets[name_of(self._own.reasoner), self._own.budget]
        guesses = sheets[next(iter(self._methods.guessers)), None]
        self.records.append(
            {
                "asker": asker,
                "beliefs": len(state.beliefs),
                "ids": _ids(state, {question: truths[question] for question in asked}),
                "truths": [bool(truths[question]) for question in asked],
                "entailed": [reply.answer is not None for reply in sheets[COMPLETE]],
                "too_hard": [reply.how == Outcome.TIMEOUT for reply in sheets[COMPLETE]],
                "outcomes": [reply.how for reply in proofs],
                "guessed_by": [reply.how for reply in guesses],
                "sheets": [[*method, *_columns(sheet)] for method, sheet in sheets.items()],
            }
        )

    def _sheets(
        self, asker: str, state: MentalState, asked: list[Formula]
    ) -> Iterator[tuple[Method, list[Reply]]]:
        methods, guesses = self._methods, {}
        for name, kind in methods.guessers.items():
            answerer = self._answerer(asker, state, asked[0], guesser=kind)
            guesses[name] = [_guess(answerer, question) for question in asked]
            yield (name, None), guesses[name]
        budgets = sorted({*BUDGETS, *(budget for budget in methods.budgets if budget is not None)})
        fallback, reasoner = methods.guesser_name(self._own.guesser), name_of(self._own.reasoner)
        for name, kind in methods.reasoners.items():
            proofs = {}
            unlimited = name == COMPLETE[0] or (name == reasoner and None in methods.budgets)
            for budget in (*budgets, *[None] * unlimited):
                answerer = self._answerer(asker, state, asked[0], reasoner=kind, budget=budget)
                answerer.forget_lessons()
                if self._is_only_a_yardstick(name, budget):
                    proofs[budget] = list(_prove_within(COMPLETE_WORK, answerer, asked))
                else:
                    proofs[budget] = [_prove(answerer, one, budget) for one in asked]
                yield (name, budget), proofs[budget]
            for budget, sheet in proofs.items():
                if name == reasoner or budget is None:
                    yield (f"{name}+{fallback}", budget), _combined(sheet, guesses[fallback])

    def _is_only_a_yardstick(self, *method: Any) -> bool:
        """Whether it is the complete solver, and the agents do not reason without limit by it."""
        return method == COMPLETE != (name_of(self._own.reasoner), self._own.budget)

    def _answerer(self, asker: str, state: MentalState, first: Formula, **method: Any) -> Answerer:
        """The agent's answerer with another guesser or reasoner. It is kept for later moments."""
        key = asker, state.name, repr(method)
        if key not in self._answerers:
            settings = state.settings.model_copy(update={**method, "deadline": None})
            other = replace(state, settings=settings)
            # One untimed answer comes first, so that imports and work on the laws do not count.
            if "guesser" in method:
                _guess(other.new_answerer(), first)
            else:
                _prove(other.new_answerer(), first, settings.budget or BUDGETS[-1])
            self._answerers[key] = other.new_answerer()
        return self._answerers[key]


def _guess(answerer: Answerer, question: Formula) -> Reply:
    before = answerer.spent.seconds
    answer: Any = answerer.guess(Answer(question))
    seconds = answerer.spent.seconds - before
    return Reply(bool(answer.guess.answer), answer.guess.confidence, seconds, answer.method)


def _prove(answerer: Answerer, question: Formula, budget: int | None) -> Reply:
    before = answerer.spent.seconds
    answer: Any = answerer.prove(Answer(question), budget)
    seconds = answerer.spent.seconds - before
    return Reply(answer.value, answer.confidence, seconds, answer.outcome.value)


def _prove_within(work: int, answerer: Answerer, asked: list[Formula]) -> Iterator[Reply]:
    """The questions share the work. Those that come after it is spent still get a little."""
    last = answerer.spent.work + work
    for question in asked:
        yield _prove(answerer, question, max(last - answerer.spent.work, BUDGETS[-1]))


def _combined(proofs: list[Reply], guesses: list[Reply]) -> list[Reply]:
    """Prove, and guess where that gives no answer. The first such guess bears the fit."""
    times = (guess.seconds for guess in guesses)
    return [
        guess._replace(seconds=proof.seconds + next(times)) if proof.answer is None else proof
        for proof, guess in zip(proofs, guesses, strict=True)
    ]


def _columns(sheet: Sequence[Reply]) -> list[list[Any]]:
    """The answers, the confidences and the microseconds."""
    return [
        [reply.answer for reply in sheet],
        [reply.confidence and round(float(reply.confidence), 6) for reply in sheet],
        [round(1e6 * reply.seconds, 1) for reply in sheet],
    ]


def _ids(state: MentalState, truths: dict[Formula, bool]) -> list[int]:
    """For each question, a number that another shares only if it is asked from the same beliefs."""
    beliefs = sorted((str(one.formula), state.beliefs.weight(one)) for one in state.beliefs)
    sizes = len(state.rules.laws.atoms), len(state.history.experience)
    known = repr((sizes, state.settings.samples, state.settings.effort, beliefs))
    texts = (f"{known} {question} {truth}" for question, truth in truths.items())
    return [int.from_bytes(blake2b(text.encode(), digest_size=6).digest()) for text in texts]
