import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mesa_hunch.reasoning import InputError
from mesa_hunch.worlds.blocks.planning.pddl import parse_problem, read_problem
from mesa_hunch.worlds.blocks.planning.problem import BlockGoal


def problem(
    objects="a b c", init="(on c a) (ontable a) (ontable b)", goal="(and (on a b) (clear c))"
):
    sections = f"(:objects {objects})\n(:init {init})\n(:goal {goal})"
    return f"(define (problem p) (:domain blocks)\n{sections})"


@pytest.mark.parametrize(
    "text",
    [
        problem(),
        problem().upper().replace("A B C", "a b c"),
        problem("a b - block c -block", "(on c a) (on-table a) (on_table b) (arm-empty) (clear b)"),
        problem("a b c - block r - robot", goal="(and (and (on a b)) (clear c) (handempty r))"),
        problem("a b c r", "(on c a) (ontable a) (ontable b) (handempty r) (pickup a) (stack a b)"),
        problem("a b c table", "(on c a) (on a table) (on b TABLE) (clear table) (block a)"),
        problem(
            init="(on c a) ; (on a c)\n(ontable a) (ontable b) (not (on a b)) (= (total-cost) 0)"
        ),
        "(define (domain blocks) (:predicates (on ?x ?y)))\n" + problem(),
    ],
)
def test_every_spelling_gives_the_same_problem(text):
    read = parse_problem(text)
    assert read.blocks == ("a", "b", "c")
    assert read.start == {"c": "a", "a": "Table", "b": "Table"}
    assert read.goal == BlockGoal({"a": "b"}, ("c",))


def test_a_held_block_is_set_down():
    read = parse_problem(problem(init="(holding c) (ontable a) (ontable b)"))
    assert (read.held, read.start["c"]) == ("c", "Table")


@pytest.mark.parametrize(
    ("goal", "obstacle"),
    [
        ("(and)", None),
        ("(and (on a b) (on a b))", None),
        ("(and (on a b) (on b c) (on c a))", "the blocks form a cycle: a on b on c on a"),
        ("(and (on a c) (on b c))", "a and b cannot both rest on c"),
        ("(and (on a b) (ontable a))", "a cannot rest on both b and Table"),
        ("(and (on a b) (clear b))", "b cannot be clear with a on it"),
        ("(on a a)", "a cannot rest on itself"),
    ],
)
def test_an_impossible_goal_is_read_and_says_why(goal, obstacle):
    assert parse_problem(problem(goal=goal)).goal.obstacle() == obstacle


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (problem(init="(on c a) (ontable a)"), 3, "what b rests on"),
        (problem(init="(on c a) (on b a) (ontable a)"), 3, "cannot both rest on a"),
        (problem(init="(on c a) (on a c) (ontable b)"), 3, "cycle"),
        (problem(init="(on c a) (ontable c) (ontable a) (ontable b)"), 3, "both a and Table"),
        (problem(init="(on c a) (ontable a) (ontable b)\n(clear a)"), 4, "a cannot be clear"),
        (problem(init="(on c a) (holding a) (ontable b)"), 3, "in the hand and in a tower"),
        (problem(init="(holding c) (holding a) (ontable b)"), 3, "cannot hold both"),
        (problem(init="(holding c) (handempty) (ontable a) (ontable b)"), 3, "cannot be empty"),
        (problem(init="(at a b)"), 3, "(at ...) is not a fact of the block world"),
        (problem(init="(on a)"), 3, "cannot have 1 arguments"),
        (problem(goal="(on a z)"), 4, "no block 'z'"),
        (problem(goal="(or (on a b) (on b a))"), 4, "(or ...) cannot be used"),
        (problem(goal="(not (on a b))"), 4, "a goal cannot use (not ...)"),
        (problem(goal="(holding a)"), 4, "a goal cannot use (holding ...)"),
        (problem("a b c A"), 2, "named twice"),
        (problem()[:-1], 1, "never closed"),
        (problem() + ")", 4, "stands outside"),
        (problem() + problem(), 4, "a second problem"),
        (problem().replace(":goal", ":init"), 4, "a second (:init"),
        ("(define (domain blocks))", None, "this is a domain"),
        ("", None, "there is no problem"),
        ("(" * 5_000, 1, "nested"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, text, line, cause):
    (path := tmp_path / "p.pddl").write_text(text)
    with pytest.raises(InputError) as caught:
        read_problem(path)
    assert (caught.value.file, caught.value.line) == (path, line)
    assert cause in caught.value.cause


TOKENS = re.findall(r"[()]|[^\s()]+", problem())
PIECES = [
    *TOKENS,
    "",
    "-",
    "()",
    "not",
    "table",
    "holding",
    "handempty",
    "=",
    "?x",
    "(holding a b)",
]


@settings(max_examples=500)
@given(st.dictionaries(st.integers(0, len(TOKENS) - 1), st.sampled_from(PIECES), max_size=3))
def test_a_damaged_file_is_refused_or_gives_a_whole_start(changes):
    try:
        read = parse_problem(" ".join(changes.get(*pair) for pair in enumerate(TOKENS)))
    except InputError:
        return
    assert sorted(read.start) == sorted(read.blocks)
