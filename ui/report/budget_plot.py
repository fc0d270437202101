"""The study's central figure: accuracy against the budget, for each guesser."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.rows import groups
from ...worlds.settings import NONE
from .drawing import (
    Plot,
    add_legend,
    as_percent,
    column,
    error_bars,
    label,
    looks,
    numbered,
    plain_numbers,
    title,
    with_intervals,
)
from .tables import ASKED, cell_name, short_name

_MEASURES = {"right": "answered rightly", "balanced": "balanced accuracy"}
_MOST_PANELS = 12


def budget_plots(results: QuestionResults) -> Iterator[Plot]:
    """One for each panel of the first asker and, if the other asked too, of that one."""
    if results.answers.empty:
        return
    for rank, (values, asked) in enumerate(groups(results.by_budget, ["asker"])):
        panels = list(groups(asked, results.panel_keys))
        caption = (
            f"On {ASKED[values['asker']]}: the share answered rightly when {results.reasoner} has "
            "this budget and a guesser answers what it leaves open. At 0 the guesser answers alone."
            " Without a guesser, an open question counts as not right. "
        ) + with_intervals(asked, "right")
        if len(panels) > _MOST_PANELS:
            caption += f" Only {_MOST_PANELS} of {len(panels)} are drawn; the CSV file has all."
        name = "accuracy_by_budget" + f"_{values['asker']}" * bool(rank)
        for place, (panel, rows) in enumerate(panels[:_MOST_PANELS]):
            yield Plot(numbered(name, place), caption, _figure(panel, rows, results))


def _figure(panel: dict[str, Any], rows: Any, results: QuestionResults) -> Figure:
    figure, panels = column(len(_MEASURES), height=1.75, sharex=True, sharey=True)
    look = looks([*results.guessers, NONE])
    for axes, (measure, words) in zip(panels, _MEASURES.items(), strict=True):
        _draw(axes, rows, measure, look)
        axes.set_ylabel(words)
    named = cell_name({label(key): label(value) for key, value in panel.items()})
    asked = "probes" if rows["asker"].iloc[0] == "probes" else "questions from plans"
    panels[0].set_title(title(f"{named}{': ' * bool(named)}{rows['questions'].iloc[0]:,} {asked}"))
    panels[0].set_ylim(top=min(panels[0].get_ylim()[1], 1.02))
    panels[-1].set_xlabel("budget for a question")
    return add_legend(figure)


def _draw(axes: Any, rows: Any, measure: str, look: dict[str, dict[str, Any]]) -> None:
    limited = rows.loc[rows["budget"] != NONE].astype({"budget": int})
    curves = list(groups(limited.loc[limited["right"] > 0], ["guesser"]))
    for rank, (values, own) in enumerate(curves):
        name, reasoner = values["guesser"], label(own["reasoner"].iloc[0])
        style = look[name] | {"label": f"then {label(short_name(name))}", "elinewidth": 0.6}
        if name == NONE:
            style |= {"label": f"{reasoner} alone", "color": "black"}
        # A small shift keeps the bars from hiding each other.
        shift = 0.3 * (rank / len(curves) - 0.5)
        places = own["budget"] * (1 + shift) + (own["budget"] == 0) * shift
        axes.errorbar(places, own[measure], error_bars(own, measure), **style)
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)
    axes.set_xlim(-0.4, 1.8 * max(limited["budget"].max(), 1))
    plain_numbers(axes.xaxis)
    axes.tick_params(which="minor", length=0)
    as_percent(axes.yaxis)
