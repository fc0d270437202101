"""Plots of the reasoners and guessers on the same questions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any

from matplotlib.figure import Figure

from ...scenarios.experiments.questions.results import QuestionResults
from ...scenarios.experiments.task_scores import groups
from ...worlds.settings import NONE
from .drawing import Plot, add_legend, as_percent, colours, label, panels, plain_numbers
from .tables import ASKED, method_name

# A bin with fewer guesses than this is mostly noise.
_SMALLEST_BIN = 15


def question_plots(results: QuestionResults) -> Iterator[Plot]:
    if results.answers.empty:
        return
    colour = colours([*results.guessers, *results.overall_scores["method"]])
    styles = {method: {"color": shade, "label": label(method)} for method, shade in colour.items()}
    caption = (
        "Accuracy as beliefs grow. A reasoner abstains rather than guess, so its dashed line is "
        "its coverage."
    )
    yield Plot("accuracy_by_beliefs", caption, _by_beliefs(results, styles))
    caption = (
        "Questions answered rightly against the time for one, loading and refitting included. "
        "Lines join rising budgets, and a star is no budget."
    )
    yield Plot("accuracy_by_time", caption, _by_time(results, styles))
    caption = (
        f"Confidence against accuracy, in bins of {_SMALLEST_BIN} or more questions. "
        "A calibrated guesser lies on the diagonal."
    )
    yield Plot("reliability", caption, _reliability(results, styles))


def _by_beliefs(results: QuestionResults, styles: dict[str, Any]) -> Figure:
    figure, curves = _by_asker(results.by_beliefs, "beliefs held", "accuracy")
    for axes, method, rows in curves:
        budget = NONE if NONE in list(rows["budget"]) else results.shown_budget
        if method in results.guessers:
            axes.plot(rows["beliefs"], rows["accuracy"], "o-", **styles[method])
        elif "+" not in method and len(rows := rows.loc[rows["budget"] == budget]):
            style = styles[method] | {"label": f"{label(method_name(rows.iloc[0]))} (coverage)"}
            axes.plot(rows["beliefs"], rows["coverage"], "--", **style)
    return add_legend(figure)


def _by_time(results: QuestionResults, styles: dict[str, Any]) -> Figure:
    scores = results.overall_scores.query("split == 'all'")
    scores = scores.assign(share=scores["right"] / scores["questions"])
    figure, curves = _by_asker(scores, "microseconds for a question", "answered rightly")
    for axes, method, rows in curves:
        limited, unlimited = rows.loc[rows["budget"] != NONE], rows.loc[rows["budget"] == NONE]
        mark, size = ("D", 7) if method in results.guessers else ("*", 13)
        axes.plot(unlimited["microseconds"], unlimited["share"], mark, ms=size, **styles[method])
        if len(limited := limited.sort_values("budget")):
            axes.plot(limited["microseconds"], limited["share"], "o-", **styles[method])
        axes.set_xscale("log")
        plain_numbers(axes.xaxis)
    return add_legend(figure)


def _by_asker(table: Any, across: str, up: str) -> tuple[Figure, list[tuple[Any, str, Any]]]:
    """A figure with a panel for each asker, and each method's rows with their panel."""
    askers, curves = list(groups(table, ["asker"])), []
    figure, grid = panels(1, len(askers), height=3.9, sharey=True)
    for axes, (values, asked) in zip(grid.flat, askers, strict=True):
        curves += [(axes, own["method"], rows) for own, rows in groups(asked, ["method"])]
        axes.set(title=f"on {ASKED[values['asker']]}", xlabel=across)
        as_percent(axes.yaxis)
    grid[0, 0].set_ylabel(up)
    return figure, curves


def _reliability(results: QuestionResults, styles: dict[str, Any]) -> Figure:
    bins, askers = results.reliability, results.answers["asker"].unique()
    bins = bins.loc[bins["questions"] >= _SMALLEST_BIN]
    figure, grid = panels(2, len(askers), height=3.2, sharex=True, sharey=True)
    cases = product(("all", "undetermined"), askers)
    for axes, (split, asker) in zip(grid.flat, cases, strict=True):
        own = bins.loc[(bins["split"] == split) & (bins["asker"] == asker)]
        for values, rows in groups(own, ["method"]):
            axes.plot(rows["confidence"], rows["accuracy"], "o-", **styles[values["method"]])
        if own.empty:
            axes.text(0.7, 0.9, "too few questions", ha="center")
        axes.plot([0.5, 1], [0.5, 1], ":", color="grey")
        axes.set(title=f"on {ASKED[asker]}: {split}", xlabel="confidence", ylabel="accuracy")
        as_percent(axes.xaxis)
        as_percent(axes.yaxis)
        axes.label_outer()
    return add_legend(figure)
