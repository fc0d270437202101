import json
from pathlib import Path


def write(goal, init="(ON C A) (ONTABLE A) (ONTABLE B)"):
    text = f"(define (problem p) (:objects A B C) (:INIT {init}) (:goal {goal}))"
    Path("p.pddl").write_text(text, encoding="utf-16")
    return "p.pddl"


def test_moves(hunch):
    path = write("(and (on a b) (on b c))")
    moves = [["c", "table"], ["b", "c"], ["a", "b"]]
    assert json.loads(hunch("plan", path, "--json").out) == {"solvable": True, "moves": moves}
    assert hunch("plan", path, "--optimal").out.endswith("A to B\n3 moves, the fewest possible.\n")


def test_an_empty_goal_needs_no_moves(hunch):
    assert json.loads(hunch("plan", write("(and)"), "--json").out) == {
        "solvable": True,
        "moves": [],
    }


def test_unsolvable_is_an_answer(hunch):
    done = hunch("plan", write("(and (on a c) (on b c))"), "--json")
    cause = "A and B cannot both rest on C"
    assert (done.code, json.loads(done.out)) == (
        0,
        {"solvable": False, "moves": [], "cause": cause},
    )


def test_a_held_block_is_reported(hunch):
    done = hunch("plan", write("(on a b)", "(holding c) (ontable a) (ontable b)"), "--json")
    assert json.loads(done.out)["put_down_first"] == "c"


def test_an_illegal_start_is_bad_input(hunch):
    done = hunch("plan", write("(and)", "(on a b)"))
    assert (done.code, done.out) == (2, "")
    assert done.err == "error: p.pddl, line 1: the start does not say what B rests on\n"
