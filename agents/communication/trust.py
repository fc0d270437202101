"""Trust in other agents, which follows their record."""

from __future__ import annotations

# A stranger starts as if it had been right 95% of the time over ten claims.
_ASSUMED_RIGHT, _ASSUMED_TOTAL = 9.5, 10.0


class Trust:
    """For each sender, the share of its claims that the agent's own percepts confirmed."""

    def __init__(self) -> None:
        self._records: dict[str, tuple[float, float]] = {}

    def __getitem__(self, source: str) -> float:
        right, total = self._records.get(source, (0.0, 0.0))
        return (right + _ASSUMED_RIGHT) / (total + _ASSUMED_TOTAL)

    def __contains__(self, source: object) -> bool:
        return source in self._records

    def __len__(self) -> int:
        return len(self._records)

    def record(self, source: str, *, right: bool = True, weight: float = 1.0) -> None:
        """Count one claim. An old claim weighs less, since the world may have changed."""
        right_so_far, total = self._records.get(source, (0.0, 0.0))
        self._records[source] = (right_so_far + weight * right, total + weight)

    def meet(self, source: str) -> None:
        """Start a record for a sender, if it has none."""
        self.record(source, weight=0.0)

    def levels(self) -> dict[str, float]:
        """The trust in each sender that has a record, from 0 to 1."""
        return {source: self[source] for source in self._records}
