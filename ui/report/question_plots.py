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
    plotter = _Plotter(results)
    yield Plot(
        "accuracy_by_beliefs",
        "Accuracy as beliefs grow. A reasoner abstains rather than guess, so its dashed line "
        "is its coverage.",
        plotter.by_beliefs(),
    )
    yield Plot(
        "accuracy_by_time",
        "Questions answered rightly against the time for one, loading and refitting included. "
        "Lines join rising budgets, and a star is no budget.",
        plotter.by_time(),
    )
    yield Plot(
        "reliability",
        f"Confidence against accuracy, in bins of {_SMALLEST_BIN} or more questions. "
        "A calibrated guesser lies on the diagonal.",
        plotter.reliability(),
    )


class _Plotter:
    def __init__(self, results: QuestionResults) -> None:
        self.results = results
        scores = results.overall_scores
        scores = scores.loc[scores["split"] == "all"]
        self.scores = scores.assign(share=scores["right"] / scores["questions"])
        self.askers = list(dict.fromkeys(scores["asker"]))
        self.colour = colours([*results.guessers, *scores["method"]])

    def by_beliefs(self) -> Figure:
        def draw(axes: Any, method: str, rows: Any) -> None:
            if method in self.results.guessers:
                axes.plot(rows["beliefs"], rows["accuracy"], "o-", **self._style(method))
            elif "+" not in method:
                budget = NONE if NONE in list(rows["budget"]) else self.results.shown_budget
                if len(rows := rows.loc[rows["budget"] == budget]):
                    name = f"{label(method_name(rows.iloc[0]))} (coverage)"
                    style = self._style(method) | {"label": name}
                    axes.plot(rows["beliefs"], rows["coverage"], "--", **style)

        return self._figure(self.results.by_beliefs, draw, "beliefs held", "accuracy")

    def by_time(self) -> Figure:
        def draw(axes: Any, method: str, rows: Any) -> None:
            limited, unlimited = _by_limit(rows)
            style = self._style(method)
            if len(limited):
                axes.plot(limited["microseconds"], limited["share"], "o-", **style)
                del style["label"]
            if len(unlimited):
                mark, size = ("D", 7) if method in self.results.guessers else ("*", 13)
                axes.plot(unlimited["microseconds"], unlimited["share"], mark, ms=size, **style)
            axes.set_xscale("log")
            plain_numbers(axes.xaxis)

        return self._figure(self.scores, draw, "microseconds for a question", "answered rightly")

    def reliability(self) -> Figure:
        bins = self.results.reliability
        bins = bins.loc[bins["questions"] >= _SMALLEST_BIN]
        figure, grid = panels(2, len(self.askers), height=3.2, sharex=True, sharey=True)
        cases = product(("all", "undetermined"), self.askers)
        for axes, (split, asker) in zip(grid.flat, cases, strict=True):
            own = bins.loc[(bins["split"] == split) & (bins["asker"] == asker)]
            for values, rows in groups(own, ["method"]):
                style = self._style(values["method"])
                axes.plot(rows["confidence"], rows["accuracy"], "o-", **style)
            if own.empty:
                axes.text(0.7, 0.9, "too few questions", ha="center")
            axes.plot([0.5, 1], [0.5, 1], ":", color="grey")
            axes.set(title=f"on {ASKED[asker]}: {split}", xlabel="confidence", ylabel="accuracy")
            as_percent(axes.xaxis)
            as_percent(axes.yaxis)
            axes.label_outer()
        return add_legend(figure)

    def _style(self, method: str) -> dict[str, Any]:
        return {"color": self.colour[method], "label": label(method)}

    def _figure(self, table: Any, draw: Any, across: str, up: str) -> Figure:
        figure, grid = panels(1, len(self.askers), height=3.9, sharey=True)
        for axes, asker in zip(grid.flat, self.askers, strict=True):
            for values, rows in groups(table.loc[table["asker"] == asker], ["method"]):
                draw(axes, values["method"], rows)
            axes.set(title=f"on {ASKED[asker]}", xlabel=across)
            as_percent(axes.yaxis)
        grid[0, 0].set_ylabel(up)
        return add_legend(figure)


def _by_limit(rows: Any) -> tuple[Any, Any]:
    unlimited = rows["budget"] == NONE
    return rows.loc[~unlimited].astype({"budget": int}).sort_values("budget"), rows.loc[unlimited]
