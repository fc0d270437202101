"""A model and three views for a SolaraViz app of the user's own."""

# Solara does not list what it exports.
# pyright: reportPrivateImportUsage=false

from __future__ import annotations

from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import mesa
import solara
from mesa.visualization.utils import force_update, update_counter

from ...scenarios.loading.files import DEFAULT_SCENARIO, ScenarioSource
from ...scenarios.log.reader import RunState
from ...scenarios.log.recorder import Recorder
from ...scenarios.running.model import HunchModel
from ...scenarios.running.runs import watch
from ..replay.panels import panel_styles
from .feed import Feed

_followed = solara.reactive("")
_feeds = WeakKeyDictionary[mesa.Model, Feed]()


class LiveModel(HunchModel):
    """A `HunchModel` that SolaraViz's threads may step, and that keeps what the views show.

    Args:
        source: The scenario, as for `load_scenario`.
        **kwargs: As for `HunchModel`.
    """

    latest: RunState
    """The latest step and the accuracy curves. Earlier steps are not kept."""

    def __init__(self, source: ScenarioSource = DEFAULT_SCENARIO, **kwargs: Any) -> None:
        self._stepping = Lock()
        super().__init__(source, **kwargs)
        self.latest = _feed_of(self).state

    def step(self) -> None:
        """Take a step, after any that another of SolaraViz's threads is taking."""
        with self._stepping:
            super().step()
        if not self.running:
            # With "Use Threads", SolaraViz does not draw the last step by itself.
            force_update()


def _feed_of(model: mesa.Model) -> Feed:
    """A model is watched from when a view first sees it, which in SolaraViz is before any step."""
    if model not in _feeds:
        feed = Feed()
        watch(model, [Recorder(feed.follow)])
        _feeds[model] = feed
    return _feeds[model]


@solara.component_vue("panel.vue")
def Panel(html: str) -> None:
    """Our own HTML, in which every user's text has been escaped."""


@solara.component
def WorldView(model: mesa.Model) -> solara.Element:
    """Show the true world, the world as the followed agent believes it, and the goal.

    Args:
        model: Any model with BDI agents, which SolaraViz passes in.

    Returns:
        A Solara component.
    """
    update_counter.get()
    names, name = _feed_of(model).names, _followed_in(model)
    html = _feed_of(model).world(name)
    if len(names) < 2:
        return _panel(html)
    return _panel(html, solara.Select("Agent to follow", names, name, _followed.set))


@solara.component
def MindView(model: mesa.Model) -> solara.Element:
    """Show the followed agent's questions, with their proofs and evidence, and its mind.

    Args:
        model: Any model with BDI agents, which SolaraViz passes in.

    Returns:
        A Solara component.
    """
    update_counter.get()
    return _panel(_feed_of(model).mind(_followed_in(model)))


@solara.component
def AccuracyView(model: mesa.Model) -> solara.Element:
    """Show the cost, the followed agent's trust, and the accuracy of each source of answers.

    Args:
        model: Any model with BDI agents, which SolaraViz passes in.

    Returns:
        A Solara component.
    """
    update_counter.get()
    return _panel(_feed_of(model).figures(_followed_in(model)))


def _followed_in(model: mesa.Model) -> str:
    feed = _feed_of(model)
    return _followed.value if _followed.value in feed.state.members else [*feed.names, ""][0]


def _panel(html: str, *above: solara.Element) -> solara.Element:
    """A panel that scrolls, since a cell of Mesa's grid has a fixed height."""
    style = solara.Style(str(panel_styles()))
    content = Panel(html=str(html))
    fit = "max-height: 100%; overflow: auto; padding: 2px"
    return solara.Div([style, *above, content], style=fit)
