"""Opens a comparison's report in Chromium, and checks what it says against the saved runs."""

import json
import re
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from mesa_hunch.scenarios.experiments.measures import COST
from mesa_hunch.scenarios.experiments.worth import WorthOfGuessing
from mesa_hunch.ui.report.budget_plot import budget_plots
from mesa_hunch.ui.report.drawing import STYLE
from mesa_hunch.ui.report.question_plots import question_plots
from mesa_hunch.ui.report.task_plots import task_plots
from mesa_hunch.ui.report.worth_plot import worth_plots

EVEN = "hybrid with even"
ROWS = "all => all.map((row) => [...row.cells].map((cell) => cell.innerText))"


@pytest.fixture
def report(visit, sweep):
    return visit((sweep[0] / "report.html").as_uri())


def costs(sweep, *by):
    return sweep[1].runs_with_baselines.groupby([*by, "strategy"]).cost.mean()


def test_it_opens_with_the_best_rival_and_where_guessing_lost(report, sweep):
    assert (
        report.inner_text("#answer") == "It depends. Of 2 cells, guessing pays in 1 and loses in 1."
    )
    pooled = costs(sweep)
    rival = pooled[["reason", EVEN]].idxmin()
    better, worse = pooled[["hybrid", rival]].sort_values().index
    figure = f"{better} costs {1 - pooled[better] / pooled[worse]:.1%} less than {worse} (95% int"
    assert f"no guesser is {rival}. Over 6 seeds, {figure}" in report.inner_text("#rival")

    cells = costs(sweep, "look").unstack()
    gains = cells[["reason", EVEN]].min(axis=1) - cells.hybrid
    lost, turn = report.locator(".where").all_inner_texts()
    assert lost == "Guessing lost at look = 1." and gains[1] < 0 < gains[8]
    assert f"between look = 1 and 8 (near {np.interp(0, gains, gains.index):.2g}," in turn
    shown = report.locator("#cells tbody tr").evaluate_all(ROWS)
    for (_, verdict, _, rival, gap), (_, cell) in zip(shown, cells.iterrows(), strict=True):
        change = cell.hybrid / cell[rival] - 1
        assert gap.startswith(f"{abs(change):.1%} {'less' if verdict == 'pays' else 'more'} [")
    assert report.locator(".verdict").evaluate("it => it.getBoundingClientRect().bottom") < 600


def test_it_says_whether_a_guess_was_faster_than_a_proof(report, sweep):
    answers = sweep[1].questions.answers.drop_duplicates(["seed", "question", "method", "budget"])
    times = answers.groupby(["method", "budget"], sort=False).microseconds.mean()
    told = report.inner_text(".speed")
    took, ratio = re.search(
        r"took ([\d,]+) µs, which is ([\d.]+) times as long as res", told
    ).groups()
    assert float(took.replace(",", "")) == pytest.approx(times["world", "none"], abs=1)
    assert float(ratio) == pytest.approx(times["world", "none"] / times["resolution", 50], 0.06)
    assert ("was faster" if float(ratio) > 1 else "was slower") not in told


def test_each_baseline_has_its_own_saving_in_words(report, sweep):
    means = costs(sweep).rename({"hybrid": "hybrid with its guesser"})
    rows = report.locator("#baselines tbody tr").evaluate_all(ROWS)
    assert len(rows) == len(means)
    for name, _, saving, earned, _ in rows:
        change, own = means[name] / means.reason - 1, means["hybrid with its guesser"] / means[name]
        said = f"{abs(change):.1%} {'less' if change < 0 else 'more'} ["
        assert saving.startswith(said) or name == "reason"
        said = f"{'gains' if own < 1 else 'loses'} {abs(own - 1):.1%} ["
        assert earned.startswith(said) or own == 1


def test_undetermined_has_one_meaning(report, sweep):
    report.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    headings = report.locator("th").all_inner_texts()
    assert {one for one in headings if "undet" in one} == {"undetermined: accuracy"}
    answers = sweep[1].questions.answers.query("method == 'world'")
    ended = (answers.drop_duplicates(["seed", "question"]).outcome == "undetermined").sum()
    assert f"search ended ({ended}): accuracy" in headings
    report.set_viewport_size({"width": 390, "height": 800})
    assert report.evaluate("document.documentElement.scrollWidth") == 390


def test_figures_fit_a_column_need_no_colour_and_have_no_overlapping_labels(sweep):
    folder, results = sweep
    kinds = worth_plots(results), task_plots(results)
    kinds += budget_plots(results.questions), question_plots(results.questions)
    with rc_context(STYLE):
        for name, _, figure in (plot for kind in kinds for plot in kind):
            assert b"/MediaBox [ 0 0 237.6 " in (folder / f"{name}.pdf").read_bytes()
            assert "<image" not in (folder / f"{name}.svg").read_text("utf-8")
            for axes in figure.axes:
                lines = [
                    getattr(one, "lines", [one])[0] for one in axes.get_legend_handles_labels()[0]
                ]
                marks = {(one.get_marker(), one.get_linestyle()) for one in lines}
                assert len(marks) >= len({one.get_color() for one in lines}), name
            boxes = drawn_texts(figure)
            assert all(figure.bbox.count_contains(box.padded(-1).corners()) == 4 for box in boxes)
            assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), name


def drawn_texts(figure):
    FigureCanvasAgg(figure).draw()
    boxes, draw = [], Text.draw

    def note(text, renderer):
        if text.get_visible() and text.get_text():
            assert text.get_fontsize() >= 7
            boxes.append(text.get_window_extent(renderer).padded(-0.5))
        draw(text, renderer)

    figure.set_layout_engine("none")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", note)
        figure.canvas.draw()
    assert len(boxes) > 5
    return boxes


def test_with_few_seeds_nothing_is_said_of_noise_or_intervals(hunch, visit, tmp_path):
    words = ["--seeds", 3, "--strategies", "reason,hybrid", "--set", "blocks=4", "--no-baselines"]
    words += ["--metric", "cost", "--metric=-looks"]
    told = hunch("compare", *words, "--question-seeds", 0, "--jobs", 1, "--out", "few", "--json")
    page = visit((tmp_path / "few" / "report.html").as_uri())
    said = page.inner_text("body").partition("\nTerms\n")[0]
    assert "within the noise" not in said and "95%" not in said
    assert page.inner_text("#rival") in json.loads(told.out)["answer"]
    looks = pd.read_csv("few/runs.csv").groupby("strategy").looks.mean()
    gap = f"scores {abs(looks.reason - looks.hybrid):.4g} lower on looks"
    assert ("do not differ" if looks.nunique() == 1 else gap) in page.inner_text(".other")
    assert "The baselines were not run" in page.inner_text("#rival")
    times = pd.read_csv("few/run_times.csv").groupby("strategy").answer_seconds.sum()
    ratio = re.search(r"took ([\d.]+) times as long", page.inner_text(".speed"))[1]
    assert float(ratio) == pytest.approx(times.hybrid / times.reason, 0.06)


WORLDS = np.random.default_rng(0).uniform(10, 200, 20)
NOISE = np.tile([9.0, -9.0], 10)


def answer_for(hybrid, even, reason=2 * WORLDS, **columns):
    costs = {"hybrid": hybrid, EVEN: even, "reason": reason}
    usual = {"solved": 1.0, "guess_work": 1.0, "guessed_share": 0.5}
    runs = pd.concat(
        pd.DataFrame({"strategy": name, "seed": range(20), "status": "ok", "cost": cost}).assign(
            **usual | (columns if name == "hybrid" else {})
        )
        for name, cost in costs.items()
    )
    design = {"strategies": ["hybrid"], "keys": {}, "baseline_strategy": "hybrid"}
    return WorthOfGuessing(
        SimpleNamespace(cells=[SimpleNamespace(values={})], **design), runs, COST
    )


@pytest.mark.parametrize(
    ("answer", "headline"),
    [
        (lambda: answer_for(WORLDS - 5, WORLDS), "Yes."),
        (lambda: answer_for(WORLDS + 5, WORLDS), "No."),
        (lambda: answer_for(WORLDS, WORLDS), "No: it makes no difference."),
        (lambda: answer_for(WORLDS - 1 + NOISE, WORLDS), "These runs cannot tell."),
        # It clearly beats the best rival, but not the second best.
        (lambda: answer_for(WORLDS - 1, WORLDS, WORLDS + 1 + NOISE), "These runs cannot tell."),
        (lambda: answer_for(WORLDS / 2, WORLDS, solved=1.0 * (NOISE > 0)), "No."),
        (
            lambda: answer_for(WORLDS / 2, WORLDS, guess_work=0.0, guessed_share=0.0),
            "No: it makes no difference.",
        ),
    ],
)
def test_the_headline_claims_only_what_the_runs_show(answer, headline):
    assert answer().headline == headline
