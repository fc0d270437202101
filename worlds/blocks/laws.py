"""The laws of the block world: formulas whose models are exactly the legal states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations, permutations

from ...reasoning.logic.formula import Atom, Formula, Or, all_of, any_of
from ...reasoning.logic.laws import Law, Laws
from .prior import BlockPrior
from .spelling import BlockSpelling
from .vocabulary import TABLE, block_atoms, check_count, covered, on


def block_laws(blocks: Sequence[str]) -> Laws:
    """The laws of a block world, with a prior in which every legal state is equally likely.

    Args:
        blocks: The names of 1 to 100 blocks.

    Returns:
        Laws for a reasoner or a guesser.

    Example:
        >>> from mesa_hunch.reasoning import ResolutionReasoner
        >>> reasoner = ResolutionReasoner(block_laws(["A", "B"]))
        >>> work = reasoner.load([on("A", "B")])
        >>> reasoner.ask(on("B", TABLE)).answer
        True
    """
    return _block_laws(tuple(blocks))


@lru_cache(maxsize=4)
def _block_laws(blocks: tuple[str, ...]) -> Laws:
    check_count(len(blocks))
    reader = BlockSpelling(blocks, other_atoms=True).formula
    return Laws(partial(_laws, blocks), block_atoms(blocks), BlockPrior(blocks), blocks, reader)


def _at_most_one(atoms: Sequence[Atom]) -> list[Formula]:
    return [Or(*pair) for pair in combinations([~atom for atom in atoms], 2)]


def _laws(blocks: tuple[str, ...]) -> Iterator[Law]:
    for block in blocks:
        others = [other for other in blocks if other != block]
        supports = [on(block, support) for support in (*others, TABLE)]
        loads = [on(other, block) for other in others]
        yield Law(
            f"{block} rests on exactly one thing",
            all_of([any_of(supports), *_at_most_one(supports)]),
        )
        yield Law(f"at most one block rests on {block}", all_of(_at_most_one(loads)))
        yield Law(
            f"{block} is covered exactly when a block is on it",
            all_of(
                [any_of([~covered(block), *loads]), *(~load | covered(block) for load in loads)]
            ),
        )
    yield from _no_cycles(blocks)


def _no_cycles(blocks: tuple[str, ...]) -> Iterator[Law]:
    """A helper atom carries "is somewhere above" up each tower, and may not close a loop."""
    pairs = list(permutations(blocks, 2))
    above = {pair: Atom("_above", *pair) for pair in pairs}
    not_above = {pair: ~above[pair] for pair in pairs}
    not_on = {pair: ~on(*pair) for pair in pairs}
    for top in blocks:
        clauses: list[Formula] = []
        for middle in blocks:
            if middle != top:
                rests_elsewhere = not_on[top, middle]
                clauses.append(rests_elsewhere | above[top, middle])
                clauses.append(rests_elsewhere | not_above[middle, top])
                clauses += [
                    Or(rests_elsewhere, not_above[middle, bottom], above[top, bottom])
                    for bottom in blocks
                    if bottom != top and bottom != middle
                ]
        yield Law(f"{top} is not part of a loop of blocks", all_of(clauses))
