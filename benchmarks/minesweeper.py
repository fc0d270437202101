"""How far the guesser's chance of a mine is from the exact one, with the total as a law.

    python benchmarks/minesweeper.py [POSITIONS]

The exact chances come from dynamic programming over the frontier, which uses nothing of the
product. `kernel` is the default guesser with exact counting turned off, as it would answer on a
board too entangled to count.
"""

import random
import sys
from collections import Counter
from itertools import count, islice, product
from math import comb
from statistics import fmean
from time import process_time
from typing import ClassVar

from mesa_hunch.reasoning import Atom, Laws, exactly, make_guesser
from mesa_hunch.reasoning.guessers.kernel_guesser import KernelGuesser

BOARDS = ((9, 10), (16, 40))
POSITIONS = 10


def around(cell, size):
    rows, columns = (range(max(at - 1, 0), min(at + 2, size)) for at in cell)
    return [other for other in product(rows, columns) if other != cell]


def exact_chances(numbers, size, mines):
    """The chance of a mine in each hidden cell, given the number in each open one."""
    hidden = [cell for cell in product(range(size), repeat=2) if cell not in numbers]
    clues = {cell: [near for near in around(cell, size) if near in numbers] for cell in hidden}
    frontier = _along_the_edge([cell for cell in hidden if clues[cell]], clues)
    inner = len(hidden) - len(frontier)
    undecided = Counter(clue for cell in frontier for clue in clues[cell])
    # A state is the number of mines placed, and how many each begun clue has so far.
    layers, moves = [Counter({(0, ()): 1})], []
    for cell in frontier:
        undecided.subtract(clues[cell])
        layers.append(Counter())
        moves.append([])
        for (state, ways), mine in product(layers[-2].items(), (0, 1)):
            met = dict(state[1])
            met |= {clue: met.get(clue, 0) + mine for clue in clues[cell]}
            if all(0 <= numbers[clue] - met[clue] <= undecided[clue] for clue in clues[cell]):
                after = state[0] + mine, tuple(pair for pair in met.items() if undecided[pair[0]])
                layers[-1][after] += ways
                moves[-1].append((state, mine, after))
    rest = {state: comb(inner, mines - state[0]) for state in layers[-1] if state[0] <= mines}
    total = sum(layers[-1][state] * ways for state, ways in rest.items())
    inside = sum(layers[-1][state] * ways * (mines - state[0]) for state, ways in rest.items())
    chances = dict.fromkeys(hidden, inside / total / max(inner, 1))
    for cell, layer, steps in reversed([*zip(frontier, layers, moves, strict=False)]):
        later, rest, mined = rest, Counter(), 0
        for state, mine, after in steps:
            rest[state] += later.get(after, 0)
            mined += mine * layer[state] * later.get(after, 0)
        chances[cell] = mined / total
    return chances


def _along_the_edge(cells, clues):
    """The cells, with those that share a clue close together, so that few states are needed."""
    order, waiting = [], cells[:1]
    while cells:
        cell = waiting.pop(0) if waiting else cells[0]
        if cell in cells:
            cells.remove(cell)
            order.append(cell)
            waiting += [other for other in cells if not set(clues[cell]).isdisjoint(clues[other])]
    return order


def deal(size, mines, rng):
    """The number that each safe cell would show."""
    cells = list(product(range(size), repeat=2))
    mined = set(rng.sample(cells, mines))
    return {cell: len(mined & set(around(cell, size))) for cell in cells if cell not in mined}


def stuck(size, mines, rng):
    """Each moment of one game at which no cell is certainly safe. Its guesses are all lucky."""
    board, numbers = deal(size, mines, rng), {}
    to_open = [rng.choice(list(board))]
    while len(numbers := numbers | {cell: board[cell] for cell in to_open}) < len(board):
        chances = exact_chances(numbers, size, mines)
        to_open = [cell for cell, chance in chances.items() if chance == 0]
        if not to_open:
            yield numbers
            to_open = [min((cell for cell in chances if cell in board), key=chances.get)]


def scattered(size, mines, rng):
    """A tenth to a half of the safe cells, open at random, so that the frontier is very long."""
    board = deal(size, mines, rng)
    yield dict(rng.sample(list(board.items()), round(len(board) * rng.uniform(0.1, 0.5))))


def positions(kind, size, mines):
    for seed in count():
        yield from kind(size, mines, random.Random(f"{size} {seed}"))


def mine(cell):
    return Atom("mine", *cell)


def laws_of(size, mines):
    return Laws([exactly(mines, map(mine, product(range(size), repeat=2)))])


def beliefs_of(numbers, size):
    clues = [exactly(number, map(mine, around(cell, size))) for cell, number in numbers.items()]
    return [~mine(cell) for cell in numbers] + clues


class NeverCounts(KernelGuesser):
    """A solver may still list the states where very few fit, so `methods` tells what ran."""

    methods: ClassVar = Counter()

    def _counted(self, question, limits):
        return None

    def guess(self, question):
        guess = super().guess(question)
        NeverCounts.methods[self.method] += 1
        return guess


def guessed(guesser, numbers, size, cells):
    guesser.fit(beliefs_of(numbers, size))
    return {cell: guesser.guess(mine(cell)).chance for cell in cells}


def by_nearest_clues(numbers, size, cells):
    """A baseline: 0 beside a 0, and otherwise the largest share of mines that a clue gives."""

    def share(clue):
        return numbers[clue] / sum(near not in numbers for near in around(clue, size))

    shares = {cell: [share(c) for c in around(cell, size) if c in numbers] for cell in cells}
    return {cell: max(found) if all(found) else 0 for cell, found in shares.items()}


def measure(kind, size, mines, wanted):
    laws = laws_of(size, mines)
    methods = {
        "world": lambda seed, *given: guessed(make_guesser("world", laws, seed), *given),
        "kernel": lambda seed, *given: guessed(NeverCounts(laws, seed), *given),
        "nearest clues": lambda _, *given: by_nearest_clues(*given),
        "density": lambda _, numbers, size, cells: dict.fromkeys(
            cells, mines / (size**2 - len(numbers))
        ),
    }
    errors, seconds, is_open = {name: [] for name in methods}, Counter(), []
    for seed, numbers in enumerate(islice(positions(kind, size, mines), wanted)):
        exact = exact_chances(numbers, size, mines)
        frontier = [cell for cell in exact if not numbers.keys().isdisjoint(around(cell, size))]
        is_open += [0 < exact[cell] < 1 for cell in frontier]
        for name, method in methods.items():
            began = process_time()
            chances = method(seed, numbers, size, frontier)
            seconds[name] += process_time() - began
            errors[name] += [abs(chances[cell] - exact[cell]) for cell in frontier]
    print(f"{size}x{size}, {kind.__name__}: {len(is_open)} frontier cells, {sum(is_open)} open")
    for name, found in errors.items():
        on_open = fmean(error for error, counts in zip(found, is_open, strict=True) if counts)
        print(
            f"  {name:<14} mean error {fmean(found):.4f}, on open cells {on_open:.4f}, "
            f"largest {max(found):.3f}; {seconds[name] / wanted:.2f} s a position",
            flush=True,
        )


if __name__ == "__main__":
    for (size, mines), kind in product(BOARDS, (stuck, scattered)):
        measure(kind, size, mines, int(sys.argv[1]) if sys.argv[1:] else POSITIONS)
    print(f"The guesses of the kernel row, by method: {dict(NeverCounts.methods)}")
