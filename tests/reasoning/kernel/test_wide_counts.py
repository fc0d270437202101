from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import counting_formulas, interpretations, truth

from mesa_hunch.reasoning import (
    Atom,
    InputError,
    at_least,
    at_most,
    distance,
    exactly,
    similarity,
    similarity_matrix,
)
from mesa_hunch.reasoning.kernel.wide_counts import agreement, literal_count

ATOMS = [*map(Atom, "pqrstu")]
STATES = list(interpretations(ATOMS))
CELLS = [Atom("mine", number) for number in range(256)]


@st.composite
def literal_counts(draw):
    signs = draw(st.dictionaries(st.sampled_from(ATOMS), st.booleans(), min_size=1))
    make = draw(st.sampled_from([exactly, at_most, at_least]))
    count = make(draw(st.integers(0, 6)), [a if sign else ~a for a, sign in signs.items()])
    return ~count if draw(st.booleans()) else count


@given(literal_counts(), literal_counts() | counting_formulas())
def test_both_exact_methods_agree_with_the_truth_table(count, other):
    share = Fraction(sum(truth(count, state) == truth(other, state) for state in STATES), 64)
    assert agreement(literal_count(count), other) == similarity(count, other) == share


def test_a_count_of_256_has_an_exact_similarity_and_distance():
    total, majority = exactly(40, CELLS), at_least(128, CELLS[1:])
    assert distance(total, "false") == comb(256, 40)
    assert distance(total, at_most(40, CELLS)) == sum(comb(256, k) for k in range(40))
    swayed = 0.5 + comb(254, 127) / 2**255
    matrix = similarity_matrix([majority, CELLS[1], ~majority], [CELLS[0], CELLS[1], majority])
    assert matrix.ravel() == pytest.approx([0.5, swayed, 1, 0.5, 1, swayed, 0.5, 1 - swayed, 0])


def test_other_wide_counts_must_be_sampled():
    nested = at_least(20, [*CELLS[:40], CELLS[40] & CELLS[41]])
    for formula in (nested, at_most(1, [Atom("x", number) for number in range(1001)])):
        with pytest.raises(InputError, match="sample instead"):
            similarity(formula, "p")
    assert similarity(nested, ~nested, samples=100) == 0
