"""Writes a comparison's plots, and one page that holds everything and fetches nothing."""

from __future__ import annotations

from pathlib import Path

from ...reasoning.files.writing import write_whole
from ...scenarios.experiments.bootstrap import FEWEST_SEEDS, RESAMPLES
from ...scenarios.experiments.measures import COST, PROBES
from ...scenarios.experiments.questions.quiz import MOMENTS
from ...scenarios.experiments.results import Results
from ...scenarios.experiments.store import DESCRIPTION, REPORT
from ..replay.panels import environment
from . import opening, tables
from .budget_plot import budget_plots
from .drawing import save_plots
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
        worth_plots=save_plots(worth_plots(results), folder),
        budget_plots=save_plots(budget_plots(results.questions), folder),
        task_plots=save_plots(task_plots(results), folder),
        question_plots=save_plots(question_plots(results.questions), folder),
        description=(folder / DESCRIPTION).read_text(encoding="utf-8"),
        moments=MOMENTS,
        resamples=RESAMPLES,
        fewest_seeds=FEWEST_SEEDS,
    )
    # The page marks the folder as finished, so it must appear whole or not at all.
    write_whole(folder / REPORT, page)
