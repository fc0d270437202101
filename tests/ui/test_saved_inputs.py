"""Small files as people save them give the right result, or an error that names the cause."""

import json
from pathlib import Path

import pytest

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"


@pytest.mark.parametrize(
    ("name", "column"), [("other-column.csv", "reviewed"), ("negated-column.csv", "negated")]
)
def test_a_column_is_truth_only_if_its_heading_says_so(hunch, name, column):
    finished = hunch("ask", INPUTS / name, "p")
    assert finished.code == 2 and f"'{column}'" in finished.err


@pytest.mark.parametrize("name", ["hash-in-a-cell", "percent-in-a-cell", "hash-as-heading"])
def test_a_line_that_fits_the_header_is_a_row(hunch, name):
    assert hunch("ask", INPUTS / f"{name}.csv", "p").out == "p: true (a stored belief)\n"


def test_a_heading_is_not_believed(hunch):
    told = json.loads(hunch("check", INPUTS / "heading-alone.csv", "--json").out)
    assert (told["beliefs"], told["model"]) == (1, {"p": True})


def test_english_without_blocks_suggests_the_option(hunch):
    error = hunch("ask", INPUTS / "english-without-blocks.txt", "on(B,A)").err
    assert "--blocks" in error and "title" not in error
    assert "--blocks" in hunch("ask", INPUTS / "heading-alone.csv", "Is B on A?").err


def test_a_model_has_every_declared_variable(hunch):
    told = json.loads(hunch("check", INPUTS / "unused-variables.cnf", "--json").out)
    assert told["model"] == {"x1": True, "x2": False, "x3": False}


def test_the_command_line_is_normalised_like_a_file(hunch):
    Path("kb.txt").write_text("café\n", encoding="utf-8")
    assert hunch("ask", "kb.txt", "\u200bcafe\u0301").out == "café: true (a stored belief)\n"


@pytest.mark.parametrize("command", [["check"], ["ask", "p | q"]])
def test_a_budget_may_be_none(hunch, command):
    arguments = command[0], INPUTS / "heading-alone.csv", *command[1:], "--budget"
    assert hunch(*arguments, "none").out == hunch(*arguments, 1000).out != ""
    for bad in ("-1", "many"):
        assert hunch(*arguments, bad).code == 2


def test_a_goal_that_is_set_aside_is_reported_with_its_cause(hunch):
    # A maintained goal that no towers satisfy is set aside whatever the guesser says.
    impossible = "world.goal=(on(A,B) | on(A,C)) & on(A,Table)"
    finished = hunch("run", INPUTS / "set-aside.toml", "--set", impossible, "--out", "out")
    summary = json.loads(Path("out/summary.json").read_text(encoding="utf-8"))
    ending = summary["agents"]["agent1"]["last_goal"]
    assert summary["goals"]["set_aside"] >= 1
    assert ending.startswith("set aside: ") and "no towers were found" in ending
    assert f"agent1: {ending}" in finished.out


def test_settings_and_names_are_normalised_too(hunch):
    Path("s.toml").write_text('[world]\nblocks = ["é", "B"]\n[[agents]]\nname = "Zoé"\n', "utf-8")
    finished = hunch("run", "s.toml", "--set", "world.goal=on(e\u0301,B)\u200b", "--out", "out")
    assert finished.code == 0, finished.err
    assert "Zoé" in hunch("explain", "out", "--agent", "Zoe\u0301").out
