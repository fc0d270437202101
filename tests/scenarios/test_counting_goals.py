import pytest
from support import legal_supports, truth

from mesa_hunch.scenarios import HunchModel, load_scenario
from mesa_hunch.worlds.blocks.planning.goals import solved_way
from mesa_hunch.worlds.blocks.spelling import BlockSpelling
from mesa_hunch.worlds.blocks.vocabulary import on, state_of

ON_THE_TABLE = ", ".join(f"ontable({block})" for block in "ABCDEFGH")


@pytest.mark.parametrize(
    "goal",
    [
        f"exactly 5 of ({ON_THE_TABLE})",
        "forall x: ontable(x) <-> x = A",
        "forall x, y: on(x,y) -> ontable(y)",
    ],
)
def test_an_agent_with_counting_clues_reaches_a_counted_or_quantified_goal(goal):
    changes = {"world.goal": goal, "world.clue_kind": "count", "agent.strategy": "reason"}
    model = HunchModel(load_scenario("fog", changes))
    assert not truth(model.world.goal, model.world.state)
    while model.running:
        model.step()
    assert truth(model.world.goal, model.world.state)


@pytest.mark.parametrize(
    "text",
    [
        "exactly 2 of (ontable(A), ontable(B), clear(C), on(D,A))",
        "~at most 1 of (on(A,B), on(B,C), on(C,A))",
        "at least 3 of (on(A,B), on(B,C), on(C,A))",
    ],
)
def test_a_solved_way_makes_the_goal_true_wherever_the_other_blocks_are(text):
    goal = BlockSpelling("ABCD").formula(text)
    states = [*map(state_of, legal_supports("ABCD"))]
    for start in states[::9]:
        way = solved_way(goal, "ABCD", start)
        assert (way is not None) == any(truth(goal, state) for state in states)
        if way:
            assert {truth(goal, state) for state in states if truth(way.formula, state)} == {True}


def test_a_solved_way_moves_the_top_of_a_tower_rather_than_its_foot():
    goal = BlockSpelling("ABC").formula("at least 2 of (ontable(A), ontable(B), ontable(C))")
    way = solved_way(goal, "ABC", {on("A", "B"), on("B", "C"), on("C", "Table")})
    assert way.supports == {"A": "Table", "C": "Table"}
