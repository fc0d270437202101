"""Takes questions from a run, and puts them to every reasoner and guesser alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from hashlib import blake2b
from time import perf_counter
from typing import Any, NamedTuple

from ...agents.strategies.answerer import choose
from ...agents.strategies.answers import Source
from ...reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ...reasoning.guessers.factory import make_guesser
from ...reasoning.logic.formula import Atom, Formula
from ...reasoning.logic.laws import Laws
from ...reasoning.randomness import derive_seed, stream
from ..loading.kinds import importing_from
from ..loading.schema import Scenario
from ..log.metrics import Report, Scored
from ..running.model import HunchModel, Observer, name_of
from .methods import Methods
from .trial import run_to_end

ASKERS = ("plans", "probes")
BUDGETS = (1, 10, 100, 1_000, 10_000)
COMPLETE = ("sat", None)
"""The method and budget that tell entailed questions from undetermined ones."""
MOMENTS = 8
MOST_QUESTIONS = 50


class Moment(NamedTuple):
    """One agent's beliefs in one step, and the questions then asked, each with its truth."""

    step: int
    beliefs: list[Formula]
    weights: list[float]
    truths: dict[Formula, bool]
    experience: Experience = NO_EXPERIENCE
    changes: Sequence[Mapping[Atom, bool]] = ()
    """What the agent's own actions have changed in this episode."""


_BLANK = Moment(0, [], [], {}, NO_EXPERIENCE, [])


class Answers(NamedTuple):
    """One method's answers at one moment.

    Attributes:
        answers: True, False or None for each question.
        confidences: That each is right.
        hows: A reasoner's outcome, or a guesser's method, for each.
        seconds: The time that each took.
        setup: The time that it took to load or fit the beliefs.
    """

    answers: list[bool | None]
    confidences: list[float | None]
    hows: list[str | None]
    seconds: list[float]
    setup: float


class Collector(Observer):
    """Keeps a uniform sample of a run's moments for each asker, by reservoir sampling."""

    def __init__(self, seed: int) -> None:
        self.moments: dict[str, list[Moment]] = {asker: [] for asker in ASKERS}
        self._seen: Counter[str] = Counter()
        self._rng = stream(seed, "quiz")

    def decided(self, model: HunchModel) -> None:
        """Add this step's questions to the sample."""
        for report in model.reports:
            self._offer("plans", report, report.questions)
            self._offer("probes", report, report.probes)

    def _offer(self, asker: str, report: Report, asked: list[Scored]) -> None:
        # A stored belief is looked up, and never reaches a reasoner or a guesser.
        truths = {
            answer.formula: truth for answer, truth, _ in asked if answer.source != Source.BELIEF
        }
        if not truths:
            return
        self._seen[asker] += 1
        kept, seen = self.moments[asker], self._seen[asker]
        place = seen - 1 if seen <= MOMENTS else int(self._rng.integers(seen))
        if place < MOMENTS:
            beliefs, questions = report.agent.beliefs, list(truths)
            drawn = sorted(self._rng.permutation(len(questions))[:MOST_QUESTIONS])
            truths = {questions[index]: truths[questions[index]] for index in drawn}
            weights = list(map(beliefs.weight, beliefs))
            history = report.agent.mental_state.history
            past = history.experience, list(history.changes)
            moment = Moment(report.journal.step, beliefs.formulas(), weights, truths, *past)
            kept[place : place + 1] = [moment]


def quiz(scenario: Scenario, methods: Methods | None = None) -> dict[str, Any]:
    """Every method's answers at a few moments of one run."""
    collector, methods = Collector(scenario.seed), methods or Methods.of([scenario])
    laws, records = run_to_end(scenario, collector).world.rules.laws, []
    with importing_from(scenario.code_folder):
        for asker, moments in collector.moments.items():
            moments.sort(key=lambda moment: moment.step)
            sheets = dict(_sheets(scenario, methods, laws, moments)) if moments else {}
            for index, moment in enumerate(moments):
                answers = {method: found[index] for method, found in sheets.items()}
                own = answers[name_of(scenario.agent.reasoner), scenario.agent.budget]
                records.append(
                    _moment_record(asker, moment, answers)
                    | {"ids": _ids(moment, scenario, laws), "outcomes": own.hows}
                    | {"guessed_by": answers[next(iter(methods.guessers)), None].hows}
                )
    return {"moments": records}


Method = tuple[str, int | None]


def _sheets(
    scenario: Scenario, methods: Methods, laws: Laws, moments: list[Moment]
) -> Iterator[tuple[Method, list[Answers]]]:
    own, seed = scenario.agent, derive_seed(scenario.seed, "guesser")
    guesses = {}
    for name, kind in methods.guessers.items():
        build = partial(make_guesser, choose("guesser", kind), laws, seed, own.samples)
        # One untimed guess comes first, so that imports do not count as answering time.
        _guess(build(), [moments[0]._replace(truths=dict([*moments[0].truths.items()][:1]))])
        guesses[name] = _guess(build(), moments)
        yield (name, None), guesses[name]
    budgets = sorted({*BUDGETS, *(budget for budget in methods.budgets if budget is not None)})
    fallback, reasoner = methods.guesser_name(own.guesser), name_of(own.reasoner)
    for name, kind in methods.reasoners.items():
        unlimited = name == COMPLETE[0] or (name == reasoner and None in methods.budgets)
        proofs = {
            budget: _prove(choose("reasoner", kind)(laws), budget, moments)
            for budget in (*budgets, *[None] * unlimited)
        }
        yield from (((name, budget), found) for budget, found in proofs.items())
        for budget, found in proofs.items():
            if name == reasoner or budget is None:
                yield (
                    (f"{name}+{fallback}", budget),
                    list(map(_prove_then_guess, found, guesses[fallback])),
                )


def _ids(moment: Moment, scenario: Scenario, laws: Laws) -> list[int]:
    """For each question, a number that another shares only if it is asked from the same beliefs."""
    beliefs = sorted(zip(map(str, moment.beliefs), moment.weights, strict=True))
    known = repr((len(laws.atoms), scenario.agent.samples, len(moment.experience), beliefs))
    texts = (f"{known} {question} {truth}" for question, truth in moment.truths.items())
    return [int.from_bytes(blake2b(text.encode(), digest_size=6).digest()) for text in texts]


Reply = tuple[bool | None, float, str | None]


def _guess(guesser: Any, moments: list[Moment]) -> list[Answers]:
    def answer(question: Formula) -> Reply:
        value, confidence = guesser.guess(question)
        return value, confidence, getattr(guesser, "method", None)

    last = _BLANK

    def prepare(moment: Moment) -> None:
        nonlocal last
        followed = len(last.changes)
        if last.experience is not moment.experience or last.changes != moment.changes[:followed]:
            getattr(guesser, "remember", _ignore)(moment.experience)
            followed = 0
        for changes in moment.changes[followed:]:
            getattr(guesser, "follow", _ignore)(changes)
        guesser.fit(moment.beliefs, moment.weights)
        last = moment

    return _timed_answers(moments, prepare, answer)


def _ignore(news: object) -> None:
    """Stands in for a method that a guesser need not have."""


def _prove(reasoner: Any, budget: int | None, moments: list[Moment]) -> list[Answers]:
    def answer(question: Formula) -> Reply:
        verdict = reasoner.ask(question, budget)
        return verdict.answer, 1.0, verdict.outcome.value

    return _timed_answers(moments, lambda moment: reasoner.load(moment.beliefs), answer)


def _timed_answers(
    moments: list[Moment],
    prepare: Callable[[Moment], object],
    answer: Callable[[Formula], Reply],
) -> list[Answers]:
    # Work on the laws alone happens once in an agent's life, and is not timed.
    prepare(_BLANK)
    sheets = []
    for moment in moments:
        started = perf_counter()
        prepare(moment)
        sheets.append(sheet := Answers([], [], [], [], perf_counter() - started))
        for question in moment.truths:
            started = perf_counter()
            value, confidence, how = answer(question)
            sheet.seconds.append(perf_counter() - started)
            sheet.hows.append(how)
            sheet.answers.append(None if value is None else bool(value))
            sheet.confidences.append(None if value is None else round(float(confidence), 6))
    return sheets


def _prove_then_guess(proofs: Answers, guesses: Answers) -> Answers:
    """Prove, and guess where that gives no answer. The guesser is fitted only if it is needed."""
    both = Answers([], [], [], [], proofs.setup + guesses.setup * (None in proofs.answers))
    for index, proved in enumerate(proofs.answers):
        used = guesses if proved is None else proofs
        both.answers.append(used.answers[index])
        both.confidences.append(used.confidences[index])
        both.seconds.append(proofs.seconds[index] + guesses.seconds[index] * (proved is None))
    return both


def _moment_record(asker: str, moment: Moment, sheets: dict[Method, Answers]) -> dict[str, Any]:
    def microseconds(sheet: Answers) -> list[float]:
        return [round(1e6 * (one + sheet.setup / len(sheet.seconds)), 1) for one in sheet.seconds]

    return {
        "asker": asker,
        "beliefs": len(moment.beliefs),
        "truths": list(map(bool, moment.truths.values())),
        "entailed": [answer is not None for answer in sheets[COMPLETE].answers],
        "sheets": [
            [*method, sheet.answers, sheet.confidences, microseconds(sheet)]
            for method, sheet in sheets.items()
        ],
    }
