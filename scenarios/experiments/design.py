"""What an experiment compares: its strategies, its seeds, and the cells of its sweep."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from numbers import Integral
from typing import Any, NamedTuple

from ...agents.strategies.answerer import STRATEGIES
from ...reasoning.errors import InputError
from ...reasoning.guessers.factory import GUESSERS
from ...worlds.settings import NONE
from ..loading.files import DEFAULT_SCENARIO, ScenarioSource, load_scenario
from ..loading.overrides import full_key
from ..loading.schema import Scenario
from ..loading.setup import Setup
from ..running.model import name_of
from .baselines import baselines_for
from .bootstrap import FEWEST_SEEDS
from .methods import Methods
from .trial import MEASURES, TIMES
from .user_code import UserCode

DEFAULT_SEEDS = 100
DEFAULT_QUIZZES = 60
"""Shared among the cells, so that a sweep stays affordable."""
MOST_CELLS = 10_000
MOST_RUNS = 10_000_000
_LAST_SEED = 2**63 - 1
_PANEL_KEYS = ("world.", "agent.experience", "agent.samples")
_TAKEN = {"seed": "the seeds and the first seed", "agent.strategy": "the strategies"}


class Job(NamedTuple):
    """One piece of work: a "run" on the task, a "quiz" on its questions, or a baseline's run."""

    kind: str
    cell: int
    strategy: str
    seed: int


@dataclass(frozen=True)
class Cell:
    """One value of each swept key, and the scenario that each strategy meets there."""

    values: dict[str, Any]
    scenarios: dict[str, Scenario]


class Experiment:
    """A comparison whose every cell has been validated. The arguments are those of `compare`."""

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        strategies: Iterable[Any] | None = None,
        seeds: int = DEFAULT_SEEDS,
        first_seed: int = 0,
        question_seeds: int | None = None,
        vary: Mapping[str, Iterable[Any]] | None = None,
        settings: Mapping[str, Any] | None = None,
        guessers: Iterable[Any] | None = None,
    ) -> None:
        self.scenario = load_scenario(scenario)
        self._read_design(strategies, seeds, first_seed, vary, settings)
        self.guessers = None if guessers is None else _listed("guessers", guessers)
        self._with_guessers = list(map(self._with_guesser, self.guessers or ()))
        firsts = [next(iter(cell.scenarios.values())) for cell in self.cells]
        self.methods = Methods.of(firsts, self.guessers or GUESSERS)
        if question_seeds is None:
            question_seeds = max(DEFAULT_QUIZZES // len(self.cells), FEWEST_SEEDS)
        self.question_seeds = self.seeds[: whole_number("question_seeds", question_seeds, 0)]
        if self.guessers and not self.question_seeds:
            raise InputError("guessers: they are compared on the questions, which are turned off")

    def _read_design(
        self,
        strategies: Iterable[Any] | None,
        seeds: int,
        first_seed: int,
        vary: Mapping[str, Iterable[Any]] | None,
        settings: Mapping[str, Any] | None,
    ) -> None:
        self.strategies = _named(STRATEGIES if strategies is None else strategies)
        count = whole_number("seeds", seeds, 1, MOST_RUNS)
        first = whole_number("first_seed", first_seed, 0, _LAST_SEED + 1 - count)
        self.seeds = range(first, first + count)
        self.settings = {key: _native(value) for key, value in (settings or {}).items()}
        self.vary = {key: _swept(key, values) for key, values in (vary or {}).items()}
        self._check_keys()
        self._check_size()
        self.cells = [self._cell(values) for values in product(*self.vary.values())]

    @property
    def name(self) -> str:
        """The name of what is run."""
        return self.scenario.name

    @property
    def keys(self) -> list[str]:
        """The column headings of the swept keys."""
        return list(self.cells[0].values)

    @property
    def panel_keys(self) -> list[str]:
        """The headings of the swept keys that make for other questions, or other guesses."""
        data = self.scenario.model_dump()
        keys = zip(self.keys, (full_key(given, data) for given in self.vary), strict=True)
        return [heading for heading, key in keys if key.startswith(_PANEL_KEYS)]

    @property
    def size(self) -> int:
        """How many runs and quizzes there are."""
        return len(self.cells) * (len(self.seeds) * len(self.strategies) + len(self.question_seeds))

    @cached_property
    def code(self) -> UserCode:
        """The user's own code that the runs depend on."""
        run = (one for cell in self.cells for one in cell.scenarios.values())
        return UserCode([*self._with_guessers, *run])

    def runs(self) -> Iterator[Job]:
        """A job for each cell, seed and strategy."""
        for cell, seed, name in product(range(len(self.cells)), self.seeds, self.strategies):
            yield Job("run", cell, name, seed)

    def quizzes(self) -> Iterator[Job]:
        """A job for each cell and question seed. The strategies take turns to drive the run."""
        names = list(self.strategies)
        for cell, (turn, seed) in product(range(len(self.cells)), enumerate(self.question_seeds)):
            yield Job("quiz", cell, names[turn % len(names)], seed)

    def baseline_runs(self) -> Iterator[Job]:
        """A job for each cell, seed and baseline, with `hybrid` or else the first that guesses."""
        guessing = [name for name in self.strategies if name != "reason"]
        for name in ["hybrid"] if "hybrid" in guessing else guessing[:1]:
            scenarios = [cell.scenarios[name] for cell in self.cells]
            if any(Setup(scenario).has_goals for scenario in scenarios):
                cells, baselines = range(len(self.cells)), baselines_for(scenarios)
                for cell, seed, baseline in product(cells, self.seeds, baselines):
                    yield Job(baseline, cell, name, seed)

    def scenario_of(self, job: Job) -> Scenario:
        """The scenario that a job runs, with its seed."""
        return self.cells[job.cell].scenarios[job.strategy].model_copy(update={"seed": job.seed})

    def subject(self) -> dict[str, Any]:
        """The keys of an experiment file that say what is run."""
        left_out = {"versions"} if self.code.digests else {"versions", "code_folder"}
        return {"scenario": self.scenario.model_dump(exclude=left_out)}

    def _full_key(self, key: str) -> str:
        return full_key(key, self.scenario.model_dump())

    def _check_keys(self) -> None:
        seen = set()
        for given in (*self.settings, *self.vary):
            key = self._full_key(given)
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
        scenarios = {
            name: load_scenario(self.scenario, {"agent.strategy": strategy, **changes})
            for name, strategy in self.strategies.items()
        }
        Setup(next(iter(scenarios.values())))
        return Cell({self._heading(key): label_of(one) for key, one in varied.items()}, scenarios)

    def _with_guesser(self, guesser: Any) -> Scenario:
        """The scenario with this guesser, which checks it and finds its code."""
        try:
            return load_scenario(self.scenario, {"agent.guesser": guesser})
        except InputError as error:
            cause = error.cause.removeprefix("agent.guesser: ")
            raise InputError(f"guessers: {cause}", error.file, error.line) from error.__cause__

    def _heading(self, key: str) -> str:
        """The key as it was given, unless a result already goes by that name."""
        if key not in (*MEASURES, *TIMES, "status", "error", "runs", "failed"):
            return key
        return "step_limit" if key == "steps" else self._full_key(key)


def whole_number(name: str, value: Any, least: int, most: int = _LAST_SEED) -> int:
    """The value, if it is a whole number in this range. `name` begins the error."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name}: expected a whole number, {least} or more; got {value!r:.60}")
    if int(value) > most:
        raise InputError(f"{name}: expected at most {most:,}; got {value!r:.60}")
    return int(value)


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
