import numpy as np
import pytest

from mesa_hunch.reasoning import Atom, InputError
from mesa_hunch.reasoning.logic.random_formulas import random_formula, random_formulas

ATOMS = [Atom(f"x{index}") for index in range(12)]


@pytest.mark.parametrize(("as_printed", "bare"), [(False, 1 / 4), (True, 3 / 4)])
def test_the_chance_of_a_bare_atom(as_printed, bare):
    rng = np.random.default_rng(0)
    drawn = [random_formula(ATOMS, rng, as_printed=as_printed) for _ in range(3000)]
    assert np.mean([isinstance(each, Atom) for each in drawn]) == pytest.approx(bare, abs=0.03)


def test_the_stated_rules_forbid_duplicates_and_cap_literals():
    drawn = random_formulas(ATOMS, 300, np.random.default_rng(0), stated_rules=True)
    assert len(set(drawn)) == 300
    assert sum(len(each.atoms) == 1 for each in drawn) == 6


def test_too_few_atoms_are_refused():
    with pytest.raises(InputError):
        random_formula([], np.random.default_rng(0))
    with pytest.raises(InputError):
        random_formulas(ATOMS[:1], 5, np.random.default_rng(0), stated_rules=True)
