"""A model and three views for a SolaraViz app of the user's own."""

# Solara does not list what it exports.
# pyright: reportPrivateImportUsage=false

from __future__ import annotations

from threading import Lock
from typing import Any

import solara
from mesa.visualization.utils import force_update, update_counter

from ...scenarios.loading.files import DEFAULT_SCENARIO, ScenarioSource
from ...scenarios.log.reader import RunState
from ...scenarios.log.recorder import Recorder
from ...scenarios.log.schema import Event, StartEvent
from ...scenarios.running.model import HunchModel
from ..replay.panels import panel_styles
from .feed import Feed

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
        self._stepping = Lock()
        observers = [Recorder(self._follow), *kwargs.pop("observers", ())]
        super().__init__(source, observers=observers, **kwargs)

    def step(self) -> None:
        """Take a step, after any that another of SolaraViz's threads is taking."""
        with self._stepping:
            super().step()
        if not self.running:
            # With "Use Threads", SolaraViz does not draw the last step by itself.
            force_update()

    def _follow(self, event: Event) -> None:
        if isinstance(event, StartEvent):
            self._feed = Feed(event)
            self.latest = self._feed.state
        else:
            self._feed.follow(event)


@solara.component_vue("panel.vue")
def Panel(html: str) -> None:
    """Our own HTML, in which every user's text has been escaped."""


@solara.component
def WorldView(model: LiveModel) -> solara.Element:
    """Show the true world, the world as the followed agent believes it, and the goal.

    Args:
        model: The model, which SolaraViz passes in.

    Returns:
        A Solara component.
    """
    update_counter.get()
    names, name = [agent.name for agent in model.team], _followed_in(model)
    html = model._feed.world(name)
    if len(names) == 1:
        return _panel(html)
    return _panel(html, solara.Select("Agent to follow", names, name, _followed.set))


@solara.component
def MindView(model: LiveModel) -> solara.Element:
    """Show the followed agent's questions, with their proofs and evidence, and its mind.

    Args:
        model: The model, which SolaraViz passes in.

    Returns:
        A Solara component.
    """
    update_counter.get()
    return _panel(model._feed.mind(_followed_in(model)))


@solara.component
def AccuracyView(model: LiveModel) -> solara.Element:
    """Show the cost, the followed agent's trust, and the accuracy of each source of answers.

    Args:
        model: The model, which SolaraViz passes in.

    Returns:
        A Solara component.
    """
    update_counter.get()
    return _panel(model._feed.figures(_followed_in(model)))


def _followed_in(model: LiveModel) -> str:
    names = [agent.name for agent in model.team]
    return _followed.value if _followed.value in names else names[0]


def _panel(html: str, *above: solara.Element) -> solara.Element:
    """A panel that scrolls, since a cell of Mesa's grid has a fixed height."""
    style = solara.Style(str(panel_styles()))
    content = Panel(html=str(html))
    fit = "max-height: 100%; overflow: auto; padding: 2px"
    return solara.Div([style, *above, content], style=fit)
