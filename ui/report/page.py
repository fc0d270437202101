"""Writes a comparison's plots, and one page that holds everything and fetches nothing."""

from __future__ import annotations

import warnings
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from matplotlib import rc_context

from ...reasoning.files.writing import naming, write_whole
from ...scenarios.experiments.bootstrap import FEWEST_SEEDS, RESAMPLES
from ...scenarios.experiments.model_results import ModelResults
from ...scenarios.experiments.quiz import MOMENTS
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.store import DESCRIPTION, REPORT
from ..replay.panels import environment
from .budget_plot import budget_plots
from .drawing import STYLE, Plot
from .model_plots import model_plots
from .question_plots import question_plots
from .tables import (
    baseline_table,
    cell_name,
    guesser_tables,
    model_sweep_table,
    model_table,
    question_tables,
    sweep_table,
    task_table,
)
from .task_plots import task_plots


def write_report(results: Results | ModelResults, folder: Path) -> None:
    if isinstance(results, ModelResults):
        tables = [model_table(results), *([model_sweep_table(results)] if results.keys else [])]
        plots = {"plots": model_plots(results)}
        return _write_page("model_report.html.j2", results, folder, plots, tables=tables)
    _write_page(
        "report.html.j2",
        results,
        folder,
        {
            "budget_plots": budget_plots(results),
            "task_plots": task_plots(results),
            "question_plots": question_plots(results),
        },
        task_table=task_table(results, wide=True),
        baseline_table=baseline_table(results),
        sweep_table=sweep_table(results),
        question_tables=question_tables(results, wide=True),
        guesser_tables=guesser_tables(results, wide=True),
        moments=MOMENTS,
    )


def _write_page(
    template: str, results: Any, folder: Path, plots: Mapping[str, Iterable[Plot]], **shown: Any
) -> None:
    pages = environment(Path(__file__).parent)
    page = pages.get_template(template).render(
        results=results,
        experiment=results.experiment,
        cell_name=cell_name,
        description=(folder / DESCRIPTION).read_text(encoding="utf-8"),
        resamples=RESAMPLES,
        fewest_seeds=FEWEST_SEEDS,
        **{name: _saved(drawn, folder) for name, drawn in plots.items()},
        **shown,
    )
    # The page marks the folder as finished, so it must appear whole or not at all.
    write_whole(folder / REPORT, page)


def _saved(plots: Iterable[Plot], folder: Path) -> list[tuple[str, str]]:
    """Save each plot as PNG and SVG, and return its caption and its SVG in base 64."""
    saved = []
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, caption, figure in plots:
            with naming(png := folder / f"{name}.png"):
                figure.savefig(png, dpi=150)
            figure.set_layout_engine("none")
            with naming(svg := folder / f"{name}.svg"):
                figure.savefig(svg, metadata={"Date": None, "Creator": None})
            saved.append((caption, b64encode(svg.read_bytes()).decode()))
    return saved
