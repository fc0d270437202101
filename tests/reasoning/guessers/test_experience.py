import runpy
from pathlib import Path

import numpy as np
import pytest
from guessing import chance, legal

from mesa_hunch.reasoning import Atom, Laws, parse
from mesa_hunch.reasoning.guessers.accounts import MOST_BELIEFS_RECALLED
from mesa_hunch.reasoning.guessers.experience import Experience
from mesa_hunch.reasoning.guessers.factory import make_guesser
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld, on
from mesa_hunch.worlds.blocks.clues import vague_clue
from mesa_hunch.worlds.blocks.laws import block_laws

A, B, C = atoms = tuple(map(Atom, "abc"))
# Either a and b go together and c is false, or the other way round.
TWO_KINDS = Experience(atoms, np.array([[1, 1, 0]] * 15 + [[0, 0, 1]] * 5, np.float32))


def experienced(experience, beliefs, laws=None, **options):
    guesser = make_guesser("world", laws or Laws(), **options)
    guesser.remember(experience)
    guesser.fit([parse(each) if isinstance(each, str) else each for each in beliefs])
    return guesser


def test_experience_gives_frequencies_and_what_goes_together():
    guesser = experienced(TWO_KINDS, [])
    assert (chance(guesser, "a"), guesser.method) == (pytest.approx(0.75, abs=0.06), "kernel")
    assert chance(guesser, "a <-> b") > 0.85
    told = experienced(TWO_KINDS, ["c"])
    assert chance(told, "a") < 0.25
    assert told.base(A) == pytest.approx(0.75, abs=0.06)
    assert {reminder.row for reminder in told.reminders()} <= set(range(15, 20))
    assert told.reminders()


def test_experience_reaches_a_prior_that_has_no_moves():
    class Coins:
        def draw(self, count, rng):
            return rng.random((count, 3)) < 0.5

    for beliefs, question in (([], "a <-> b"), (["c"], "~a")):
        drawn = chance(experienced(TWO_KINDS, beliefs, Laws([], atoms, Coins())), question)
        moved = chance(experienced(TWO_KINDS, beliefs, Laws([], atoms)), question)
        assert drawn == pytest.approx(moved, abs=0.05)
        assert drawn > 0.7


def test_laws_and_beliefs_overrule_experience():
    always = Experience(atoms, np.ones((50, 3), np.float32))
    assert chance(experienced(always, ["~a | ~b", "b"]), "a") < 0.02
    assert chance(experienced(always, [], Laws(["~a | ~c"])), "a & c") < 0.02


def test_misleading_experience_loses_its_say():
    letters = tuple(Atom("x", index) for index in range(12))
    always = Experience(letters, np.ones((50, 12), np.float32))
    assert chance(experienced(always, letters[:6]), letters[-1]) > 0.95
    misled = experienced(always, [~atom for atom in letters[:6]])
    assert chance(misled, letters[-1]) == pytest.approx(0.5, abs=0.06)
    assert misled.reminders() == []


def test_the_laws_fill_gaps_and_a_state_that_breaks_them_is_left_alone():
    laws = block_laws("ABC")
    loop = {parse("on(A,B)"): True, parse("on(B,A)"): True}
    experience = Experience.of(laws.atoms, [{parse("on(A,B)"): True}, loop])
    filled = Experience(laws.atoms, experience.completed(laws))
    fitting = [state for state in legal("ABC") if parse("on(A,B)") in state]
    assert {"covered(B)", "on(C,B)", "on(A,Table)", "on(B,A)"} <= set(map(str, filled.state(0)))
    for atom, value in filled.state(0).items():
        assert all((atom in state) == value for state in fitting)
    assert filled.state(1) == loop


def support_accuracy(states, new_habits=False):
    right = []
    for seed in range(6):
        world = BlockWorld(BlockSettings(blocks=15, habits=2, new_habits=new_habits), seed=seed)
        rng = np.random.default_rng(seed)
        clues = [vague_clue(world.start, rng) for _ in range(10)]
        guesser = experienced(world.experience(states), clues, world.rules.laws)
        for block, support in world.start.items():
            places = [place for place in (*world.blocks, "Table") if place != block]
            right.append(max(places, key=lambda at: chance(guesser, on(block, at))) == support)
    return np.mean(right)


def test_habits_help_only_those_who_have_seen_them():
    without = support_accuracy(0)
    assert support_accuracy(30) > without + 0.12
    assert support_accuracy(30, new_habits=True) == pytest.approx(without, abs=0.08)


@pytest.mark.parametrize("belief", ["c", "a", "~a & c"])
def test_a_lone_belief_gets_the_credit_for_all_that_it_changes(belief):
    told, untold = experienced(TWO_KINDS, [belief]), experienced(TWO_KINDS, [])
    (found,) = told.evidence(B)
    assert found.weight == pytest.approx(chance(told, "b") - chance(untold, "b"), abs=0.06)


def test_among_many_beliefs_a_conjunction_gets_the_credit_for_its_parts():
    idle = [Atom("x", index) for index in range(MOST_BELIEFS_RECALLED)]
    top = experienced(TWO_KINDS, [*idle, "c & d"]).evidence(B)[0]
    assert (top.belief, top.weight < -0.15) == (parse("c & d"), True)


def test_the_digits_example_beats_both_of_its_baselines():
    example = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "digits.py"))
    right = example["accuracies"](20).mean()
    assert right["clues and experience"] > right["commonest value"] + 0.03
    assert right["commonest value"] > right["clues alone"]
