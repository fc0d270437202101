import json

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.stats import ks_2samp

from mesa_hunch.reasoning import InputError, parse, similarity_matrix
from mesa_hunch.reasoning.scores import calibration_error
from mesa_hunch.scenarios.formula_study import data, fresh_worlds, open_questions, published
from mesa_hunch.scenarios.formula_study.data import generate, read_published


def rows_of(table, rows):
    return [row for name, row in rows if name == table]


@pytest.fixture(scope="module", params=[12, 20, 30])
def theirs(request, outside_data):
    return read_published(request.param, outside_data / "formulas")


def test_our_matrices_equal_the_authors(theirs):
    assert np.abs(theirs.matrix - theirs.published_matrix).max() <= 1e-12


def test_generated_formulas_are_like_the_authors(theirs):
    sizes = [[len(f.atoms) for f in data.formulas] for data in (theirs, generate(theirs.atoms, 0))]
    assert ks_2samp(*sizes, method="asymp").pvalue > 0.01


def test_the_papers_method_comes_near_its_printed_accuracies(theirs):
    for row in rows_of("table1", published.table_one(theirs, 30, 0)):
        if row["columns"] == "all":
            assert abs(row["accuracy"] - row["printed_accuracy"]) < 0.03 + row["accuracy_ci"]


def test_world_and_uniform_beat_the_paper_on_its_own_data(theirs, monkeypatch):
    monkeypatch.setattr(open_questions, "GUESSERS", ("world", "uniform", "paper"))
    rows = rows_of("guessers", open_questions.accuracies(theirs, 10, 0))
    score = {row["method"]: row["accuracy"] for row in rows}
    assert score["world"] > 0.94 > score["uniform"] > max(0.8, score["paper"])


def test_world_beats_the_laws_alone_and_is_calibrated_where_it_must_sample():
    rights, confidences, baseline = [], [], []
    for seed in range(60):
        trial = fresh_worlds.draw_trial(16, "formulas", 80, np.random.default_rng(seed))
        right, confidence = trial.guessed("world", seed)
        rights += [right]
        confidences += [confidence]
        baseline += [trial.guessed("prior", seed)[0]]
    assert np.mean(rights) > np.mean(baseline) + 0.005
    unsure = np.array(confidences) < 0.999
    assert calibration_error(np.array(confidences)[unsure], np.array(rights)[unsure]) < 0.02


def test_clashing_guesses_by_hand():
    formulas = list(map(parse, ["p & q", "p", "r", "s & ~s"]))
    answers = np.array([True, False, True, True])
    clashes = open_questions.clashing(formulas, similarity_matrix(formulas), answers)
    assert clashes.tolist() == [True, True, False, True]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "a row for each"),
        (lambda text: text.replace("\nTrue", "\nFalse", 1), "line 2: 'False' is not"),
        (lambda text: text.replace(",0.9375", ",much", 1), "line 2: expected 500"),
        (lambda text: text.replace("AonB", "AonZ", 1), "line 1"),
    ],
)
def test_a_spoilt_file_is_refused_with_the_cause(outside_data, tmp_path, spoil, cause):
    text = (outside_data / "formulas" / "12_500_base.csv").read_text(encoding="utf-8")
    (tmp_path / "12_500_base.csv").write_text(spoil(text), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_published(12, tmp_path)


def test_the_command_writes_every_table_and_never_overwrites(hunch, tmp_path, monkeypatch):
    monkeypatch.setattr(data, "FORMULAS", 100)
    monkeypatch.setattr(fresh_worlds, "LARGE_WORLDS", {8: 40})
    monkeypatch.setattr(fresh_worlds, "QUESTIONS", 50)
    command = ("reproduce", "formulas", "--splits", 2, "--worlds", 2, "--out", "study", "--json")
    finished = hunch(*command)
    found = json.loads(finished.out)
    assert (finished.code, len(found["table1"]), len(found["table2"])) == (0, 24, 10)
    for row in found["contradictions"]:
        if row["method"] == "world":
            assert row["same_for_negation"] == row["against_entailed"] == 0
    report = (tmp_path / "study" / "report.md").read_text(encoding="utf-8")
    written = [path.name for path in (tmp_path / "study").iterdir() if path.suffix != ".md"]
    assert {"confusion.png", "confusion_2.pdf", "by_size.svg"} <= set(written)
    widths = {imread(path).shape[1] for path in (tmp_path / "study").glob("*.png")}
    assert widths == {660}  # One column of a paper, at 200 dots an inch.
    assert all(f"({name})" in report for name in written)
    assert hunch(*command).code == 2


def test_bad_options_leave_nothing_behind(hunch, tmp_path):
    assert "12_500_base.csv" in hunch("reproduce", "formulas", "--data", "nowhere").err
    assert hunch("reproduce", "formulas", "--data", ".", "--stated-rules").code == 2
    assert not list(tmp_path.iterdir())
