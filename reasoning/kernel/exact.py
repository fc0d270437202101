"""Exact similarity over all interpretations, from Walsh spectra.

Read as a function to ±1, a formula is a sum of parities of its atoms. Those are orthonormal, so
the share of interpretations in which two formulas agree is (1 + the product of their spectra) / 2.
Spectra are sparse, and one sparse product gives a whole matrix.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..logic.evaluation import evaluate
from ..logic.formula import Atom, Formula
from .states import alternating, coin_flips, signs
from .wide_counts import LiteralCount, agreement, literal_count

MAX_EXACT_ATOMS = 22
MAX_EXACT_COUNTED = 1_000
# Spectra over more atoms than this are cut down to the terms that another formula can share.
_NARROW = 10
_ROWS_AT_ONCE = 256

Spectrum = tuple[NDArray[np.uint64], NDArray[np.float32]]
"""A key for each set of atoms whose coefficient is not zero, and that coefficient."""


def exact_matrix(rows: Sequence[Formula], columns: Sequence[Formula]) -> NDArray[np.float64]:
    """The similarity of each row to each column (Equation 3)."""
    wide = {formula: count for formula in (*rows, *columns) if (count := _wide_count(formula))}
    if not wide:
        return _from_spectra(rows, columns)
    matrix = np.empty((len(rows), len(columns)))
    wide_rows, wide_columns = (
        np.array([f in wide for f in side], bool) for side in (rows, columns)
    )
    narrow = ([formula for formula in side if formula not in wide] for side in (rows, columns))
    matrix[np.ix_(~wide_rows, ~wide_columns)] = _from_spectra(*narrow)
    for row, column in np.argwhere(wide_rows[:, None] | wide_columns).tolist():
        first, second = rows[row], columns[column]
        count, other = (wide[first], second) if first in wide else (wide[second], first)
        matrix[row, column] = agreement(count, other)
    return matrix


def exact_fraction(first: Formula, second: Formula) -> Fraction:
    """The similarity of two formulas, without rounding."""
    for count, other in [(_wide_count(first), second), (_wide_count(second), first)]:
        if count:
            return agreement(count, other)
    return Fraction(_from_spectra([first], [second])[0, 0])


def _wide_count(formula: Formula) -> LiteralCount | None:
    """None for a formula that has a spectrum. One that is too wide for either way is refused."""
    atoms = len(formula.atoms)
    if atoms <= MAX_EXACT_ATOMS:
        return None
    if atoms <= MAX_EXACT_COUNTED and (count := literal_count(formula)):
        return count
    raise InputError(
        f"exact similarity takes at most {MAX_EXACT_ATOMS} atoms in one formula, or "
        f"{MAX_EXACT_COUNTED:,} in a count of literals, and {str(formula)[:40]}... has {atoms}: "
        "sample instead, with samples=1000 for instance"
    )


def _from_spectra(rows: Sequence[Formula], columns: Sequence[Formula]) -> NDArray[np.float64]:
    from scipy.sparse import csr_array

    matrix = np.empty((len(rows), len(columns)))
    if not matrix.size:
        return matrix
    places = {formula: place for place, formula in enumerate(dict.fromkeys([*rows, *columns]))}
    keys, values = zip(*_spectra(list(places)), strict=True)
    _, terms = np.unique(np.concatenate(keys), return_inverse=True)
    starts = np.cumsum([0, *map(len, keys)])
    spectra = csr_array((np.concatenate(values).astype(np.float64), terms, starts))
    row_places, column_places = (np.array([places[f] for f in side]) for side in (rows, columns))
    right = spectra[column_places].T.tocsr()
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        chosen = row_places[start : start + _ROWS_AT_ONCE]
        products = (spectra[chosen] @ right).toarray()
        # A spectrum that was cut down no longer gives 1 with itself.
        products[chosen[:, None] == column_places] = 1
        matrix[start : start + _ROWS_AT_ONCE] = (1 + products) / 2
    return matrix


def _spectra(formulas: Sequence[Formula]) -> list[Spectrum]:
    users: dict[Atom, list[int]] = {}
    for place, formula in enumerate(formulas):
        for atom in formula.atoms:
            users.setdefault(atom, []).append(place)
    return [
        narrow_spectrum(formula)
        if len(formula.atoms) <= _NARROW
        else _wide_spectrum(formula, place, users, len(formulas))
        for place, formula in enumerate(formulas)
    ]


@lru_cache(maxsize=1 << 11)
def narrow_spectrum(formula: Formula) -> Spectrum:
    coefficients = _walsh(formula)
    return _keyed(formula, coefficients, np.flatnonzero(coefficients))


def _wide_spectrum(
    formula: Formula, place: int, users: dict[Atom, list[int]], formula_count: int
) -> Spectrum:
    overlaps = np.zeros(formula_count, np.intp)
    for bit, atom in enumerate(formula.atoms):
        overlaps[users[atom]] |= 1 << bit
    overlaps[place] = 0
    shared = np.zeros(1 << len(formula.atoms), bool)
    shared[overlaps] = True
    for bit in range(len(formula.atoms)):
        halves = shared.reshape(-1, 2, 1 << bit)
        halves[:, 0] |= halves[:, 1]
    coefficients = _walsh(formula)
    shared[1:] &= coefficients[1:] != 0
    return _keyed(formula, coefficients, np.flatnonzero(shared))


def _walsh(formula: Formula) -> NDArray[np.float32]:
    """Every coefficient. Single precision is exact here: each sum has at most 24 bits."""
    atoms, size = formula.atoms, 1 << len(formula.atoms)
    columns = {atom: alternating(1 << bit, size) for bit, atom in enumerate(atoms)}
    values = signs(evaluate(formula, columns, (1 << size) - 1), size) / np.float32(size)
    for done in range(0, len(atoms), 5):
        step = _hadamard(min(5, len(atoms) - done))
        values = step @ values.reshape(-1, len(step)).T
    return values.ravel()


@lru_cache
def _hadamard(bits: int) -> NDArray[np.float32]:
    indices = np.arange(1 << bits)
    return np.where(np.bitwise_count(indices[:, None] & indices) % 2, -1, 1).astype(np.float32)


def _keyed(formula: Formula, coefficients: NDArray[np.float32], sets: NDArray[np.intp]) -> Spectrum:
    """A set's key is the sum of 64-bit hashes of its atoms, so it is the same in any formula."""
    hashes = np.array([_hash(atom) for atom in formula.atoms], np.uint64)
    low, high = hashes[:_NARROW], hashes[_NARROW:]
    keys = (_subsets(len(low)) @ low)[sets % (1 << _NARROW)]
    if len(high):
        keys += (_subsets(len(high)) @ high)[sets >> _NARROW]
    return keys, coefficients[sets]


@lru_cache
def _subsets(size: int) -> NDArray[np.uint64]:
    return (np.arange(1 << size)[:, None] >> np.arange(size) & 1).astype(np.uint64)


@lru_cache(maxsize=1 << 12)
def _hash(atom: Atom) -> int:
    return coin_flips(atom, 64, "key")
