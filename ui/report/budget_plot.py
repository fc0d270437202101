"""The study's central figure: accuracy against the budget, for each guesser."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

from ...scenarios.experiments.questions.methods import BASELINES
from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.task_scores import groups
from ...worlds.settings import NONE
from .drawing import Plot, add_legend, as_percent, colours, error_bars, label, plain_numbers
from .tables import ASKED, cell_name, short_name

_MEASURES = {"right": "answered rightly", "balanced": "balanced over true and false"}
_MOST_COLUMNS = 4
_MOST_PANELS = 12


def budget_plots(results: QuestionResults) -> Iterator[Plot]:
    """One for the first asker and, if the other asked too, one for it."""
    if results.answers.empty:
        return
    for place, (values, rows) in enumerate(groups(results.by_budget, ["asker"])):
        panels = list(groups(rows, results.panel_keys))
        caption = (
            f"On {ASKED[values['asker']]}: the share answered rightly when {results.reasoner} has "
            "this budget and a guesser answers what it leaves open, with 95% intervals. At 0 the "
            "guesser answers alone. Without a guesser, an open question counts as not right."
        )
        if len(panels) > _MOST_PANELS:
            caption += f" These are {_MOST_PANELS} of {len(panels)} panels; the CSV file has all."
        name = "accuracy_by_budget" + f"_{values['asker']}" * bool(place)
        yield Plot(name, caption, _figure(panels[:_MOST_PANELS], results))


def _figure(panels: list[tuple[dict[str, Any], Any]], results: QuestionResults) -> Figure:
    """Each panel has its two measures one above the other or, if it is alone, side by side."""
    columns = min(len(panels), _MOST_COLUMNS)
    shape = (1, 2) if len(panels) == 1 else (2 * -(-len(panels) // columns), columns)
    figure = Figure(
        figsize=(11, 0.9 + (3.8 if shape[0] == 1 else 2.9) * shape[0]), layout="constrained"
    )
    grid = figure.subplots(*shape, squeeze=False, sharex=True, sharey=True)
    colour = colours(results.guessers)
    for place, (values, rows) in enumerate(panels):
        row, column = divmod(place, columns)
        pair = grid[0] if len(panels) == 1 else grid[2 * row : 2 * row + 2, column]
        named = cell_name({label(key): label(value) for key, value in values.items()})
        for axes, (measure, words) in zip(pair, _MEASURES.items(), strict=True):
            _draw(axes, rows, measure, colour)
            axes.set_xlabel("budget for a question")
            axes.label_outer()
            if column == 0:
                axes.set_ylabel(words)
        pair[0].set_title(f"{named}{': ' * bool(named)}{rows['questions'].iloc[0]:,} questions")
    for axes in grid.flat:
        axes.set_visible(axes.has_data())
        axes.set_ylim(top=min(axes.get_ylim()[1], 1.01))
    return add_legend(figure, columns=4)


def _draw(axes: Any, rows: Any, measure: str, colour: dict[str, str]) -> None:
    limited = rows.loc[rows["budget"] != NONE].astype({"budget": int})
    curves = list(groups(limited.loc[limited["right"] > 0], ["guesser"]))
    for rank, (values, own) in enumerate(curves):
        name, reasoner = values["guesser"], label(own["reasoner"].iloc[0])
        line = "s-" if name == NONE else "o--" if name in BASELINES else "o-"
        words = f"{reasoner} alone" if name == NONE else f"then {label(short_name(name))}"
        # A small shift keeps the bars from hiding each other.
        shift = 0.3 * (rank / len(curves) - 0.5)
        places = own["budget"] * (1 + shift) + (own["budget"] == 0) * shift
        style = {"color": colour.get(name, "black"), "label": words, "elinewidth": 0.8}
        axes.errorbar(places, own[measure], error_bars(own, measure), fmt=line, **style)
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)
    axes.set_xlim(-0.4, 1.8 * max(limited["budget"].max(), 1))
    plain_numbers(axes.xaxis)
    axes.tick_params(which="minor", length=0)
    as_percent(axes.yaxis)
