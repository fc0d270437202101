"""Writes a comparison's plots, and one page that holds everything and fetches nothing."""

from __future__ import annotations

import warnings
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from matplotlib import rc_context

from ...reasoning.files.writing import naming, write_whole
from ...scenarios.experiments.bootstrap import FEWEST_SEEDS, RESAMPLES
from ...scenarios.experiments.quiz import MOMENTS
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.store import DESCRIPTION, REPORT
from ..replay.panels import environment
from .drawing import STYLE, Plot
from .question_plots import question_plots
from .tables import cell_name, question_tables, sweep_table, task_table
from .task_plots import task_plots


def write_report(results: Results, folder: Path) -> None:
    pages = environment(Path(__file__).parent)
    experiment = results.experiment
    page = pages.get_template("report.html.j2").render(
        results=results,
        experiment=experiment,
        cell_name=cell_name,
        task_table=task_table(results, wide=True),
        sweep_table=sweep_table(results),
        question_tables=question_tables(results, wide=True),
        task_plots=_saved(task_plots(results), folder),
        question_plots=_saved(question_plots(results), folder),
        description=(folder / DESCRIPTION).read_text(encoding="utf-8"),
        resamples=RESAMPLES,
        fewest_seeds=FEWEST_SEEDS,
        moments=MOMENTS,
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
