import csv
import json

import pytest
from scipy.stats import pearsonr

pytestmark = pytest.mark.usefixtures("text")

RAIN = ("A woman is dancing in the rain", "A woman is dancing in the rain outside")


def test_two_sentences_show_their_forms_drops_and_score(hunch):
    out = hunch("sentences", *RAIN).out
    assert "A: woman_N(x1) & dance_V(x2) & AGENT_SR(x2,x1)" in out
    assert "B from A: undetermined, 5 of 6 kept; dropped outside_M(x4)" in out
    expected = 5 * ((1 + 3 / 4) / 2 + 1 + (1 + 5 / 6) / 2) / 3
    assert f"Score: {expected:.2f} of 5 (untrained)" in out
    record = json.loads(hunch("sentences", *RAIN, "--json").out)
    assert record["score"] == pytest.approx(expected, abs=1e-4)
    assert record["modes"]["Full"]["b"]["dropped"] == ["outside_M(x4)"]


def test_a_spent_budget_is_reported(hunch, tmp_path):
    assert "A from B: timeout, 1 of 3 kept" in hunch("sentences", *RAIN, "--budget", 1).out
    (tmp_path / "pairs.txt").write_text("\t".join(RAIN))
    assert "ran out on 1 of" in hunch("sentences", "--pairs", "pairs.txt", "--budget", 1).err


def test_train_save_and_load(hunch, tmp_path, write_set, scored_pairs):
    write_set(tmp_path / "train", "mine", scored_pairs)
    pairs = ("sentences", "--pairs", "train/STS.input.mine.txt", "--json")
    trained = hunch(*pairs, "--train", "train", "--save", "model.json")
    assert "Training" in trained.err and "Scoring" in trained.err
    records = list(map(json.loads, trained.out.splitlines()))
    assert [(r["a"], r["b"]) for r in records] == [pair[:2] for pair in scored_pairs]
    assert [r["score"] for r in records] == pytest.approx([p[2] for p in scored_pairs], abs=0.5)
    assert hunch(*pairs, "--model", "model.json").out == trained.out
    assert "(trained)" in hunch("sentences", *RAIN, "--model", "model.json").out
    assert hunch("sentences", "--train", "train", "--save", "model.json").code == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give two sentences"),
        (("A cat.",), "give two sentences"),
        (("", "A cat."), "empty"),
        ((*RAIN, "--pairs", "x"), "not both"),
        ((*RAIN, "--save", "x"), "need --train"),
        ((*RAIN, "--train", "."), "expected pairs in STS.input"),
        ((*RAIN, "--model", "x"), "No such file"),
    ],
)
def test_bad_input(hunch, arguments, cause):
    done = hunch("sentences", *arguments)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_reproduce_writes_tables_that_follow_from_its_predictions(
    hunch, tmp_path, write_set, scored_pairs
):
    write_set(tmp_path / "sts" / "train", "MSRvid", scored_pairs[::3])
    write_set(tmp_path / "sts" / "test-gold", "MSRvid", scored_pairs[1::3])
    done = hunch("reproduce", "sentences", "--data", "sts", "--out", "out", "--json")
    report = json.loads(done.out)
    with open(tmp_path / "out" / "predictions.csv") as file:
        rows = list(csv.DictReader(file))
    table = {row["system"]: row for row in report["table5"]}
    assert table["All"]["printed"] == 0.8602
    assert table.pop("Bär et al. (2012)")["printed"] == 0.8739
    for system, result in table.items():
        ours, gold = ([float(row[column]) for row in rows] for column in (system, "gold"))
        assert result["pearson"] == pytest.approx(pearsonr(ours, gold).statistic)
    for row in report["ablation"]:
        assert row["gain"] == pytest.approx(
            table[row["system"]]["pearson"] - table[row["over"]]["pearson"]
        )
    assert len((tmp_path / "out" / "table5.csv").read_text(encoding="utf-8").splitlines()) == 11
