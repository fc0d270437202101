"""The page that `hunch live` serves: controls beside the dashboard's three parts."""

# Solara does not list what it exports.
# pyright: reportPrivateImportUsage=false

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import solara

from ...agents.strategies.answerer import STRATEGIES
from ...reasoning.guessers.factory import GUESSERS
from ...scenarios.loading.files import built_in_scenarios
from ...scenarios.loading.overrides import read_value
from ...worlds.settings import NONE
from ..replay.panels import panel_styles
from .feed import Feed
from .server import initial
from .session import Session
from .views import Panel

_AS_WRITTEN = "as in the scenario"
_SPEEDS = {"1 step/s": 1.0, "2 steps/s": 0.5, "5 steps/s": 0.2, "as fast as it can": 0.05}
_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+")

# The controls as of the latest Reset, which a reloaded or new tab starts from.
_applied = {
    "source": initial["scenario"],
    **dict.fromkeys(("strategy", "guesser"), _AS_WRITTEN),
    **dict.fromkeys(("budget", "seed"), ""),
}


def _scenario(controls: dict[str, str]) -> tuple[str, dict[str, Any]]:
    """The scenario and settings that the controls stand for."""
    texts = {key: (text or "").strip() for key, text in controls.items()}
    source = texts.pop("source")
    # What `--set` gave may mean nothing in another scenario's world.
    given = initial["settings"] if source == initial["scenario"] else {}
    chosen = {key: _value(text) for key, text in texts.items() if text not in ("", _AS_WRITTEN)}
    return source, given | chosen


def _value(text: str) -> Any:
    if _THOUSANDS.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    return NONE if text.lower() == NONE else read_value(text)


@solara.component
def Page() -> None:
    session = solara.use_memo(lambda: Session(initial["modules"]), [])
    controls = solara.use_reactive(dict(_applied))
    _, redraw = solara.use_state(0)

    def reset() -> None:
        _applied.update(controls.value)
        session.reset(partial(_scenario, controls.value))

    def connect() -> Callable[[], None]:
        changes = count(1)
        session.on_change = lambda: redraw(next(changes))
        reset()
        return session.close

    solara.use_effect(connect, [])
    followed, follow = solara.use_state("")
    speed, set_speed = solara.use_state("2 steps/s")
    session.seconds_per_step = _SPEEDS[speed]
    with solara.Column(gap="0.75rem", style="padding: 0.75rem; background: #f3f5f8"):
        solara.Title("hunch live")
        solara.Style(str(panel_styles()))
        with solara.Sidebar(), solara.Column(style="padding: 1rem"):
            _buttons(session, reset)
            solara.Select("Speed", list(_SPEEDS), speed, set_speed)
            _settings(controls)
            solara.Text("Reset applies a change of these, or of your own code.")
        if session.problem:
            solara.Error(f"{session.problem}. Change it, and press Reset.")
        if session.feed:
            _parts(session.feed, followed, follow)


def _buttons(session: Session, reset: Callable[[], None]) -> None:
    playing, is_over = session.playing, not session.can_step
    with solara.Row(justify="space-between"):
        solara.Button("Reset", reset, color="primary")
        label, toggle = "Pause" if playing else "Play", lambda: session.play(not session.playing)
        solara.Button(label, toggle, color="primary", disabled=is_over, style="width: 5.5rem")
        solara.Button("Step", session.step, color="primary", disabled=is_over or playing)


def _settings(controls: solara.Reactive[dict[str, str]]) -> None:
    def setter(key: str) -> Callable[[Any], None]:
        return lambda value: controls.set(controls.value | {key: value})

    choices = {
        "source": ("Scenario", [initial["scenario"], *built_in_scenarios()]),
        "strategy": ("Strategy", [_AS_WRITTEN, *STRATEGIES]),
        "guesser": ("Guesser", [_AS_WRITTEN, *GUESSERS]),
    }
    for key, (label, values) in choices.items():
        solara.Select(label, list(dict.fromkeys(values)), controls.value[key], setter(key))
    for key, label in (("budget", "Budget (a number, or none)"), ("seed", "Seed")):
        solara.InputText(label, controls.value[key], setter(key))


def _parts(feed: Feed, followed: str, follow: Callable[[Any], None]) -> None:
    name = followed if followed in feed.names else feed.names[0]
    if len(feed.names) > 1:
        solara.Select("Agent to follow", feed.names, name, follow).key("follow")
    for part in (feed.world, feed.mind, feed.figures):
        Panel(html=str(part(name))).key(part.__name__)
