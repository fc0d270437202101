"""Writes a comparison's plots, and one page that holds everything and fetches nothing."""

from __future__ import annotations

import warnings
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from matplotlib import rc_context

from ...reasoning.files.writing import naming, write_whole
from ...scenarios.experiments.bootstrap import FEWEST_SEEDS, RESAMPLES
from ...scenarios.experiments.measures import COST, PROBES
from ...scenarios.experiments.questions.quiz import MOMENTS
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.store import DESCRIPTION, REPORT
from ..replay.panels import environment
from . import opening, tables
from .budget_plot import budget_plots
from .drawing import STYLE, Plot
from .question_plots import question_plots
from .task_plots import task_plots
from .worth_plot import worth_plots


def write_report(results: Results, folder: Path) -> None:
    template = environment(Path(__file__).parent).get_template("report.html.j2")
    page = template.render(
        results=results,
        experiment=results.experiment,
        questions=results.questions,
        on_cost=results.measure is COST,
        on_probes=results.measure is PROBES,
        tables=tables,
        where=opening.where(results),
        speed=opening.speed(results),
        worth_plots=_saved(worth_plots(results), folder),
        budget_plots=_saved(budget_plots(results.questions), folder),
        task_plots=_saved(task_plots(results), folder),
        question_plots=_saved(question_plots(results.questions), folder),
        description=(folder / DESCRIPTION).read_text(encoding="utf-8"),
        moments=MOMENTS,
        resamples=RESAMPLES,
        fewest_seeds=FEWEST_SEEDS,
    )
    # The page marks the folder as finished, so it must appear whole or not at all.
    write_whole(folder / REPORT, page)


def _saved(plots: Iterable[Plot], folder: Path) -> list[tuple[str, str, str]]:
    """Save each plot as PDF, SVG and PNG, and return its name, caption and SVG in base 64."""
    saved = []
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for name, caption, figure in plots:
            with naming(png := folder / f"{name}.png"):
                figure.savefig(png, dpi=200)
            figure.set_layout_engine("none")
            with naming(svg := folder / f"{name}.svg"):
                figure.savefig(svg, metadata={"Date": None, "Creator": None})
            with naming(pdf := folder / f"{name}.pdf"):
                figure.savefig(pdf, metadata={"CreationDate": None})
            saved.append((name, caption, b64encode(svg.read_bytes()).decode()))
    return saved
