"""The shape of the study's results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

KNOWS_LAWS = ("world", "prior", "ceiling")


@dataclass(frozen=True)
class Table:
    """Rows of plain values, with a sentence on how to read them."""

    title: str
    note: str
    rows: list[dict[str, Any]]

    @property
    def header(self) -> list[str]:
        return list(self.rows[0]) if self.rows else []


def method_columns(name: str) -> dict[str, Any]:
    return {"method": name, "knows_laws": name in KNOWS_LAWS}


def mean(values: ArrayLike) -> float | None:
    array = np.asarray(values, dtype=float)
    return float(array.mean()) if array.size else None


def estimate(name: str, values: Sequence[float | None]) -> dict[str, float | None]:
    """Columns for the mean of the values that exist, and the half-width of its 95% interval."""
    from scipy.stats import sem, t

    known = [value for value in values if value is not None]
    margin = float(sem(known) * t.ppf(0.975, len(known) - 1)) if len(known) > 1 else None
    return {name: mean(known), f"{name}_ci": margin}
