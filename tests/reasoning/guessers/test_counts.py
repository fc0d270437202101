"""Guesses under counts, against truth tables and Minesweeper's exact chances."""

import runpy
from itertools import combinations, islice, product
from math import comb
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import counting_formulas, interpretations, truth

from mesa_hunch.reasoning import (
    Atom,
    Laws,
    all_of,
    at_most,
    exactly,
    make_guesser,
    similarity,
)
from mesa_hunch.reasoning.kernel import diagram

ROOT = Path(__file__).parents[3]
game = SimpleNamespace(**runpy.run_path(str(ROOT / "benchmarks" / "minesweeper.py")))
STATES = list(interpretations([*map(Atom, "pqrst")]))
CELLS = [Atom("mine", number) for number in range(256)]


def fitted(laws, beliefs, weights=None):
    guesser = make_guesser("world", laws)
    guesser.fit(beliefs, weights)
    return guesser


def test_the_oracle_agrees_with_trying_every_board():
    cells = list(product(range(4), repeat=2))
    for numbers in islice(game.positions(game.scattered, 4, 4), 10):
        boards = [
            board
            for board in combinations([cell for cell in cells if cell not in numbers], 4)
            if all(len({*board} & {*game.around(c, 4)}) == n for c, n in numbers.items())
        ]
        for cell, chance in game.exact_chances(numbers, 4, 4).items():
            assert chance == pytest.approx(fmean(cell in board for board in boards))


@pytest.mark.parametrize(("size", "mines"), game.BOARDS)
@pytest.mark.parametrize("kind", [game.stuck, game.scattered])
def test_minesweepers_chances_are_exact_with_the_total_as_a_law_or_a_belief(kind, size, mines):
    laws = game.laws_of(size, mines)
    numbers = next(game.positions(kind, size, mines))
    beliefs, (total,) = game.beliefs_of(numbers, size), laws
    for guesser in (fitted(laws, beliefs), fitted(Laws(), [total.formula, *beliefs])):
        for cell, chance in game.exact_chances(numbers, size, mines).items():
            assert guesser.guess(game.mine(cell)).chance == pytest.approx(chance, abs=1e-9)
            assert guesser.method == "count"


def test_a_board_too_entangled_to_count_is_left_to_the_kernel(monkeypatch):
    laws, numbers = game.laws_of(9, 10), next(game.positions(game.scattered, 9, 10))
    monkeypatch.setattr(diagram, "MAX_WORK", 0)
    guesser = fitted(Laws(), [*(law.formula for law in laws), *game.beliefs_of(numbers, 9)])
    exact = game.exact_chances(numbers, 9, 10)
    assert fmean(abs(guesser.guess(game.mine(c)).chance - p) for c, p in exact.items()) < 0.02
    assert (guesser.method, guesser.is_rough) == ("kernel", False)


@settings(max_examples=40)
@given(st.lists(counting_formulas(), max_size=2), counting_formulas())
def test_any_question_is_exact_beside_a_count_too_long_to_list(beliefs, question):
    models = [state for state in STATES if truth(all_of(beliefs), state)]
    assume(models)
    guesser = fitted(Laws(), [exactly(3, CELLS[:30]), *beliefs])
    share = fmean(truth(question, state) for state in models)
    assert guesser.guess(question & CELLS[0]).chance == pytest.approx(share / 10)


def test_a_doubted_count_has_its_weight_however_rare_it_is():
    total = exactly(40, CELLS)
    guesser = fitted(Laws(), [total], [0.8])
    assert guesser.guess(total).chance == pytest.approx(0.8)
    assert guesser.guess(CELLS[0]).chance == pytest.approx(0.8 * 40 / 256 + 0.2 * 0.5)


def test_the_states_of_a_counting_law_are_uniform():
    laws, corner = game.laws_of(16, 40), [game.mine((0, column)) for column in range(8)]
    empty = comb(248, 40) / comb(256, 40)
    assert similarity(at_most(0, corner), "true", laws=laws) == pytest.approx(empty, abs=0.025)


@pytest.mark.parametrize(
    ("kind", "answer"),
    [("uniform", True), ("paper", True), ("prior", False), ("closed-world", False)],
)
def test_every_guesser_takes_counts(kind, answer):
    guesser = make_guesser(kind, Laws([exactly(40, CELLS)]))
    guesser.fit([*CELLS[:3], ~CELLS[3], exactly(4, CELLS[:8])])
    assert guesser.guess(exactly(4, CELLS[7::-1])).answer == answer
