"""What a guesser is set against: the same worlds with no guess, blind guesses, and the truth."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from ...agents import BDIAgent
from ...agents.roster import roster_of
from ...reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Guess
from ...reasoning.logic.formula import Formula
from ..log.observer import Observer
from .bootstrap import Estimate
from .measures import Measure
from .task_scores import PairedRuns

OWN, REASON, EVEN, NO_PAST = "its guesser", "reason", "even", "no experience"


class _Oracle(Guesser):
    """Reads the true world. That is why it is no guesser that a scenario can name."""

    def __init__(self, agent: BDIAgent) -> None:
        self._world = roster_of(agent.model).agents[agent]

    def guess(self, question: Formula) -> Guess:
        return Guess(self._world.is_true(question), 1.0)


class _Forgetful:
    """The agent's guesser, but it begins every episode with no experience."""

    def __init__(self, agent: BDIAgent) -> None:
        self._guesser: Any = agent.mental_state.answerer.guesser

    def remember(self, experience: Experience) -> None:
        self._guesser.remember(NO_EXPERIENCE)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._guesser, name)


class Baseline(Observer):
    """Settings for every agent, or a guesser that is built for each and replaces its own."""

    def __init__(
        self,
        settings: Mapping[str, Any] | None = None,
        guesser: Callable[[BDIAgent], Any] | None = None,
    ) -> None:
        self.settings, self._guesser = settings or {}, guesser

    def joined(self, agent: BDIAgent) -> None:
        if self._guesser:
            agent.mental_state.answerer.guesser = self._guesser(agent)


BASELINES = {
    REASON: Baseline({"strategy": "reason"}),
    EVEN: Baseline({"agent.guesser": "even"}),
    "a coin": Baseline({"agent.guesser": "coin"}),
    "the laws alone": Baseline({"agent.guesser": "prior"}),
    NO_PAST: Baseline(guesser=_Forgetful),
    "every guess right": Baseline(guesser=_Oracle),
}


def full_name(strategy: str, baseline: str) -> str:
    """Such as "hybrid with a coin"."""
    return baseline if baseline == REASON else f"{strategy} with {baseline}"


def against_baselines(runs: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """A row for each `strategy` of the runs: its means, and its gaps from `OWN` and `REASON`."""
    paired, column = PairedRuns(runs), measure.column

    def gap(name: str, other: str) -> Estimate:
        were_run = {name, other} <= set(paired.strategies)
        return paired.gap(column, name, other, measure.gap) if were_run else Estimate()

    return pd.DataFrame(
        {"guesses_from": name, **paired.counts(name), "solved": paired.mean("solved", name).value}
        | paired.mean(column, name).columns(column)
        | gap(name, OWN).columns(measure.gap_column)
        | gap(OWN, name).columns(f"own_{measure.gap_column}")
        | gap(name, REASON).columns(f"{measure.gap_column}_from_reason")
        for name in paired.strategies
    )
