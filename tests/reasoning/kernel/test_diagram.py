import random
from math import comb, exp, inf, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import counting_formulas, formulas, interpretations, truth

from mesa_hunch.reasoning import Atom, exactly, parse
from mesa_hunch.reasoning.kernel.diagram import Diagram, TooLargeError

ATOMS = [*map(Atom, "pqrst")]
CELLS = [Atom("mine", number) for number in range(256)]


def weights_of(penalties):
    return {
        state: exp(-sum(penalty for formula, penalty in penalties if not truth(formula, state)))
        for state in interpretations(ATOMS)
    }


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(counting_formulas() | formulas(max_leaves=2), st.sampled_from([inf, 0.5, 3])),
        max_size=4,
    )
)
def test_weights_and_chances_agree_with_the_truth_table(penalties):
    diagram, weights = Diagram(penalties), weights_of(penalties)
    total = sum(weights.values())
    assert exp(diagram.log_weight) == pytest.approx(total / len(weights))
    for atom in ATOMS if total else ():
        share = sum(weight for state, weight in weights.items() if atom in state) / total
        assert diagram.chances.get(atom, 0.5) == pytest.approx(share)


def test_states_are_drawn_in_proportion_to_their_weights():
    texts = {"~exactly 2 of (p, ~q, r, s)": inf, "at most 1 of (p, q & r)": 1.0, "t": inf}
    penalties = [(parse(text), penalty) for text, penalty in texts.items()]
    diagram, weights = Diagram(penalties), weights_of(penalties)
    drawn = diagram.draw(40_000, np.random.default_rng(0))
    for state, weight in weights.items():
        share = (drawn == [atom in state for atom in diagram.atoms]).all(axis=1).mean()
        assert share == pytest.approx(weight / sum(weights.values()), abs=0.008 if weight else 0)


def test_forty_of_256_is_counted():
    diagram = Diagram([(exactly(40, CELLS), inf), (exactly(1, CELLS[:8]), inf)])
    assert diagram.log_weight == pytest.approx(log(8 * comb(248, 39)) - 256 * log(2))
    assert diagram.chances[CELLS[-1]] == pytest.approx(39 / 248)


def test_entangled_counts_are_given_up():
    rng = random.Random(0)
    with pytest.raises(TooLargeError):
        Diagram([(exactly(10, rng.sample(CELLS, 30)), inf) for _ in range(40)])
