import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from guessing import chance, legal
from sklearn.linear_model import Ridge

from mesa_hunch.reasoning import Atom, Laws, SimilarityClassifier, parse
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
    assert {reminder.row for reminder in told.account(A).remembered} <= set(range(15, 20))
    assert told.account(A).remembered


def test_experience_reaches_a_prior_that_has_no_moves():
    class Coins:
        def draw(self, count, rng):
            return rng.random((count, 3)) < 0.5

    for beliefs, question in (([], "a <-> b"), (["c"], "~a")):
        drawn = chance(experienced(TWO_KINDS, beliefs, Laws([], atoms, Coins())), question)
        moved = chance(experienced(TWO_KINDS, beliefs, Laws([], atoms)), question)
        assert drawn == pytest.approx(moved, abs=0.1)
        assert drawn > 0.85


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
    assert misled.account(letters[-1]).remembered == []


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
    idle = [Atom("x", index) for index in range(8)]
    top = experienced(TWO_KINDS, [*idle, "c & d"]).evidence(B)[0]
    assert (top.belief, top.weight < -0.15) == (parse("c & d"), True)


def test_the_digits_example_beats_both_of_its_baselines():
    example = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "digits.py"))
    right = example["accuracies"](20).mean()
    assert right["clues and experience"] > right["commonest value"] + 0.03
    assert right["commonest value"] > right["clues alone"]


@pytest.mark.parametrize("also", [[], ["x | y"]], ids=["at hand", "moved"])
@pytest.mark.parametrize("noise_is_believed", [False, True])
@pytest.mark.parametrize(("days", "rate"), [(1000, 0.01), (100, 0.5)])
def test_a_perfect_cause_is_found_however_rare_and_among_noise(days, rate, noise_is_believed, also):
    rng, rain = np.random.default_rng(0), np.arange(days) < days * rate
    noise = {f"noise{number}": rng.random(days) < 0.5 for number in range(60)}
    told = ["wet", *also, *list(noise)[: 30 * noise_is_believed]]
    model = SimilarityClassifier(experience={"rain": rain, "wet": rain, **noise}, samples=300)
    assert model.fit(told, [True] * len(told)).predict_proba(["rain"])[0, 1] > 0.85


@pytest.mark.parametrize("name", ["nltcs", "plants", "jester", "mushrooms"])
def test_a_real_table_is_guessed_as_well_as_by_a_ridge_on_its_rows(name, outside_data):
    table = pd.read_csv(outside_data / "tables" / f"{name}.csv")
    past, rng, errors = table[:300], np.random.default_rng(0), []
    for _, row in table[300:340].iterrows():
        known, asked = map(list, np.split(rng.permutation(table.columns), [table.shape[1] // 4]))
        ours = SimilarityClassifier(experience=past).fit(known, row[known]).predict_proba(asked)
        ridge = Ridge(10).fit(past[known].values, past[asked].values).predict([row[known]])
        errors.append(
            [np.mean((one - row[asked]) ** 2) for one in (ours[:, 1], ridge[0].clip(0, 1))]
        )
    ours, theirs = np.mean(errors, axis=0)
    assert ours < theirs + 0.003


@pytest.mark.parametrize(("days", "least", "most"), [(1, 0.6, 0.85), (3, 0.8, 0.97), (50, 0.98, 1)])
def test_a_few_days_give_no_certainty(days, least, most):
    rain = [True, False] * days
    model = SimilarityClassifier(experience={"rain": rain, "wet": rain}).fit(["wet"], [True])
    assert least < model.predict_proba(["rain"])[0, 1] < most


def test_close_rows_show_what_no_linear_rule_does():
    a, b = np.random.default_rng(0).random((2, 200)) < 0.5
    model = SimilarityClassifier(experience={"a": a, "b": b, "differ": a ^ b})
    assert model.fit(["a", "b"], [True, False]).predict_proba(["differ"])[0, 1] > 0.8
    assert model.fit(["a", "b"], [True, True]).predict_proba(["differ"])[0, 1] < 0.2
