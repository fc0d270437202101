"""The dashboard's model and its three views."""

# Solara does not list what it exports.
# pyright: reportPrivateImportUsage=false

from __future__ import annotations

from typing import Any

import solara
from mesa.visualization.utils import update_counter

from ...scenarios.files import DEFAULT_SCENARIO, ScenarioSource
from ...scenarios.log.reader import RunState, read_start
from ...scenarios.log.recorder import Recorder
from ...scenarios.log.schema import Event, StartEvent, to_line
from ...scenarios.model import HunchModel
from ..replay.panels import panels, web_text

_followed = solara.reactive("")


class LiveModel(HunchModel):
    """A `HunchModel` that keeps what the views show.

    Args:
        source: The scenario, as for `load_scenario`.
        **kwargs: As for `HunchModel`.
    """

    latest: RunState
    """The latest step and the accuracy curves. Earlier steps are not kept."""

    def __init__(self, source: ScenarioSource = DEFAULT_SCENARIO, **kwargs: Any) -> None:
        observers = [Recorder(self._follow), *kwargs.pop("observers", ())]
        super().__init__(source, observers=observers, **kwargs)

    def _follow(self, event: Event) -> None:
        """Read each event back from its line, so that the views show just what a replay would."""
        line = to_line(event).encode()
        if isinstance(event, StartEvent):
            self.latest = RunState(read_start(line))
        else:
            self.latest.follow(line)


@solara.component
def WorldView(model: LiveModel) -> solara.Element:
    """Show the true world, the world as the followed agent believes it, and the goal.

    Args:
        model: The model, which SolaraViz passes in.
    """
    update_counter.get()
    names, name = [agent.name for agent in model.team], _followed_in(model)
    html = panels().live_world(model.latest, name)
    if len(names) == 1:
        return _panel(html)
    return _panel(html, solara.Select("Agent to follow", names, name, _followed.set))


@solara.component
def MindView(model: LiveModel) -> solara.Element:
    """Show the followed agent's questions, with their proofs and evidence, and its mind.

    Args:
        model: The model, which SolaraViz passes in.
    """
    update_counter.get()
    return _panel(panels().live_mind(model.latest.agents.get(_followed_in(model))))


@solara.component
def AccuracyView(model: LiveModel) -> solara.Element:
    """Show the accuracy so far of each source of answers.

    Args:
        model: The model, which SolaraViz passes in.
    """
    update_counter.get()
    accuracy = model.latest.accuracy
    return _panel(panels().accuracy_card(accuracy, max(accuracy.last_step, 2)))


def _followed_in(model: LiveModel) -> str:
    names = [agent.name for agent in model.team]
    return _followed.value if _followed.value in names else names[0]


def _panel(html: str, *above: solara.Element) -> solara.Element:
    """A panel that scrolls, since a cell of Mesa's grid has a fixed height."""
    style = solara.Style(str(web_text("panels.css")))
    content = solara.HTML(unsafe_innerHTML=str(html), classes=["hunch"])
    fit = "max-height: 100%; overflow: auto; padding: 2px"
    return solara.Div([style, *above, content], style=fit)
