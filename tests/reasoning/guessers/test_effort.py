"""A guess comes at once, improves with effort, and stays within its limits."""

import numpy as np
import pytest
from guessing import TWENTY, chance, counted, exactly_one, fitted, legal, vague_case
from support import truth

from mesa_hunch.reasoning import Atom, InputError, Laws, any_of, exactly, parse, sample_states
from mesa_hunch.reasoning.guessers import counting
from mesa_hunch.reasoning.guessers.experience import Experience
from mesa_hunch.reasoning.guessers.kernel_guesser import KernelGuesser
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld, block_laws, on
from mesa_hunch.worlds.blocks.vocabulary import state_of, towers_of


def brier_score(kind, effort=None):
    errors = []
    for seed in range(4):
        laws, clues, supports = vague_case(20, 30, seed)
        guesser, state = fitted(kind, clues, laws, effort=effort), state_of(supports)
        errors += [(chance(guesser, atom) - (atom in state)) ** 2 for atom in laws.atoms]
    return np.mean(errors)


def test_the_kernel_betters_the_laws_and_effort_betters_the_kernel():
    scores = [brier_score("prior"), *(brier_score("world", one) for one in (0, 2_000, None))]
    assert scores[0] > 1.2 * scores[1]
    assert scores[1] > 1.2 * max(scores[2:])


def blocks_case(blocks):
    laws, clues, _ = vague_case(blocks, 30, 0)
    return laws, clues


MINES = [Atom("mine", number) for number in range(200)]
CASES = {
    "moved": blocks_case(20),
    "listed": blocks_case(8),
    "diagram": (
        Laws(),
        [exactly(30, MINES), *(exactly(1, MINES[at : at + 5]) for at in range(40))],
    ),
    "solver": (Laws(), exactly_one(MINES[:30])),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("effort", [30, 300, 3_000])
def test_effort_bounds_the_work_beyond_a_first_answer(case, effort):
    laws, beliefs = CASES[case]
    at_once, bounded = (fitted("world", beliefs, laws, effort=one) for one in (0, effort))
    for guesser in (at_once, bounded):
        for belief in beliefs[:10]:
            guesser.guess(belief.atoms[0])
    assert at_once.method == "kernel"
    assert bounded.work <= 1.3 * at_once.work + effort + len(beliefs) * 3 + 100


@pytest.mark.parametrize("case", CASES)
def test_a_deadline_that_has_passed_leaves_the_first_answer(case):
    laws, beliefs = CASES[case]
    hurried, question = fitted("world", beliefs, laws), beliefs[0].atoms[0]
    hurried.limit(None, 0.0)
    assert hurried.guess(question) == fitted("world", beliefs, laws, effort=0).guess(question)
    hurried.limit(None, None)
    unhurried = fitted("world", beliefs, laws)
    assert chance(hurried, question) == pytest.approx(chance(unhurried, question), abs=0.02)


def test_a_count_is_used_once_it_fits_within_the_effort():
    laws, clues, _ = vague_case(5, 4, 0)
    methods = []
    for effort in (5, 50):
        guesser = fitted("world", clues, laws, effort=effort)
        guesser.guess(laws.atoms[0])
        methods.append(guesser.method)
    assert methods == ["kernel", "count"]
    with pytest.raises(InputError, match="effort"):
        fitted("world", [], effort=-1)


@pytest.mark.parametrize("cells", [5, 17, 60])
@pytest.mark.parametrize("moved", [False, True])
def test_rates_hold_however_the_states_are_found(cells, moved, monkeypatch):
    if moved:
        monkeypatch.setattr(counting.Counts, "exact_for", lambda *_: None)
    fires = [Atom("fire", cell) for cell in range(cells)]
    for seed in range(3):
        guesser = fitted("world", [any_of(fires)], Laws(rates={"fire": 0.05}), seed=seed)
        expected = 0.05 / (1 - 0.95**cells)
        assert chance(guesser, fires[0]) == pytest.approx(expected, abs=0.04 if moved else 1e-6)


def test_doubted_beliefs_keep_their_weight_when_a_solver_supplies_the_states(monkeypatch):
    monkeypatch.setattr(counting.Counts, "exact_for", lambda *_: None)
    monkeypatch.setattr(KernelGuesser, "_is_stuck", lambda *_: True)
    rare = [~Atom("fire", cell) for cell in range(20)]
    guesser = fitted("world", ["p ^ q", *rare], weights=[1] + [0.9] * 20)
    assert (np.mean([chance(guesser, one) for one in rare]), guesser.is_rough) == (
        pytest.approx(0.95, abs=0.02),
        True,
    )


@pytest.mark.parametrize("effort", [0, None])
def test_sampled_states_are_as_likely_as_a_count_says(effort):
    laws, beliefs = block_laws("ABCD"), [parse("on(A,B) | on(A,C)"), parse("covered(D)")]
    states, lawful = sample_states(beliefs, 2000, laws, effort=effort), legal("ABCD")
    assert set(states) == {one for one in lawful if all(truth(each, one) for each in beliefs)}
    for atom in laws.atoms:
        share = np.mean([atom in state for state in states])
        assert share == pytest.approx(counted(lawful, beliefs, atom), abs=0.1)


@pytest.mark.parametrize("effort", [0, 2_000, None])
@pytest.mark.parametrize("remembered", [0, 10])
def test_sampled_states_of_a_large_world_are_lawful_and_fit(effort, remembered):
    world = BlockWorld(BlockSettings(blocks=20, habits=1), seed=0)
    beliefs = [on(*pair) for pair in list(world.start.items())[:6]]
    values = world.experience(remembered).values.copy()
    values[:, ::3] = np.nan
    experience = Experience(world.experience(remembered).atoms, values)
    for state in sample_states(beliefs, 5, TWENTY, experience=experience, effort=effort):
        supports = dict(atom.args for atom in state if atom.name == "on")
        assert sum(map(len, towers_of(supports))) == 20
        assert state == state_of(supports) >= set(beliefs)


def test_no_state_is_sampled_from_beliefs_that_conflict():
    with pytest.raises(InputError, match="no state"):
        sample_states(["p", "p -> q"], 1, Laws(["~q"]))
