"""Numbers and objects that an agent has sensed, noted or been told. They are not formulas."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from ...reasoning.names import suggestion


class Values(MutableMapping[str, Any]):
    """The latest value of each name. Hearsay never replaces what was sensed or noted.

    Example:
        >>> values = Values()
        >>> values["energy"] = 5
        >>> values.hear("ann", {"energy": 9, "price": 101})
        >>> values["energy"], values["price"], values.told("energy")
        (5, 101, {'ann': 9})
    """

    def __init__(self) -> None:
        self._latest: dict[str, Any] = {}
        self._own: set[str] = set()
        self._told: dict[str, dict[str, Any]] = {}
        self._changed: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        try:
            return self._latest[name]
        except KeyError:
            hint = suggestion(str(name), map(str, self)) if self else "none has been sensed or told"
            raise KeyError(f"no value is named {name!r}: {hint}") from None

    def __setitem__(self, name: str, value: Any) -> None:
        self.sense({name: value})

    def __delitem__(self, name: str) -> None:
        del self._latest[name]
        self._own.discard(name)
        self._told.pop(name, None)

    def __contains__(self, name: object) -> bool:
        return name in self._latest

    def __iter__(self) -> Iterator[str]:
        return iter(self._latest)

    def __len__(self) -> int:
        return len(self._latest)

    def __repr__(self) -> str:
        return f"Values({self._latest})"

    def get(self, name: str, default: Any = None) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        """The value of this name, or the default."""
        return self._latest.get(name, default)

    def copy(self) -> dict[str, Any]:
        """The values as they are now."""
        return self._latest.copy()

    def sense(self, values: Mapping[str, Any]) -> None:
        """Take in the values of a percept."""
        self._own.update(values)
        self._store(values)

    def own(self, name: str) -> bool:
        """Whether the value of this name was sensed or noted, and is not hearsay."""
        return name in self._own

    def told(self, name: str) -> dict[str, Any]:
        """The value that each sender last gave for this name."""
        return dict(self._told.get(name, {}))

    def hear(self, sender: str, values: Mapping[str, Any]) -> None:
        """Take in the values of a message."""
        for name, value in values.items():
            self._told.setdefault(name, {})[sender] = value
        self._store({name: value for name, value in values.items() if name not in self._own})

    def changes(self) -> dict[str, Any]:
        """The values that have changed since the last call."""
        changed, self._changed = self._changed, {}
        return changed

    def _store(self, values: Mapping[str, Any]) -> None:
        latest = self._latest
        for name, value in values.items():
            try:
                # An array compares element by element, so only a plain True means "the same".
                is_same = name in latest and (latest[name] == value) is True
            except ValueError:
                is_same = False
            if not is_same:
                self._changed[name] = value
        latest.update(values)
