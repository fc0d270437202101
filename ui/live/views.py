"""The dashboard's model and its three views."""

# Solara does not list what it exports.
# pyright: reportPrivateImportUsage=false

from __future__ import annotations

from typing import Any

import solara
from mesa.visualization.utils import update_counter

from ...scenarios.events import Event, EventRecorder
from ...scenarios.files import DEFAULT_SCENARIO, ScenarioSource
from ...scenarios.model import HunchModel
from ...scenarios.records import Step
from ...scenarios.run_reader import Playhead
from ..accuracy import Accuracy
from ..replay.panels import panels, web_text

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

    def __init__(self, source: ScenarioSource = DEFAULT_SCENARIO, **kwargs: Any) -> None:
        self.latest = _LatestStep()
        observers = [self.latest, *kwargs.pop("observers", ())]
        super().__init__(source, observers=observers, **kwargs)


@solara.component
def WorldView(model: LiveModel) -> solara.Element:
    """The true world, the world as the followed agent believes it, and the goal."""
    update_counter.get()
    names, rank = [agent.name for agent in model.team], _rank(model)
    html = panels().live_world(model.latest.playhead, rank)
    if len(names) == 1:
        return _panel(html)
    return _panel(html, solara.Select("Agent to follow", names, names[rank], _followed.set))


@solara.component
def MindView(model: LiveModel) -> solara.Element:
    """The followed agent's questions, with their proofs and evidence, and its mind."""
    update_counter.get()
    step, rank = model.latest.playhead.step, _rank(model)
    return _panel(panels().live_mind(step and step.agents[rank]))


@solara.component
def AccuracyView(model: LiveModel) -> solara.Element:
    """Accuracy so far by source."""
    update_counter.get()
    accuracy = model.latest.accuracy
    return _panel(panels().accuracy_card(accuracy, max(accuracy.last_step, 2)))


def _rank(model: LiveModel) -> int:
    followed = _followed.value
    return next((rank for rank, agent in enumerate(model.team) if agent.name == followed), 0)


def _panel(html: str, *above: solara.Element) -> solara.Element:
    """It scrolls within a cell of Mesa's grid, which has a fixed height."""
    style = solara.Style(str(web_text("panels.css")))
    content = solara.HTML(unsafe_innerHTML=str(html), classes=["hunch"])
    fit = "max-height: 100%; overflow: auto; padding: 2px"
    return solara.Div([style, *above, content], style=fit)
