from itertools import pairwise

import pytest
from guessing import LETTERS, TWENTY, chance, counted, exactly_one, fitted, legal, random_case
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import Atom, InputError, Laws, all_of, any_of, parse
from mesa_hunch.reasoning.guessers.factory import make_guesser
from mesa_hunch.reasoning.logic.formula import labelled
from mesa_hunch.worlds.blocks import on
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import block_names


@given(st.lists(formulas(), max_size=4), formulas("rstu"), st.sets(st.sampled_from(LETTERS)))
def test_uniform_is_the_share_of_the_models(told, question, state):
    beliefs = [labelled(each, truth(each, state)) for each in told]
    expected = counted(interpretations(LETTERS), beliefs, question)
    assert chance(fitted("uniform", beliefs), question) == pytest.approx(expected)
    assert chance(fitted("world", beliefs), question) == pytest.approx(expected)


@pytest.mark.parametrize("with_prior", [True, False])
def test_world_is_the_share_of_the_legal_states_as_beliefs_come_and_go(with_prior):
    laws = block_laws("ABCD")
    guesser = make_guesser("world", laws if with_prior else Laws(list(laws), laws.atoms))
    for seed in range(6):
        _, beliefs, questions = random_case(4, 6, seed)
        for held in (beliefs[:3], beliefs[:4], beliefs, beliefs[2:], []):
            guesser.fit(held)
            for question in questions[:8]:
                expected = counted(legal("ABCD"), held, question)
                assert chance(guesser, question) == pytest.approx(expected)


def test_atoms_outside_the_laws_join_in():
    beliefs = [parse("wet <-> on(A,B)"), parse("wet | rain")]
    states = [
        state | extra
        for state in legal("ABC")
        for extra in interpretations([Atom("wet"), Atom("rain")])
    ]
    guesser = fitted("world", beliefs, block_laws("ABC"))
    for question in map(parse, ["wet", "rain & covered(B)"]):
        assert chance(guesser, question) == pytest.approx(counted(states, beliefs, question))


def test_a_weight_is_the_chance_that_a_belief_is_sound():
    guesser = fitted("uniform", ["p", "q", "r"], weights=[1.0, 0.8, 0.4])
    assert [chance(guesser, atom) for atom in "pqr"] == pytest.approx([1.0, 0.9, 0.7])
    assert chance(fitted("world", ["on(A,B)"], TWENTY, [0.8]), "on(A,B)") == pytest.approx(
        0.81, abs=0.05
    )
    with pytest.raises(InputError, match="weight"):
        fitted("world", ["p"], weights=[0.0])


@pytest.mark.parametrize("size", [17, 24])
def test_beliefs_that_no_coin_flip_fits_still_give_the_right_chance(size):
    atoms = [Atom("s", index) for index in range(size)]
    guesser = fitted("world", exactly_one(atoms))
    assert chance(guesser, any_of(atoms[:5])) == pytest.approx(5 / size, abs=0.005)


def test_one_long_belief_is_counted_as_its_clauses_would_be():
    atoms = [Atom("s", index) for index in range(20)]
    ways = (all_of(labelled(atom, atom is chosen) for atom in atoms) for chosen in atoms)
    assert chance(fitted("world", [any_of(ways)]), atoms[0]) == pytest.approx(0.05, abs=0.005)


def test_the_method_says_whether_the_states_were_counted():
    names = block_names(20)
    tower = [on(*pair) for pair in pairwise(names)]
    for known, method in ((11, "kernel"), (12, "count")):
        guesser = fitted("world", tower[:known], TWENTY)
        guesser.guess(tower[-1])
        assert guesser.method == method


def test_only_the_part_that_a_question_is_about_is_counted():
    chain = [f"x{n} | x{n + 1}" for n in range(40)]
    guesser = fitted("world", [*chain, "x3", "~p"], Laws(["p | q | x0"]))
    fitting = interpretations(list(map(Atom, ["q", "x0", "x1", "x2"])))
    expected = counted(fitting, list(map(parse, [*chain[:2], "q | x0"])), parse("x0 & x2"))
    assert (chance(guesser, "x0 & x2"), guesser.method) == (pytest.approx(expected), "count")
    # Far from either end, a chain's atom is true with chance (5 + √5) / 10.
    assert chance(guesser, "x20") == pytest.approx((5 + 5**0.5) / 10)
