"""The generator that Java specifies, so that `.set_random_seed` gives Jason's numbers."""

from __future__ import annotations

_MULTIPLIER, _INCREMENT, _MODULUS = 0x5DEECE66D, 11, 2**48


class JavaRandom:
    """A linear congruential generator of 48 bits."""

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ _MULTIPLIER) % _MODULUS

    def _bits(self, count: int) -> int:
        self._state = (self._state * _MULTIPLIER + _INCREMENT) % _MODULUS
        return self._state >> (48 - count)

    def double(self) -> float:
        return ((self._bits(26) << 27) + self._bits(27)) / 2**53

    def below(self, bound: int) -> int:
        if bound.bit_count() == 1:
            return bound * self._bits(31) >> 31
        while (drawn := self._bits(31)) >= 2**31 - 2**31 % bound:
            pass
        return drawn % bound
