import json
from itertools import combinations
from pathlib import Path
from random import Random

import pytest
from support import lacking, truth

from mesa_hunch.reasoning import Atom, parse
from mesa_hunch.reasoning.sentences import text_available
from mesa_hunch.ui import knowledge
from mesa_hunch.ui.commands import ask

SQUARE = "p | q\n~p | q\np | ~q\n~p | ~q"


def pigeons(holes):
    """One pigeon more than there are holes, which is hard to refute."""
    birds = range(holes + 1)
    housed = [" | ".join(f"at({bird},{hole})" for hole in range(holes)) for bird in birds]
    pairs = combinations(birds, 2)
    apart = [f"~at({a},{hole}) | ~at({b},{hole})" for a, b in pairs for hole in range(holes)]
    return "\n".join(housed + apart)


@pytest.fixture
def run(hunch):
    """Runs a command on these beliefs, and gives its JSON lines."""

    def run_on(command, beliefs, *arguments, name="kb.txt"):
        Path(name).write_text(beliefs, encoding="utf-8")
        done = hunch(command, name, *arguments, "--json")
        assert done.code == 0, done.err
        return [json.loads(line) for line in done.out.splitlines()]

    return run_on


def columns(reports, *keys):
    return [tuple(report[key] for key in keys) for report in reports]


@pytest.mark.parametrize("reasoner", ["resolution", "sat"])
def test_belief_then_proof_then_guess(run, reasoner):
    reports = run("ask", "p\np -> q\nr | s", "p", "q", "¬q", "r", "--reasoner", reasoner)
    assert columns(reports, "formula", "answer", "source", "outcome", "consistent") == [
        ("p", True, "belief", None, True),
        ("q", True, "proof", "proved", True),
        ("~q", False, "proof", "refuted", True),
        ("r", True, "guess", "undetermined", True),
    ]
    assert reports[1]["confidence"] == 1 > reports[3]["confidence"] > 0.5


def test_strategies(run):
    keys = ("answer", "source", "outcome")
    reasoned = run("ask", "p & q", "r", "--strategy", "reason")
    guessed = run("ask", "p & q", "p", "--strategy", "guess")
    assert columns(reasoned + guessed, *keys) == [
        (None, "none", "undetermined"),
        (True, "guess", None),
    ]


def test_a_guess_from_an_unfair_sample_comes_with_a_note(hunch, tmp_path):
    rng = Random(0)
    for parities, noted in ((3, False), (80, True)):
        # Flips cannot walk among the solutions of many parities, which are too many to list.
        lines = (" ^ ".join(f"x{n}" for n in rng.sample(range(100), 5)) for _ in range(parities))
        (tmp_path / "parities.txt").write_text("\n".join(lines))
        assert ("may be far off" in hunch("ask", "parities.txt", "x0 & x1").err) == noted


def test_a_timeout_is_never_a_no(run):
    beliefs = "\n".join(f"{line} | escape" for line in pigeons(4).split("\n"))
    (starved,) = run("ask", beliefs, "escape", "--strategy", "reason", "--budget", 5)
    assert (starved["answer"], starved["outcome"]) == (None, "timeout")
    assert starved["work"] <= 5
    assert run("ask", beliefs, "escape")[0]["outcome"] == "proved"


def test_questions_from_a_file_follow_the_others(run):
    Path("questions.txt").write_text("# mine\nq\n\n~p\n", encoding="utf-16")
    reports = run("ask", "p & q", "p", "--questions", "questions.txt")
    assert columns(reports, "formula", "answer") == [("p", True), ("q", True), ("~p", False)]


def test_contradictory_beliefs_void_every_answer_and_name_their_lines(run):
    for report in run("ask", "r\np\n# why\np -> q\ns\n~q", "r", "z"):
        assert columns([report], "answer", "outcome", "consistent") == [
            (None, "inconsistent", False)
        ]
        assert [belief["line"] for belief in report["conflict"]] == [2, 4, 6]


def test_a_conflict_that_only_a_question_finds_voids_earlier_answers(run, monkeypatch):
    monkeypatch.setattr(ask, "CHECK_BUDGET", 0)
    assert run("ask", f"r\n{pigeons(4)}", "r")[0]["consistent"] is None
    reports = run("ask", f"r\n{pigeons(4)}", "r", "z")
    assert columns(reports, "answer", "consistent") == [(None, False), (None, False)]


def test_blocks_add_the_laws_every_spelling_and_english(run):
    questions = ["covered(b)", "BonA", "Is C under A?", "on(b,tbl) | BonC", "on(A,A)"]
    reports = run("ask", "AonB\nNothing is on A.", *questions, "--blocks", "A,B,C")
    assert [report["answer"] for report in reports] == [True, False, False, True, False]
    assert "guess" not in [report["source"] for report in reports]


def test_a_loosely_read_belief_is_trusted_less(run):
    if not text_available():
        lacking("the text extra, its parser or WordNet is missing")
    (report,) = run("ask", "A is perched on B", "covered(B)", "--blocks", 3)
    assert report["answer"] is True
    assert 0 < report["confidence"] < 1


def test_a_pddl_start_is_a_knowledge_base(run):
    text = "(define (problem p) (:objects A B) (:INIT (ON A B) (ONTABLE B)) (:goal (and)))"
    reports = run("ask", text, "on(a,b)", "clear(b)", name="p.pddl")
    assert columns(reports, "formula", "answer") == [("on(A,B)", True), ("~covered(B)", False)]


def test_a_proof_is_shown_only_once_verified(run, hunch, monkeypatch):
    (report,) = run("ask", "r\np\np -> q", "q", "--proof")
    assert (report["proof"]["lines"], report["proof"]["verified"]) == ([2, 3], True)
    assert "Proof of q" in hunch("ask", "kb.txt", "q", "--proof").out
    monkeypatch.setattr(knowledge, "check_proof", lambda *_: False)
    with pytest.raises(RuntimeError, match="checker rejects"):
        hunch("ask", "kb.txt", "q", "--proof")


@pytest.mark.parametrize(
    ("beliefs", "arguments", "message"),
    [
        ("p\nq &", ["p"], "kb.txt, line 2, column 4: "),
        ("p", ["p", "q q"], "question 2, column 3: "),
        ("p", [], "there is no question"),
        ("p", ["p", "--strategy", "hybird"], "did you mean 'hybrid'"),
        ("AonB\nAonD", ["AonB", "--blocks", "A,B"], "line 2: there is no block 'D'"),
        ("put A on B", ["AonB", "--blocks", "A,B"], "is a command, not a statement"),
        ("p", ["p", "--blocks", "A,a"], "named twice"),
        ("p", ["p", "--blocks", "5000"], "1 to 100 blocks"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(hunch, beliefs, arguments, message):
    Path("kb.txt").write_text(beliefs)
    done = hunch("ask", "kb.txt", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


@pytest.mark.parametrize("reasoner", ["resolution", "sat"])
@pytest.mark.parametrize(
    ("beliefs", "consistent"),
    [
        (" | ".join(f"(x{n} & y{n})" for n in range(1, 31)), True),
        (SQUARE, False),
        ("p cnf 2 1\n1 2 0\n%\n0", True),
        ("p cnf 2 1\n1\n2\n0", True),
        ("p cnf 1 2\n1 0 -1 0", False),
        ("false", False),
        ("", True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_check(run, reasoner, beliefs, consistent):
    (report,) = run("check", beliefs, "--reasoner", reasoner)
    assert report["consistent"] is consistent
    assert ("model" in report, bool(report.get("conflict"))) == (consistent, not consistent)


def test_the_model_satisfies_the_beliefs(run):
    beliefs = ["p ^ q ^ r", "p -> ~r", "q <-> r | s", "s | p"]
    (report,) = run("check", "\n".join(beliefs))
    state = {Atom(name) for name, value in report["model"].items() if value}
    assert all(truth(parse(belief), state) for belief in beliefs)


def test_out_of_budget_is_unknown(run, hunch):
    assert run("check", SQUARE, "--budget", 0)[0]["consistent"] is None
    assert hunch("check", "kb.txt", "--budget", 0).out.startswith("Unknown")


def test_a_conflict_with_the_laws_is_shown_by_its_lines(hunch):
    Path("kb.txt").write_text("on(A,B)\nclear(C)\nB is on A")
    lines = hunch("check", "kb.txt", "--blocks", "A,B,C", "--proof").out.splitlines()
    assert lines[1:4] == [
        "  line 1: on(A,B)",
        "  line 3: on(B,A)",
        "Proof that the beliefs conflict",
    ]
