from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare
from support import legal_supports

from mesa_hunch.reasoning.kernel.states import unpack
from mesa_hunch.worlds.blocks.prior import BlockPrior, lah_numbers, random_supports
from mesa_hunch.worlds.blocks.stackings import GROUND, StackingSampler, all_stackings
from mesa_hunch.worlds.blocks.vocabulary import (
    TABLE,
    block_atoms,
    block_names,
    covered,
    on,
    state_of,
    towers_of,
)


def legal_stackings(pieces):
    for supports in legal_supports(range(pieces)):
        yield tuple(GROUND if below == TABLE else below for below in supports.values())


def fits(stacking, raised, loaded):
    return all(
        raised[piece] in (None, below != GROUND) and loaded[piece] in (None, piece in stacking)
        for piece, below in enumerate(stacking)
    )


def as_sets(rows, atoms):
    return [frozenset(atom for atom, true in zip(atoms, row, strict=True) if true) for row in rows]


def listed(states, atoms):
    return as_sets(unpack([states[atom] for atom in atoms], states.count).T, atoms)


@pytest.mark.parametrize("pieces", range(1, 6))
def test_every_stacking_is_listed_once(pieces):
    assert sorted(map(tuple, all_stackings(pieces).T.tolist())) == sorted(legal_stackings(pieces))


def test_the_longest_list_has_the_known_length():
    assert all_stackings(8).shape == (8, 394_353) == (8, sum(lah_numbers(8)))


def test_the_sampler_counts_and_obeys_every_condition_on_three_pieces():
    legal, rng = list(legal_stackings(3)), np.random.default_rng(0)
    for raised, loaded in product(product([None, True, False], repeat=3), repeat=2):
        fitting = {each for each in legal if fits(each, raised, loaded)}
        sampler = StackingSampler(raised, loaded)
        assert sampler.total == len(fitting)
        if fitting:
            assert set(map(tuple, sampler.draw(300, rng).T.tolist())) == fitting


@pytest.mark.parametrize("count", [2048, 40_000], ids=["from the table", "shuffled anew"])
@pytest.mark.parametrize(
    ("raised", "loaded"),
    [
        ([None] * 5, [None] * 5),
        ([True, False, None, None, None], [None, None, False, True, None]),
        ([True, True, None, None, None], [False, None, None, None, None]),
    ],
)
def test_the_sampler_is_uniform(raised, loaded, count):
    fitting = [each for each in legal_stackings(5) if fits(each, raised, loaded)]
    drawn = StackingSampler(raised, loaded).draw(count, np.random.default_rng(1))
    seen = Counter(map(tuple, drawn.T.tolist()))
    assert set(seen) <= set(fitting)
    assert chisquare([seen[each] for each in fitting]).pvalue > 0.001


def test_single_and_plain_draws_are_uniform_over_the_legal_states():
    rng, legal = np.random.default_rng(2), list(map(state_of, legal_supports("ABCD")))
    singly = [state_of(random_supports("ABCD", rng)) for _ in range(2000)]
    for drawn in (singly, as_sets(BlockPrior("ABCD").draw(2000, rng), block_atoms("ABCD"))):
        seen = Counter(drawn)
        assert set(seen) == set(legal)
        assert chisquare(list(seen.values())).pvalue > 0.001


def test_listed_states_are_legal_and_miss_none_that_fits():
    rng, atoms = np.random.default_rng(3), block_atoms("ABCD")
    legal = list(map(state_of, legal_supports("ABCD")))
    for truth in legal:
        known = {atoms[index]: atoms[index] in truth for index in rng.integers(20, size=6)}
        states = BlockPrior("ABCD").draw_given(known, 1, rng)
        found = listed(states, atoms)
        fitting = {s for s in legal if all((atom in s) == known[atom] for atom in known)}
        assert states.exhaustive
        assert len(set(found)) == len(found)
        assert fitting <= set(found) <= set(legal)


def is_legal(state, blocks):
    supports = dict(atom.args for atom in state if atom.name == "on")
    in_towers = sorted(block for tower in towers_of(supports) for block in tower)
    return in_towers == sorted(blocks) and state_of(supports) == state


def test_a_large_sample_is_legal_and_fits_what_is_known():
    blocks = block_names(14)
    known = {on("A", "B"): True, on("B", TABLE): True, covered("C"): False, covered("D"): True}
    known[on("E", TABLE)] = False
    states = BlockPrior(blocks).draw_given(known, 200, np.random.default_rng(4))
    assert not states.exhaustive
    for state in listed(states, block_atoms(blocks)):
        assert is_legal(state, blocks)
        assert all((atom in state) == known[atom] for atom in known)


@pytest.mark.parametrize("size", [4, 13])
def test_impossible_facts_still_give_legal_states(size):
    blocks = block_names(size)
    loop = dict.fromkeys([on("A", "B"), on("B", "A"), on("C", "B"), on("A", "D")], True)
    for known in (loop, {covered(block): True for block in blocks}):
        states = BlockPrior(blocks).draw_given(known, 50, np.random.default_rng(5))
        assert all(is_legal(state, blocks) for state in listed(states, block_atoms(blocks)))
