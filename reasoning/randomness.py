"""Independent random streams from one seed."""

from __future__ import annotations

from hashlib import blake2b

import numpy as np


def derive_seed(seed: int, *purpose: str | int) -> int:
    """A seed for one purpose, so that drawing more for it changes nothing else."""
    return int.from_bytes(blake2b(repr((seed, *purpose)).encode(), digest_size=4).digest())


def stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """The random stream for one purpose."""
    return np.random.default_rng([seed, derive_seed(seed, *purpose)])
