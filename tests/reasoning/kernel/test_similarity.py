import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, legal_supports, truth

from mesa_hunch.reasoning import (
    Atom,
    InputError,
    all_of,
    any_of,
    parse,
    similarity,
    similarity_matrix,
)
from mesa_hunch.reasoning.kernel.exact import MAX_EXACT_ATOMS
from mesa_hunch.reasoning.kernel.measures import distance, samples_needed, wald_interval
from mesa_hunch.reasoning.logic.formula import Xor, atoms_of
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import state_of

ATOMS = [Atom(f"x{index}") for index in range(40)]


def counted(rows, columns):
    states = list(interpretations(atoms_of([*rows, *columns])))
    values = {
        each: np.array([truth(each, state) for state in states]) for each in [*rows, *columns]
    }
    return [[(values[row] == values[column]).mean() for column in columns] for row in rows]


@given(
    st.lists(formulas(), min_size=1, max_size=4), st.lists(formulas("rstu"), min_size=1, max_size=3)
)
def test_exact_similarity_is_the_count_over_interpretations(rows, columns):
    assert similarity_matrix(rows, columns).tolist() == counted(rows, columns)


def test_wide_formulas_are_exact_too():
    pairs = any_of(a & b for a, b in zip(ATOMS[:6], ATOMS[6:12], strict=True))
    wide = [pairs, ~pairs, pairs, all_of(ATOMS[1:13]), Xor(*ATOMS[:11]) | ATOMS[12], ATOMS[3]]
    assert similarity_matrix(wide).tolist() == counted(wide, wide)


def test_worked_values():
    assert similarity("p & q", "p") == 0.75
    assert similarity("p", "q") == 0.5
    # Disjoint atoms do not always give the 1/2 that the paper states.
    assert similarity("p & q", "r & s") == 0.625
    assert [distance("p", "q"), distance("p", "q", atoms=3), distance("p", "~p", 70)] == [
        2,
        4,
        2**70,
    ]
    assert similarity_matrix([]).shape == (0, 0)


def test_the_limit_is_on_one_formula_and_sampling_is_offered():
    widest = any_of(ATOMS[:MAX_EXACT_ATOMS])
    assert similarity(widest, ATOMS[0]) == 0.5 + 2.0**-MAX_EXACT_ATOMS
    assert similarity(all_of(ATOMS[:15]), all_of(ATOMS[15:30])) == 1 - 2.0**-14 + 2.0**-29
    with pytest.raises(InputError, match="samples="):
        similarity(any_of(ATOMS), "p")
    assert similarity(any_of(ATOMS), "true", samples=100) == 1


def test_the_wald_interval_has_the_papers_widths():
    # Ballout et al., Section 3.
    for samples, error in {30: 0.2351, 100: 0.1288, 1000: 0.0407}.items():
        assert wald_interval(0.5, samples, 0.99) == pytest.approx(
            (0.5 - error, 0.5 + error), abs=1e-4
        )
    assert samples_needed(0.1288, 0.99) == 100


def test_sampled_similarity_is_a_binomial_that_the_interval_covers():
    estimates = np.array([similarity("p & q", "p", samples=200, seed=seed) for seed in range(500)])
    assert estimates.mean() == pytest.approx(0.75, abs=0.005)
    assert estimates.var() == pytest.approx(0.75 * 0.25 / 200, rel=0.2)
    intervals = [wald_interval(estimate, 200) for estimate in estimates]
    assert 0.91 < np.mean([low <= 0.75 <= high for low, high in intervals]) < 0.98


@given(st.lists(formulas(), min_size=2, max_size=6), st.sampled_from([1, 30, 5000]))
def test_a_shared_sample_gives_a_valid_kernel_in_any_order(some, samples):
    matrix = similarity_matrix(some, samples=samples)
    assert np.linalg.eigvalsh(matrix).min() > -1e-9
    assert (similarity_matrix(some[::-1], samples=samples) == matrix[::-1, ::-1]).all()


def test_similarity_under_laws_counts_legal_states():
    first, second = parse("on(A,B)"), parse("covered(B)")
    states = map(state_of, legal_supports("ABC"))
    expected = np.mean([truth(first, state) == truth(second, state) for state in states])
    assert similarity(first, second, laws=block_laws("ABC")) == pytest.approx(expected)


@pytest.mark.parametrize(
    "call",
    [
        lambda: similarity("p", "q", samples=0),
        lambda: similarity("p", "q", samples=2.5),
        lambda: similarity_matrix("p & q"),
        lambda: similarity_matrix(np.array([["p", "q"]])),
        lambda: distance("p", "q", atoms=1),
        lambda: wald_interval(1.5, 10),
        lambda: samples_needed(0),
        lambda: samples_needed(0.1, confidence=95),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()
