"""The page that `hunch live` serves: Mesa's controls around our three views."""

# Solara does not list what it exports.
# pyright: reportPrivateImportUsage=false

from __future__ import annotations

from typing import Any

import solara
from mesa.visualization import SolaraViz

from ...agents.strategies.answerer import STRATEGIES
from ...reasoning.errors import InputError
from ...reasoning.guessers.factory import GUESSERS
from ...scenarios.files import built_in_scenarios
from ...scenarios.overrides import read_value
from ..text.wording import setup
from . import AccuracyView, LiveModel, MindView, WorldView
from .server import initial

_AS_WRITTEN = "as in the scenario"


class _ControlledModel(LiveModel):
    """A model set by the controls' text. Given a bad setting, it stops and keeps the error."""

    def __init__(self, source: str | None = None, **kwargs: Any) -> None:
        first: str = initial["scenario"]
        source = source or first
        # What `--set` gave may mean nothing in another scenario's world.
        given = initial["settings"] if source == first else {}
        texts = {key: text.strip() for key, text in kwargs.items() if isinstance(text, str)}
        chosen = {
            key: read_value(text) for key, text in texts.items() if text not in ("", _AS_WRITTEN)
        }
        self.problem = ""
        try:
            super().__init__(source, collect=False, **given | chosen)
        except InputError as error:
            super().__init__(collect=False)
            self.problem, self.running = str(error), False


def _controls() -> dict[str, dict[str, Any]]:
    def choice(label: str, *values: str) -> dict[str, Any]:
        options = list(dict.fromkeys(values))
        return {"type": "Select", "label": label, "value": options[0], "values": options}

    def text(label: str) -> dict[str, Any]:
        return {"type": "InputText", "label": label, "value": ""}

    return {
        "source": choice("Scenario", initial["scenario"], *built_in_scenarios()),
        "strategy": choice("Strategy", _AS_WRITTEN, *STRATEGIES),
        "guesser": choice("Guesser", _AS_WRITTEN, *GUESSERS),
        "budget": text("Budget (a number, or none)"),
        "seed": text("Seed"),
    }


@solara.component
def Page() -> None:
    model: solara.Reactive[Any] = solara.use_reactive(solara.use_memo(_ControlledModel, []))
    controls = solara.use_memo(_controls, [])
    solara.Title("hunch live")
    # Mesa's grid would give each view half the width and a fixed height, so ours go below it.
    SolaraViz(model, components=[], model_params=controls, name="hunch live", play_interval=500)
    with solara.Column(gap="0.75rem", style="padding: 0.75rem"):
        if model.value.problem:
            solara.Error(f"{model.value.problem}. Change it, and press Reset.")
            return
        solara.Text(_about(model.value))
        WorldView(model.value)
        MindView(model.value)
        AccuracyView(model.value)


def _about(model: LiveModel) -> str:
    start = model.latest.start
    running = f"{start.scenario}, seed {start.seed}: {setup(start.agents[0])}"
    return f"{running}. Reset applies a change of the controls."
