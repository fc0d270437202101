from collections import Counter
from functools import cache
from itertools import combinations, compress

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from support import formulas, interpretations, legal_supports, truth

from mesa_hunch.reasoning import Atom, Guess, InputError, Laws, all_of, any_of, parse
from mesa_hunch.reasoning.guessers import growth
from mesa_hunch.reasoning.guessers.factory import GUESSERS, make_guesser
from mesa_hunch.reasoning.guessers.literals import forced
from mesa_hunch.reasoning.guessers.ridge import StateRidge
from mesa_hunch.reasoning.kernel.states import coin_flips
from mesa_hunch.reasoning.logic.formula import atoms_of, labelled
from mesa_hunch.reasoning.logic.random_formulas import random_formulas
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import block_names, state_of

LETTERS = [Atom(name) for name in "pqrstu"]
TWENTY = block_laws(block_names(20))
CLASSIFIERS = [
    LogisticRegression,
    KNeighborsClassifier(),
    RandomForestClassifier(3),
    SVC(kernel="precomputed"),
]


def fitted(kind, beliefs, laws=None, weights=None, **options):
    guesser = make_guesser(kind, laws or Laws(), **options)
    guesser.fit([parse(each) if isinstance(each, str) else each for each in beliefs], weights)
    return guesser


def chance(guesser, question):
    answer, confidence = guesser.guess(parse(question) if isinstance(question, str) else question)
    return confidence if answer else 1 - confidence


def counted(states, beliefs, question):
    fitting = [state for state in states if all(truth(belief, state) for belief in beliefs)]
    return np.mean([truth(question, state) for state in fitting])


@cache
def legal(blocks):
    return list(map(state_of, legal_supports(blocks)))


def random_case(blocks, beliefs, seed):
    rng, names = np.random.default_rng(seed), block_names(blocks)
    laws, state = block_laws(names), state_of(random_supports(names, rng))
    held = [
        labelled(each, truth(each, state)) for each in random_formulas(laws.atoms, beliefs, rng)
    ]
    return laws, held, random_formulas(laws.atoms, 30, rng)


@given(st.lists(formulas(), max_size=4), formulas("rstu"), st.sets(st.sampled_from(LETTERS)))
def test_uniform_is_the_share_of_the_models(told, question, state):
    beliefs = [labelled(each, truth(each, state)) for each in told]
    expected = counted(interpretations(LETTERS), beliefs, question)
    assert chance(fitted("uniform", beliefs), question) == pytest.approx(expected)
    assert chance(fitted("world", beliefs), question) == pytest.approx(expected)


@given(formulas(), st.booleans(), st.dictionaries(st.sampled_from(LETTERS), st.booleans()))
def test_forced_literals_do_follow(formula, wanted, settled):
    models = [
        state
        for state in interpretations(LETTERS)
        if truth(formula, state) == wanted and all((a in state) == settled[a] for a in settled)
    ]
    literals = forced(formula, wanted, settled.get)
    if literals is None:
        assert not models
    else:
        assert all((atom in state) == value for state in models for atom, value in literals)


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


@pytest.mark.parametrize("kind", ["world", "uniform"])
@pytest.mark.parametrize(("blocks", "count"), [(3, 2), (8, 3), (20, 0), (20, 100)])
def test_negations_are_opposite_and_equivalents_alike(kind, blocks, count):
    laws, beliefs, questions = random_case(blocks, count, 0)
    guesser = fitted(
        kind, beliefs, laws, [1.0, 0.8, 0.3, 1.0][: count % 4] + [1.0] * (count - count % 4)
    )
    for question in [*questions, parse("unheard_of"), parse("unheard_of ^ covered(A)")]:
        answer, confidence = guesser.guess(question)
        assert 0.5 <= confidence <= 1
        assert guesser.guess(~question) == (not answer, confidence)
        assert guesser.guess(~~question & parse("covered(B) | ~covered(B)")).answer == answer
    assert guesser.guess(parse("unheard_of")).confidence == 0.5


def test_the_kernel_takes_in_rare_clues_that_no_sampled_state_fits():
    names = block_names(20)
    clues = [f"on({a},{b}) | on({a},{c})" for a, b, c in zip(*[iter(names)] * 3, strict=False)]
    guesser = fitted("world", clues, TWENTY)
    assert min(chance(guesser, clue) for clue in clues) > 0.85
    assert chance(guesser, "on(A,B)") == pytest.approx(0.5, abs=0.2)
    assert chance(guesser, "on(A,T)") < 0.05


def test_a_clue_that_the_facts_reduce_to_a_literal_steers_the_draw():
    guesser = fitted("world", ["on(C,D) | on(E,F)", "on(A,B) | on(C,G)", "on(E,Table)"], TWENTY)
    assert chance(guesser, "on(A,B) & on(C,D)") > 0.999


def test_thousands_of_clauses_still_point_to_their_model():
    rng, atoms = np.random.default_rng(0), [Atom(f"x{index}") for index in range(60)]
    state = frozenset(atoms[::2])
    drawn = (
        any_of(labelled(atoms[index], rng.random() < 0.5) for index in rng.choice(60, 3, False))
        for _ in range(6000)
    )
    guesser = fitted("uniform", [clause for clause in drawn if truth(clause, state)])
    assert np.mean([guesser.guess(atom).answer == (atom in state) for atom in atoms]) > 0.8


def test_adding_to_the_ridge_equals_fitting_it_anew():
    columns = [coin_flips(atom, 500, 0) | coin_flips(atom, 500, 1) for atom in LETTERS]
    mask, *beliefs, question = columns
    grown = StateRidge(beliefs[:1], mask, 500)
    for belief in beliefs[1:]:
        grown.add(belief)
    for bits in (question, beliefs[-1]):
        assert grown.shift(bits) == pytest.approx(
            StateRidge(beliefs, mask, 500).shift(bits), abs=1e-5
        )
    assert grown.shift(beliefs[-1]) > 0.3


def test_a_weight_is_the_chance_that_a_belief_is_sound():
    guesser = fitted("uniform", ["p", "q", "r"], weights=[1.0, 0.8, 0.4])
    assert [chance(guesser, atom) for atom in "pqr"] == pytest.approx([1.0, 0.9, 0.7])
    assert chance(fitted("world", ["on(A,B)"], TWENTY, [0.8]), "on(A,B)") == pytest.approx(
        0.81, abs=0.01
    )
    with pytest.raises(InputError, match="weight"):
        fitted("world", ["p"], weights=[0.0])


@pytest.mark.parametrize("blocks", [3, 20])
def test_contradictory_beliefs_still_give_a_guess(blocks):
    beliefs = ["on(A,B)", "~on(A,B)", "on(B,A)", "false", "~covered(C)"]
    assert chance(fitted("world", beliefs, block_laws(block_names(blocks))), "covered(C)") < 0.01


@pytest.mark.parametrize("kind", [*GUESSERS, *CLASSIFIERS], ids=str)
def test_every_guesser_repeats_itself_and_evidence_changes_nothing(kind):
    laws, beliefs, questions = random_case(10, 25, 1)
    plain, questioned = (make_guesser(kind, laws, seed=5) for _ in range(2))
    for held in ([], beliefs[:1], list(map(parse, ["covered(A)", "on(B,C)"])), beliefs):
        plain.fit(held)
        questioned.fit(held)
        for question in [*questions[:3], any_of(laws.atoms[:40])]:
            assert {item.belief for item in questioned.evidence(question)} <= set(held)
            guess = plain.guess(question)
            assert guess == questioned.guess(question)
            assert type(guess.answer) is bool
            assert 0.5 <= guess.confidence <= 1


@pytest.mark.parametrize("kind", ["world", "uniform", "paper", "closed-world"])
def test_evidence_names_the_belief_that_matters(kind):
    guesser = fitted(kind, ["on(G,H)", "on(A,B)", "~covered(K)", "~on(E,F)"], TWENTY)
    heaviest = guesser.evidence(parse("on(A,B) | on(C,D)"))[0]
    assert heaviest.belief is parse("on(A,B)")
    assert heaviest.weight > 0
    assert heaviest.similarity > 0.7


def test_evidence_follows_the_laws_and_passes_over_spent_clues():
    guesser = fitted("world", ["on(A,B)", "covered(D)", "covered(D) | on(C,B)"], TWENTY)
    evidence = guesser.evidence(parse("on(C,B)"))
    assert (evidence[0].belief, evidence[0].weight < 0) == (parse("on(A,B)"), True)
    assert parse("covered(D) | on(C,B)") not in [item.belief for item in evidence]


def test_the_baselines():
    laws = block_laws("ABC")
    assert chance(fitted("prior", ["on(A,B)"], laws), "on(A,B)") == pytest.approx(3 / 13)
    closed = fitted("closed-world", ["p & ~q", "r | s"])
    assert [closed.guess(parse(text)).answer for text in ("p", "q", "r | s")] == [
        True,
        False,
        False,
    ]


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
    assert chance(fitted("world", [], loose), "b3") == pytest.approx(2 / 3, abs=0.02)
    tight = Laws([f"a{index} <-> ~b{index}" for index in range(20)])
    guesser = fitted("world", ["a3"], tight)
    assert chance(guesser, "b3") < 0.01
    assert chance(guesser, "b4") == pytest.approx(0.5, abs=0.1)
    with pytest.raises(InputError, match="contradict"):
        fitted("world", [], Laws(["p", "~p"]))


def test_a_class_of_ones_own_is_built_from_the_laws_and_the_seed():
    class Optimist:
        def __init__(self, laws, seed):
            self.given = laws, seed

        def fit(self, beliefs, weights=None): ...
        def evidence(self, question, count=5): ...
        def guess(self, question):
            return Guess(True, 1.0)

    assert make_guesser(Optimist, TWENTY, 3).given == (TWENTY, 3)


@pytest.mark.parametrize("kind", ["wrld", None, int, LinearRegression(), SVC(C=-1)], ids=str)
def test_what_cannot_guess_is_refused(kind):
    with pytest.raises(InputError):
        fitted(kind, ["p"])


def exactly_one(atoms):
    return [any_of(atoms), *(~one | ~other for one, other in combinations(atoms, 2))]


@pytest.mark.parametrize("size", [17, 40])
def test_beliefs_that_no_coin_flip_fits_still_give_the_right_chance(size):
    atoms = [Atom("s", index) for index in range(size)]
    guesser = fitted("world", exactly_one(atoms))
    assert chance(guesser, any_of(atoms[:5])) == pytest.approx(5 / size, abs=0.005)


def test_one_long_belief_is_grown_as_its_clauses_would_be():
    atoms = [Atom("s", index) for index in range(20)]
    ways = (all_of(labelled(atom, atom is chosen) for atom in atoms) for chosen in atoms)
    assert chance(fitted("world", [any_of(ways)]), atoms[0]) == pytest.approx(0.05, abs=0.005)


@given(st.lists(formulas(max_leaves=8), min_size=1, max_size=4))
def test_grown_models_are_exactly_the_models(beliefs):
    atoms = atoms_of(beliefs)
    known = dict.fromkeys(atoms[:1], True)
    open_parts = {one: [atom for atom in one.atoms if atom not in known] for one in beliefs}
    open_parts = {one: own for one, own in open_parts.items() if own}
    assume(open_parts)
    unknown = [atom for atom in atoms_of(open_parts) if atom not in known]
    grown = growth._models(open_parts, unknown, known, np.random.default_rng(0))
    found = [] if grown is None else [frozenset(compress(unknown, model)) for model in grown.T]
    models = [
        frozenset(state)
        for state in interpretations(unknown)
        if all(truth(one, {*state, *known}) for one in open_parts)
    ]
    assert Counter(found) == Counter(models)


def test_a_branch_that_thinning_loses_is_not_ruled_out():
    beliefs = [*(f"h -> x{n}" for n in range(20)), *(f"~h -> y{n}" for n in range(22))]
    guesser = fitted("uniform", beliefs)
    assert guesser.rough or chance(guesser, "h") == pytest.approx(0.8, abs=0.1)


def test_a_thinned_list_of_models_is_a_fair_sample():
    grid = [[Atom("at", row, column) for column in range(8)] for row in range(8)]
    lines = [*grid, *zip(*grid, strict=True)]
    guesser = fitted("uniform", [belief for line in lines for belief in exactly_one(line)])
    # Of the permutations of eight, 14,833 leave nothing in its place.
    in_place = any_of(grid[index][index] for index in range(8))
    assert chance(guesser, in_place) == pytest.approx(1 - 14_833 / 40_320, abs=0.04)


def test_models_that_share_one_ancestor_give_no_false_certainty():
    rng, atoms = np.random.default_rng(0), [Atom("x", index) for index in range(100)]
    world = {atom for atom in atoms if rng.random() < 0.5}
    clauses = (
        any_of(labelled(atoms[index], rng.random() < 0.5) for index in rng.choice(100, 3, False))
        for _ in range(300)
    )
    guesser = fitted("uniform", [clause for clause in clauses if truth(clause, world)])
    guesses = [(guesser.guess(atom), atom in world) for atom in atoms]
    right = np.mean([guess.answer == true for guess, true in guesses])
    assert np.mean([guess.confidence for guess, _ in guesses]) < right + 0.1
