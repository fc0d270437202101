"""The distance and similarity of formulas (Ballout et al., Section 3), exact or sampled."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from numbers import Integral
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..logic.formula import Formula, atoms_of
from ..logic.laws import NO_LAWS, Laws
from .exact import exact_fraction, exact_matrix
from .lawful import OpenSample
from .states import unpack

MAX_SAMPLES = 1_000_000
LAWFUL_SAMPLES = 4096


def similarity(
    first: Formula | str,
    second: Formula | str,
    *,
    samples: int | None = None,
    seed: int = 0,
    laws: Laws | None = None,
) -> float:
    """The share of interpretations in which two formulas have the same value (Equation 3).

    Args:
        first: A formula, or its text.
        second: Another.
        samples: Estimate it from this many random interpretations (Algorithm 2). By default it is
            exact.
        seed: Seeds the sample.
        laws: Estimate it from states that obey these laws: 4,096 unless `samples` is given.

    Returns:
        From 0 for a formula and its negation, to 1 for equivalent formulas.

    Example:
        >>> similarity("p & q", "p")
        0.75
    """
    return float(similarity_matrix([first], [second], samples=samples, seed=seed, laws=laws)[0, 0])


def similarity_matrix(
    formulas: Iterable[Formula | str],
    others: Iterable[Formula | str] | None = None,
    *,
    samples: int | None = None,
    seed: int = 0,
    laws: Laws | None = None,
) -> NDArray[np.float64]:
    """The `similarity` of many pairs of formulas.

    Args:
        formulas: One for each row, as formulas or texts.
        others: One for each column. By default, `formulas` again.
        samples: As for `similarity`. All pairs share one sample, which keeps the matrix positive
            semi-definite.
        seed: Seeds the sample.
        laws: As for `similarity`.

    Returns:
        The matrix.

    Example:
        >>> similarity_matrix(["p", "p & q"], ["p", "~p"]).tolist()
        [[1.0, 0.0], [0.75, 0.25]]
    """
    rows = as_formulas(formulas, laws)
    columns = rows if others is None else as_formulas(others, laws)
    if checked_samples(samples) is None and laws is None:
        return exact_matrix(rows, columns)
    states = OpenSample(laws or NO_LAWS, int(samples or LAWFUL_SAMPLES), seed)
    left, right = ([states.where(formula) for formula in side] for side in (rows, columns))
    products = np.zeros((len(rows), len(columns)))
    for start in range(0, states.count, LAWFUL_SAMPLES):
        width = min(LAWFUL_SAMPLES, states.count - start)
        products += _signs(left, start, width) @ _signs(right, start, width).T
    return (states.count + products) / (2 * states.count)


def _signs(columns: Sequence[int], start: int, width: int) -> NDArray[np.float32]:
    window = (1 << width) - 1
    return unpack([bits >> start & window for bits in columns], width).astype(np.float32) * 2 - 1


def distance(first: Formula | str, second: Formula | str, atoms: int | None = None) -> int:
    """Count the interpretations in which two formulas differ (Equation 1).

    Args:
        first: A formula, or its text.
        second: Another.
        atoms: How many atoms the language has. By default, just those of the two formulas.

    Returns:
        The exact count.

    Example:
        >>> distance("p & q", "p"), distance("p & q", "p", atoms=3)
        (1, 2)
    """
    pair = as_formulas([first, second])
    used = len(atoms_of(pair))
    if atoms is not None and atoms < used:
        raise InputError(f"the two formulas have {used} atoms, more than the {atoms} given")
    return round((1 - exact_fraction(*pair)) * 2**used) << ((atoms or used) - used)


def wald_interval(estimate: float, samples: int, confidence: float = 0.95) -> tuple[float, float]:
    """A confidence interval for a sampled similarity (Equation 4).

    Args:
        estimate: The sampled similarity.
        samples: How many samples gave it.
        confidence: The interval's level.

    Returns:
        Its lower and upper ends, within 0 and 1.
    """
    checked_samples(samples)
    if not 0 <= estimate <= 1:
        raise InputError(f"a similarity lies between 0 and 1, and {estimate} does not")
    error = _quantile(confidence) * sqrt(estimate * (1 - estimate) / samples)
    return max(0.0, estimate - error), min(1.0, estimate + error)


def samples_needed(error: float, confidence: float = 0.95) -> int:
    """How many samples keep the Wald interval narrow, whatever the similarity.

    Args:
        error: The most that the interval may reach to either side.
        confidence: The interval's level.

    Returns:
        The number of samples.

    Example:
        >>> samples_needed(0.01)
        9604
    """
    if not error > 0:
        raise InputError(f"the wanted error must be above 0, and {error} is not")
    return max(1, ceil((_quantile(confidence) / (2 * error)) ** 2))


def _quantile(confidence: float) -> float:
    if not 0 < confidence < 1:
        raise InputError(f"a confidence lies between 0 and 1, and {confidence} does not")
    return NormalDist().inv_cdf((1 + confidence) / 2)


def checked_samples(samples: int | None) -> int | None:
    if samples is None:
        return None
    if not isinstance(samples, Integral) or not 1 <= samples <= MAX_SAMPLES:
        raise InputError(f"samples must be a whole number from 1 to {MAX_SAMPLES:,}: {samples!r}")
    return int(samples)


def as_formulas(given: Iterable[Formula | str], laws: Laws | None = None) -> list[Formula]:
    """Formulas from a list, an array or a one-column table, of formulas or their texts."""
    if isinstance(given, str | Formula):
        raise InputError("expected a list of formulas, not a single one: put it in [ ]")
    if len(getattr(given, "shape", ())) == 2:
        table = np.asarray(given, dtype=object)
        if table.shape[1] != 1:
            raise InputError(f"expected one column of formulas, and got {table.shape[1]}")
        given = table[:, 0]
    return list(map((laws or NO_LAWS).formula, given))
