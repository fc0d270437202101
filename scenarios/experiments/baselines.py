"""What a strategy would cost with a coin, with no experience, and with every guess right."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from ...agents import BDIAgent
from ...reasoning.guessers.baselines import CoinGuesser
from ...reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ...reasoning.guessers.guesses import Evidence, Guess
from ...reasoning.logic.formula import Formula
from ...worlds.world import World
from ..loading.schema import Scenario
from ..running.model import HunchModel, Observer
from .task_scores import PairedRuns
from .trial import trial

COIN, NO_PAST, ALL_RIGHT = "a coin", "no experience", "every guess right"
OWN = "its guesser"


class _Oracle:
    """Reads the true world. That is why it is no guesser that a scenario can name."""

    def __init__(self, world: World) -> None:
        self._world = world

    def fit(self, beliefs: Sequence[Formula], weights: Sequence[float] | None = None) -> None:
        pass

    def guess(self, question: Formula) -> Guess:
        return Guess(self._world.is_true(question), 1.0)

    def evidence(self, question: Formula, count: int = 5) -> list[Evidence]:
        return []


class _Forgetful:
    """A guesser that begins every episode with no experience."""

    def __init__(self, guesser: Any) -> None:
        self._guesser = guesser

    def remember(self, experience: Experience) -> None:
        if hasattr(self._guesser, "remember"):
            self._guesser.remember(NO_EXPERIENCE)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._guesser, name)


_GUESSERS: dict[str, Callable[[World, BDIAgent], Any]] = {
    COIN: lambda world, agent: CoinGuesser(agent.mental_state.guesser_seed),
    NO_PAST: lambda world, agent: _Forgetful(agent.answerer.guesser),
    ALL_RIGHT: lambda world, agent: _Oracle(world),
}


class _Swap(Observer):
    def __init__(self, baseline: str) -> None:
        self._build = _GUESSERS[baseline]

    def started(self, model: HunchModel) -> None:
        for agent in model.team:
            agent.answerer.guesser = self._build(model.world, agent)


def baselines_for(scenarios: Sequence[Scenario]) -> list[str]:
    """The baselines that tell something here. Doing without experience needs some to do without."""
    agents = [agent for scenario in scenarios for agent in scenario.members()]
    has_past = any(agent.experience or agent.episodes > 1 for agent in agents)
    return [name for name in _GUESSERS if has_past or name != NO_PAST]


def baseline_trial(scenario: Scenario, baseline: str) -> dict[str, Any]:
    """A run's measures, with each agent's guesser replaced as the baseline says."""
    return trial(scenario.model_copy(update={"probes": 0}), _Swap(baseline))


def against_baselines(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each `strategy` of the runs: its means, and what `OWN` changes its cost by."""
    paired = PairedRuns(runs)
    return pd.DataFrame(
        {"guesses_from": name, "runs": paired.runs(name), "failed": paired.failed(name)}
        | {"solved": paired.mean("solved", name).value}
        | paired.mean("cost", name).columns("cost")
        | paired.change("cost", OWN, name).columns("own_cost_change")
        for name in paired.strategies
    )
