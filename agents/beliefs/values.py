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
        if name not in self._latest:
            hint = suggestion(str(name), map(str, self)) if self else "none has been sensed or told"
            raise KeyError(f"no value is named {name!r}: {hint}")
        return self._latest[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._own.add(name)
        self._store(name, value)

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
            if name not in self._own:
                self._store(name, value)

    def changes(self) -> dict[str, Any]:
        """The values that have changed since the last call."""
        changed, self._changed = self._changed, {}
        return changed

    def _store(self, name: str, value: Any) -> None:
        # An array compares element by element, so only a plain True means "the same".
        if name not in self._latest or _equal(self._latest[name], value) is not True:
            self._changed[name] = value
        self._latest[name] = value


def _equal(old: Any, new: Any) -> Any:
    try:
        return old == new
    except ValueError:
        return False
