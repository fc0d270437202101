from itertools import combinations

import numpy as np
import pytest
from guessing import TWENTY, chance, exactly_one, fitted, vague_case
from support import truth

from mesa_hunch.reasoning import Atom, InputError, Laws, any_of
from mesa_hunch.reasoning.guessers import counting, population
from mesa_hunch.reasoning.logic.formula import labelled
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld, Move, covered, on
from mesa_hunch.worlds.blocks.clues import riddle_clues
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import block_names


@pytest.mark.parametrize("seed", range(3))
def test_the_population_agrees_with_a_count(seed, monkeypatch):
    laws, clues, _ = vague_case(8, 8, seed)
    weights = [0.7, 0.3, *[1] * (len(clues) - 2)][: len(clues)] if seed == 2 else None
    monkeypatch.setattr(counting, "MOST_WEIGHED", 10**6)
    exact = fitted("world", clues, laws, weights)
    exact.distribution()
    monkeypatch.setattr(counting, "counted", lambda *_: None)
    sampled = fitted("world", clues, laws, weights, samples=4000)
    assert max(abs(chance(sampled, atom) - chance(exact, atom)) for atom in laws.atoms) < 0.06
    assert (exact.method, sampled.method) == ("count", "kernel")


def test_the_classifier_makes_up_for_what_the_states_still_break():
    laws, clues, _ = vague_case(20, 30, 0)
    guesser = fitted("world", clues, laws, samples=2000)
    plain, classified = (
        np.mean(list(map(one.chance, clues)))
        for one in (guesser.unclassified(), guesser.distribution())
    )
    assert 1 - classified < (1 - plain) / 4


def test_the_population_lasts_and_follows_actions(monkeypatch):
    world = BlockWorld(BlockSettings(blocks=20), seed=1)
    top = next(
        block
        for block, below in world.start.items()
        if below != "Table" and block not in world.start.values()
    )
    others = [on(*pair) for pair in world.start.items() if pair[0] != top][:8]
    guesser = fitted("world", [*others, on(top, world.start[top]), f"~covered({top})"], TWENTY)
    guesser.distribution()
    # Neither a cold start nor a long search can now bring the block to the table.
    monkeypatch.delattr(population, "Walkers")
    monkeypatch.setattr(population, "MOST_STAGES", 3)
    changes = world.perform("agent", Move(top, "Table")).changes
    guesser.follow(changes)
    guesser.fit([*others, *(labelled(*change) for change in changes.items())])
    assert chance(guesser, on(top, "Table") & ~covered(world.start[top])) > 0.97
    for blocks in combinations(world.blocks[:6], 2):
        assert chance(guesser, on(*blocks) & on(*blocks[::-1])) < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_a_riddle_that_takes_resolution_for_ever_is_guessed(seed):
    rng = np.random.default_rng(seed)
    supports = random_supports(block_names(20), rng)
    guesser = fitted("world", riddle_clues(supports, 12, rng), TWENTY)
    assert all(guesser.guess(on(*pair)).answer for pair in supports.items())


def test_clues_that_no_random_state_fits_are_taken_in():
    names = block_names(20)
    clues = [f"on({a},{b}) | on({a},{c})" for a, b, c in zip(*[iter(names)] * 3, strict=False)]
    guesser = fitted("world", clues, TWENTY)
    assert min(chance(guesser, clue) for clue in clues) > 0.85
    assert chance(guesser, "on(A,B)") == pytest.approx(0.5, abs=0.2)
    assert chance(guesser, "on(A,T)") < 0.05


def test_a_clue_that_the_facts_reduce_to_a_literal_is_taken_as_one():
    guesser = fitted("world", ["on(C,D) | on(E,F)", "on(A,B) | on(C,G)", "on(E,Table)"], TWENTY)
    assert chance(guesser, "on(A,B) & on(C,D)") > 0.9


def test_two_thousand_clauses_still_point_to_their_model():
    rng, atoms = np.random.default_rng(0), [Atom(f"x{index}") for index in range(60)]
    state = frozenset(atoms[::2])
    drawn = (
        any_of(labelled(atoms[index], rng.random() < 0.5) for index in rng.choice(60, 3, False))
        for _ in range(2000)
    )
    guesser = fitted("uniform", [clause for clause in drawn if truth(clause, state)])
    assert np.mean([guesser.guess(atom).answer == (atom in state) for atom in atoms]) > 0.8


def test_a_prior_needs_only_to_draw():
    class Pits:
        def draw(self, count, rng):
            pits = rng.random((count, 2)) < 0.2
            return np.column_stack([pits, pits.any(axis=1)])

    atoms = [Atom("left"), Atom("right"), Atom("breeze")]
    laws = Laws(["breeze <-> left | right"], atoms, Pits())
    assert chance(fitted("world", ["breeze"], laws), "left") == pytest.approx(0.2 / 0.36, abs=0.02)
    with pytest.raises(InputError, match="Pits must draw"):
        fitted("world", [], Laws([], atoms[:2], Pits()))


def test_laws_without_a_prior_are_sampled_when_they_have_many_models():
    loose = Laws([f"a{index} -> b{index}" for index in range(10)])
    assert chance(fitted("world", [], loose), "b3") == pytest.approx(2 / 3, abs=0.04)
    tight = Laws([f"a{index} <-> ~b{index}" for index in range(20)])
    guesser = fitted("world", ["a3"], tight)
    assert chance(guesser, "b3") < 0.01
    assert chance(guesser, "b4") == pytest.approx(0.5, abs=0.1)
    with pytest.raises(InputError, match="contradict"):
        fitted("world", [], Laws(["p", "~p"]))


@pytest.mark.parametrize("seed", range(5))
def test_two_branches_keep_their_shares(seed):
    beliefs = [*(f"h -> x{n}" for n in range(20)), *(f"~h -> y{n}" for n in range(22))]
    # With h, the 22 y are free. Without it, the 20 x are.
    assert chance(fitted("uniform", beliefs, seed=seed), "h") == pytest.approx(0.8, abs=0.07)


def test_permutations_are_sampled_fairly():
    grid = [[Atom("at", row, column) for column in range(8)] for row in range(8)]
    lines = [*grid, *zip(*grid, strict=True)]
    guesser = fitted(
        "uniform", [belief for line in lines for belief in exactly_one(line)], samples=2000
    )
    # Of the permutations of eight, 14,833 leave nothing in its place.
    in_place = any_of(grid[index][index] for index in range(8))
    assert chance(guesser, in_place) == pytest.approx(1 - 14_833 / 40_320, abs=0.04)


def test_tight_clauses_give_no_false_certainty():
    rng, atoms, guesses = np.random.default_rng(0), [Atom("x", index) for index in range(100)], []
    for _ in range(4):
        world = {atom for atom in atoms if rng.random() < 0.5}
        clauses = (
            any_of(
                labelled(atoms[index], rng.random() < 0.5) for index in rng.choice(100, 3, False)
            )
            for _ in range(300)
        )
        guesser = fitted("uniform", [one for one in clauses if truth(one, world)], samples=128)
        guesses += [(guesser.guess(atom), atom in world) for atom in atoms]
    right = np.mean([guess.answer == true for guess, true in guesses])
    assert np.mean([guess.confidence for guess, _ in guesses]) == pytest.approx(right, abs=0.07)
