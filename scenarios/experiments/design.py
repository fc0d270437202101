"""What an experiment compares: its subject, its measure, its strategies, seeds and cells."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ...agents.strategies.answerer import STRATEGIES
from ...reasoning.errors import InputError, whole_number
from ...reasoning.files.text_files import noting_reads
from ...reasoning.guessers.factory import GUESSERS
from ...reasoning.names import name_of
from ...worlds.settings import NONE
from ..loading.files import DEFAULT_SCENARIO
from .baselines import BASELINES, NO_PAST, REASON
from .bootstrap import FEWEST_SEEDS
from .measures import COUNTS, LABELS, directed
from .questions.methods import Methods
from .subjects import Preview, Subject, load_subject
from .trial import FIGURES
from .user_code import UserCode

DEFAULT_SEEDS = 100
DEFAULT_QUIZZES = 60
"""Shared among the cells, so that a sweep stays affordable."""
MOST_CELLS = 10_000
MOST_RUNS = 10_000_000
_LAST_SEED = 2**63 - 1
_PANEL_KEYS = ("world.", "model.", "agent.experience", "agent.samples", "agent.effort")
_TAKEN = {"seed": "the seeds and the first seed", "agent.strategy": "the strategies"}


class Job(NamedTuple):
    """One piece of work: a "run" on the task, a "quiz" on its questions, or a baseline's run."""

    kind: str
    cell: int
    strategy: str
    seed: int


@dataclass(frozen=True)
class Cell:
    """One value of each swept key, and the subject that each strategy meets there."""

    values: dict[str, Any]
    subjects: dict[str, Subject]
    preview: Preview


class Experiment:
    """A comparison whose every cell has been validated. The arguments are those of `compare`."""

    def __init__(
        self,
        scenario: Any = DEFAULT_SCENARIO,
        strategies: Iterable[Any] | None = None,
        seeds: int = DEFAULT_SEEDS,
        first_seed: int = 0,
        question_seeds: int | None = None,
        vary: Mapping[str, Iterable[Any]] | None = None,
        settings: Mapping[str, Any] | None = None,
        guessers: Iterable[Any] | None = None,
        metric: Any = None,
        minimise: bool = False,
    ) -> None:
        self.subject = load_subject(scenario)
        self.name = self.subject.spec.name
        self.metric, self.minimise = metric, minimise
        metrics = directed(metric, minimise)
        self.metrics = [one for one, _ in metrics if one is not None]
        self.measures = [one for pair in metrics if (one := self.subject.measure(*pair))]
        self.measure = next(iter(self.measures), None)
        """The first decides the conclusion. None leaves the choice to the runs."""
        if self.measures:
            _refuse_repeats("metric", [one.column for one in self.measures])
        self.strategies = _named(STRATEGIES if strategies is None else strategies)
        count = whole_number("seeds", seeds, 1, MOST_RUNS)
        first = whole_number("first_seed", first_seed, 0, _LAST_SEED + 1 - count)
        self.seeds = range(first, first + count)
        self.settings = {key: _native(value) for key, value in (settings or {}).items()}
        self.vary = {key: _swept(key, values) for key, values in (vary or {}).items()}
        self._check_keys()
        self._check_size()
        self.keys = {self._heading(key): self.subject.full_key(key) for key in self.vary}
        """Each swept key's column heading, and its name with its table."""
        with noting_reads() as read:
            self.cells = [self._cell(values) for values in product(*self.vary.values())]
        self.data_files = read
        """Those that making the cells read. A run may read more."""
        self.guessers = None if guessers is None else _listed("guessers", guessers)
        for guesser in self.guessers or ():
            self._check_guesser(guesser)
        agents = [cell.preview.agent for cell in self.cells]
        self.methods = Methods.of(agents, self.guessers or GUESSERS)
        if question_seeds is None:
            question_seeds = max(DEFAULT_QUIZZES // len(self.cells), FEWEST_SEEDS)
        self.question_seeds = self.seeds[: whole_number("question_seeds", question_seeds, 0)]
        if self.guessers and not self.question_seeds:
            raise InputError("guessers: they are compared on the questions, which are turned off")

    @property
    def panel_keys(self) -> list[str]:
        """The headings of the swept keys that make for other questions, or other guesses."""
        return [heading for heading, key in self.keys.items() if key.startswith(_PANEL_KEYS)]

    @cached_property
    def code(self) -> UserCode:
        """The user's own code that the runs depend on."""
        specs = [subject.spec for cell in self.cells for subject in cell.subjects.values()]
        named = [one for spec in specs for one in spec.named_code()]
        return UserCode(
            [*(self.guessers or ()), *(self.metrics or [None]), *named], specs[0].code_folder
        )

    @cached_property
    def baseline_strategy(self) -> str | None:
        """The one that is also run with the baselines: `hybrid`, or else the first that guesses."""
        guessing = [name for name in self.strategies if name != REASON]
        if not guessing or not any(cell.preview.has_goals for cell in self.cells):
            return None
        return "hybrid" if "hybrid" in guessing else guessing[0]

    def runs(self) -> Iterator[Job]:
        """A job for each cell, seed and strategy."""
        for cell, seed, name in product(range(len(self.cells)), self.seeds, self.strategies):
            yield Job("run", cell, name, seed)

    def quizzes(self) -> Iterator[Job]:
        """A job for each cell and question seed. The strategies take turns to drive the run."""
        names = list(self.strategies)
        for cell, (turn, seed) in product(range(len(self.cells)), enumerate(self.question_seeds)):
            yield Job("quiz", cell, names[turn % len(names)], seed)

    def baseline_runs(self, learned: bool = False) -> Iterator[Job]:
        """A job for each cell, seed and baseline that tells something new here.

        Only a model's runs show whether its agents, though they began with nothing, have `learned`.
        """
        if self.baseline_strategy is None:
            return
        needless = {
            REASON: REASON in self.strategies,
            NO_PAST: not (learned or any(cell.preview.has_past for cell in self.cells)),
        }
        baselines = [name for name in BASELINES if not needless.get(name)]
        for cell, seed, baseline in product(range(len(self.cells)), self.seeds, baselines):
            yield Job(baseline, cell, self.baseline_strategy, seed)

    def spec_of(self, job: Job) -> Any:
        """The `Scenario` or `ModelSpec` that a job runs."""
        subject = self.cells[job.cell].subjects[job.strategy]
        if job.kind in BASELINES:
            subject = subject.changed(BASELINES[job.kind].settings)
            # Probes take time, and change no cost.
            subject = subject.without_probes() if self.metric is None else subject
        return subject.seeded(job.seed)

    def _check_keys(self) -> None:
        seen = set()
        for given in (*self.settings, *self.vary):
            key = self.subject.full_key(given)
            if key in _TAKEN:
                raise InputError(f"{given}: a comparison sets this itself: choose {_TAKEN[key]}")
            if key in seen and given in self.vary:
                raise InputError(f"{given}: a key that is varied cannot be set or varied again")
            seen.add(key)

    def _check_size(self) -> None:
        cells = prod(map(len, self.vary.values()))
        runs = cells * len(self.strategies) * len(self.seeds)
        if cells > MOST_CELLS or runs > MOST_RUNS:
            raise InputError(
                f"this is {cells:,} cells and {runs:,} runs, and the most is {MOST_CELLS:,} and "
                f"{MOST_RUNS:,}: split the experiment"
            )

    def _cell(self, values: tuple[Any, ...]) -> Cell:
        varied = dict(zip(self.vary, values, strict=True))
        changes = {"seed": self.seeds[0], **self.settings, **varied}
        subjects = {
            name: self.subject.changed({"strategy": strategy, **changes})
            for name, strategy in self.strategies.items()
        }
        labels = dict(zip(self.keys, map(label_of, values), strict=True))
        return Cell(labels, subjects, next(iter(subjects.values())).preview())

    def _check_guesser(self, guesser: Any) -> None:
        try:
            self.subject.changed({"agent.guesser": guesser})
        except InputError as error:
            cause = error.cause.removeprefix("agent.").removeprefix("guesser: ")
            raise InputError(f"guessers: {cause}", error.file, error.line) from error.__cause__

    def _heading(self, key: str) -> str:
        """The key as it was given, unless a result already goes by that name."""
        if key not in (*FIGURES, *LABELS, *COUNTS, *(one.column for one in self.measures)):
            return key
        return "step_limit" if key == "steps" else self.subject.full_key(key)


def _named(strategies: Any) -> dict[str, Any]:
    chosen = _listed("strategies", strategies)
    _refuse_repeats("strategies", names := list(map(name_of, chosen)))
    return dict(zip(names, chosen, strict=True))


def _swept(key: str, values: Any) -> list[Any]:
    chosen = list(map(_native, _listed(key, values)))
    _refuse_repeats(key, list(map(label_of, chosen)))
    return chosen


def _listed(name: str, values: Any) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable) or not (found := list(values)):
        raise InputError(f"{name}: expected a list of one or more values; got {values!r:.60}")
    return found


def _refuse_repeats(name: str, labels: list[Any]) -> None:
    if len(set(labels)) < len(labels):
        twice = next(label for label in labels if labels.count(label) > 1)
        raise InputError(f"{name}: {twice!r:.60} is given twice")


def _native(value: Any) -> Any:
    return value.tolist() if hasattr(value, "dtype") else value


def label_of(value: Any) -> Any:
    """A swept value as one cell of a table."""
    if value is None:
        return NONE
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, list | dict):
        return json.dumps(value, default=str, ensure_ascii=False)
    return name_of(value) if isinstance(value, type) else repr(value)
