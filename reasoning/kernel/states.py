"""Many states at once: each atom is one integer, with a bit for each state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from hashlib import shake_128
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..logic.evaluation import evaluate
from ..logic.formula import Atom, Formula

# Up to this many states are listed in full rather than sampled.
MAX_LISTED = 1 << 16

Words = NDArray[np.uint64]


def pack(values: NDArray[Any]) -> int:
    return int.from_bytes(np.packbits(values, bitorder="little").tobytes(), "little")


def pack_rows(matrix: NDArray[np.bool_]) -> list[int]:
    packed, width = np.packbits(matrix, 1, "little").tobytes(), (matrix.shape[1] + 7) // 8
    return [
        int.from_bytes(packed[at : at + width], "little") for at in range(0, len(packed), width)
    ]


def words(columns: Sequence[int], count: int) -> Words:
    """A row of 64-bit words for each integer of `count` bits."""
    width = (count + 63) // 64
    packed = b"".join([bits.to_bytes(8 * width, "little") for bits in columns])
    return np.frombuffer(packed, np.uint64).reshape(len(columns), width)


def ones(rows: Words) -> NDArray[np.uint32]:
    """How many bits of each row are set."""
    return np.bitwise_count(rows).sum(axis=-1, dtype=np.uint32)


def unpack(columns: Sequence[int], count: int) -> NDArray[np.uint8]:
    """A row of `count` zeros and ones for each integer."""
    return np.unpackbits(words(columns, count).view(np.uint8), 1, count, "little")


_BYTE_SIGNS = unpack(range(256), 8).astype(np.float32) * 2 - 1


def signs(bits: int, count: int) -> NDArray[np.float32]:
    """The lowest `count` bits, as -1 for zero and 1 for one."""
    packed = np.frombuffer(bits.to_bytes((count + 7) // 8, "little"), np.uint8)
    return _BYTE_SIGNS.take(packed, axis=0).ravel()[:count]


def repeat(bits: int, width: int, copies: int) -> int:
    """The lowest `width` bits, written out `copies` times."""
    total = width * copies
    while width < total:
        bits |= bits << width
        width *= 2
    return bits & ((1 << total) - 1)


def alternating(run: int, count: int) -> int:
    """`run` zeros, then `run` ones, and so on for `count` bits: a column of a truth table."""
    return repeat(((1 << run) - 1) << run, 2 * run, count // (2 * run))


def coin_flips(atom: Atom, count: int, seed: object) -> int:
    """Fair bits that depend on the seed and the atom's name alone, not on the order of asking."""
    digest = shake_128(f"{seed} {atom}".encode()).digest((count + 7) // 8)
    return int.from_bytes(digest, "little") >> (-count % 8)


class States(dict[Atom, int]):
    """Equally likely states. An atom's column is worked out when it is first needed.

    `exhaustive` says that every possible state is here, so that a count is exact.
    """

    def __init__(self, count: int, exhaustive: bool = False) -> None:
        self.count, self.exhaustive = count, exhaustive
        self.everywhere = (1 << count) - 1

    def __missing__(self, atom: Atom) -> int:
        bits = self[atom] = self.column(atom)
        return bits

    def column(self, atom: Atom) -> int:
        """The states in which the atom is true."""
        raise KeyError(atom)

    def where(self, formula: Formula) -> int:
        """The states in which the formula is true."""
        return evaluate(formula, self, self.everywhere)

    def select(self, indices: NDArray[np.intp], exhaustive: bool) -> States:
        """Just the states at these indices."""
        return _Selection(self, indices, exhaustive)

    def matrix(self, atoms: Sequence[Atom]) -> NDArray[np.uint8]:
        """A new matrix with a row for each state and a column for each of these atoms."""
        return unpack([self[atom] for atom in atoms], self.count).T.copy()


class _Selection(States):
    def __init__(self, source: States, indices: NDArray[np.intp], exhaustive: bool) -> None:
        super().__init__(len(indices), exhaustive)
        self._source, self._indices = source, indices

    def column(self, atom: Atom) -> int:
        return pack(unpack([self._source[atom]], self._source.count)[0][self._indices])


class MatrixStates(States):
    """States from a matrix that has a row for each, and the atoms' columns at `positions`."""

    def __init__(
        self, matrix: NDArray[np.bool_], positions: Mapping[Atom, int], exhaustive: bool = False
    ) -> None:
        super().__init__(len(matrix), exhaustive)
        self._matrix, self._positions = matrix, positions

    def column(self, atom: Atom) -> int:
        return pack(self._matrix[:, self._positions[atom]])

    def select(self, indices: NDArray[np.intp], exhaustive: bool) -> States:
        return MatrixStates(self._matrix[indices], self._positions, exhaustive)

    def matrix(self, atoms: Sequence[Atom]) -> NDArray[np.uint8]:
        return self._matrix.take([self._positions[atom] for atom in atoms], 1).view(np.uint8)


class WithFreeAtoms(States):
    """The listed states, with every setting of some atoms that no law mentions, bar the `known`."""

    def __init__(self, lawful: States, free: Sequence[Atom], known: Mapping[Atom, bool]) -> None:
        coins = [atom for atom in free if atom not in known]
        self._lawful, self._copies = lawful, 1 << len(coins)
        super().__init__(lawful.count * self._copies, exhaustive=True)
        self.update({atom: self.everywhere * known[atom] for atom in free if atom in known})
        for index, atom in enumerate(coins):
            self[atom] = alternating(lawful.count << index, self.count)

    def column(self, atom: Atom) -> int:
        return repeat(self._lawful[atom], self._lawful.count, self._copies)
