"""The dashboard's parts, for any SolaraViz app. They need the `live` extra.

model = LiveModel("fog", seed=1)
page = SolaraViz(model, components=[WorldView, MindView, AccuracyView])
"""

from __future__ import annotations

from typing import Any

import solara
from mesa.visualization.utils import update_counter

from ..scenarios.events import Event, EventRecorder
from ..scenarios.files import DEFAULT_SCENARIO, ScenarioSource
from ..scenarios.model import HunchModel
from ..scenarios.records import Step
from ..scenarios.run_reader import Playhead
from .accuracy import Accuracy
from .panels import panels, web_text

__all__ = ["AccuracyView", "LiveModel", "MindView", "WorldView"]

_followed = solara.reactive("")


class _LatestStep(EventRecorder):
    """Keeps the step in view and the accuracy curves, and lets earlier steps go."""

    def __init__(self) -> None:
        super().__init__()
        self.accuracy = Accuracy()

    def record(self, event: Event) -> None:
        if event["type"] == "start":
            self.playhead = Playhead.from_event(event)
        elif isinstance(record := self.playhead.follow(event), Step):
            self.accuracy.add(record)


class LiveModel(HunchModel):
    """A `HunchModel` that keeps what the views show. Keywords are settings."""

    # SolaraViz lets any control through only if the catch-all is named `kwargs`.
    def __init__(self, source: ScenarioSource = DEFAULT_SCENARIO, **kwargs: Any) -> None:
        self.latest = _LatestStep()
        observers = [self.latest, *kwargs.pop("observers", ())]
        super().__init__(source, observers=observers, **kwargs)


@solara.component  # pyright: ignore[reportPrivateImportUsage]
def WorldView(model: LiveModel) -> None:
    """The true world, the world as the followed agent believes it, and the goal."""
    update_counter.get()
    names, rank = [agent.name for agent in model.team], _rank(model)
    if len(names) > 1:
        solara.Select("Agent to follow", names, names[rank], _followed.set, dense=True)
    _show(panels().live_world(model.latest.playhead, rank))


@solara.component  # pyright: ignore[reportPrivateImportUsage]
def MindView(model: LiveModel) -> None:
    """The followed agent's questions, with their proofs and evidence, and its mind."""
    update_counter.get()
    step, rank = model.latest.playhead.step, _rank(model)
    _show(panels().live_mind(step and step.agents[rank]))


@solara.component  # pyright: ignore[reportPrivateImportUsage]
def AccuracyView(model: LiveModel) -> None:
    """Accuracy so far by source."""
    update_counter.get()
    accuracy = model.latest.accuracy
    _show(panels().accuracy_card(accuracy, max(accuracy.last_step, 2)))


def _rank(model: LiveModel) -> int:
    followed = _followed.value
    return next((rank for rank, agent in enumerate(model.team) if agent.name == followed), 0)


def _show(html: str) -> None:
    solara.Style(str(web_text("panels.css")))
    solara.HTML(unsafe_innerHTML=str(html), classes=["hunch"], style="width: 100%")
