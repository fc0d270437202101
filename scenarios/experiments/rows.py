"""Groups and reads the rows of any table of results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def groups(table: Any, keys: Sequence[str]) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """The rows that share each value of the keys, in order of appearance."""
    if not keys:
        yield {}, table
        return
    for values, rows in table.groupby(list(keys), sort=False, dropna=False, observed=True):
        yield dict(zip(keys, values, strict=True)), rows


def numbers(rows: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """A column as floats, with NaN for what is missing."""
    return rows[column].to_numpy(dtype=float, na_value=np.nan)


def has_any(rows: pd.DataFrame, column: str) -> bool:
    """Whether the column has any value."""
    return not np.isnan(numbers(rows, column)).all()
