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


def sealed_stream(seed: int, *purpose: str | int) -> np.random.Generator:
    """The same numbers as `stream`, from a generator that does not hold the seed.

    A NumPy generator shows its seed in `seed_seq`, and the run's seed gives away the true world.
    """
    sealed = np.random.default_rng(derive_seed(seed, "sealed", *purpose))
    sealed.bit_generator.state = stream(seed, *purpose).bit_generator.state
    return sealed
