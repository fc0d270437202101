"""Plots of the reasoners and guessers on the same questions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.rows import groups
from ...worlds.settings import NONE
from .drawing import Plot, add_legend, as_percent, column, label, looks, plain_numbers
from .tables import ASKED, method_name

# A bin with fewer guesses than this is mostly noise.
_SMALLEST_BIN = 15


def question_plots(results: QuestionResults) -> Iterator[Plot]:
    if results.answers.empty:
        return
    styles = looks([*results.guessers, *results.overall_scores["method"]])
    caption = (
        "Accuracy as beliefs grow. A reasoner abstains rather than guess, so its line is its "
        "coverage."
    )
    yield Plot("accuracy_by_beliefs", caption, _by_beliefs(results, styles))
    caption = (
        "Questions answered rightly against the time for one, loading and refitting included. "
        "Lines join rising budgets, and a large hollow mark is a reasoner with no budget."
    )
    yield Plot("accuracy_by_time", caption, _by_time(results, styles))
    caption = (
        f"Confidence against accuracy, in bins of {_SMALLEST_BIN} or more questions. "
        "A calibrated guesser lies on the diagonal."
    )
    for rank, asker in enumerate(results.answers["asker"].unique()):
        name = "reliability" + f"_{asker}" * bool(rank)
        yield Plot(name, f"On {ASKED[asker]}. {caption}", _reliability(results, asker, styles))


def _by_beliefs(results: QuestionResults, styles: dict[str, Any]) -> Figure:
    figure, curves = _by_asker(results.by_beliefs, "beliefs held", "accuracy, or coverage")
    for axes, method, rows in curves:
        budget = NONE if NONE in list(rows["budget"]) else results.shown_budget
        if method in results.guessers:
            axes.plot(rows["beliefs"], rows["accuracy"], **styles[method])
        elif "+" not in method and len(rows := rows.loc[rows["budget"] == budget]):
            style = styles[method] | {"label": f"{label(method_name(rows.iloc[0]))}\n(coverage)"}
            axes.plot(rows["beliefs"], rows["coverage"], **style)
    return add_legend(figure)


def _by_time(results: QuestionResults, styles: dict[str, Any]) -> Figure:
    scores = results.overall_scores.query("split == 'all'")
    scores = scores.assign(share=scores["right"] / scores["questions"])
    figure, curves = _by_asker(scores, "microseconds for a question", "answered rightly")
    for axes, method, rows in curves:
        limited, unlimited = rows.loc[rows["budget"] != NONE], rows.loc[rows["budget"] == NONE]
        alone = styles[method] | {"linestyle": "", "markersize": 6}
        if method not in results.guessers:
            alone |= {"markersize": 8, "markerfacecolor": "none"}
        axes.plot(unlimited["microseconds"], unlimited["share"], **alone)
        if len(limited := limited.sort_values("budget")):
            axes.plot(limited["microseconds"], limited["share"], **styles[method])
    for axes in figure.axes:
        axes.set_xscale("log")
        plain_numbers(axes.xaxis)
    return add_legend(figure)


def _by_asker(table: Any, across: str, up: str) -> tuple[Figure, list[tuple[Any, str, Any]]]:
    """A figure with a panel for each asker, and each method's rows with their panel."""
    askers, curves = list(groups(table, ["asker"])), []
    figure, panels = column(len(askers), height=1.9)
    for axes, (values, asked) in zip(panels, askers, strict=True):
        curves += [(axes, own["method"], rows) for own, rows in groups(asked, ["method"])]
        axes.set(title=f"on {ASKED[values['asker']]}", xlabel=across, ylabel=up)
        as_percent(axes.yaxis)
    return figure, curves


def _reliability(results: QuestionResults, asker: str, styles: dict[str, Any]) -> Figure:
    bins = results.reliability
    bins = bins.loc[(bins["questions"] >= _SMALLEST_BIN) & (bins["asker"] == asker)]
    figure, panels = column(2, sharex=True, sharey=True)
    for axes, split in zip(panels, ("all", "undetermined"), strict=True):
        own = bins.loc[bins["split"] == split]
        for values, rows in groups(own, ["method"]):
            axes.plot(rows["confidence"], rows["accuracy"], **styles[values["method"]])
        if own.empty:
            axes.text(0.04, 0.9, "too few questions", transform=axes.transAxes)
        axes.plot([0.5, 1], [0.5, 1], color="grey", linewidth=0.5)
        axes.set(title=f"on {ASKED[asker]}:\n{split}", ylabel="accuracy")
        as_percent(axes.xaxis)
        as_percent(axes.yaxis)
    panels[-1].set_xlabel("confidence")
    return add_legend(figure)
