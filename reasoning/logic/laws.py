"""What holds in every state of a world, and how likely each state is before anything is seen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from .formula import Atom, Formula, atoms_of
from .parser import as_formula

if TYPE_CHECKING:
    from .priors import Prior

T = TypeVar("T")


@dataclass(frozen=True)
class Law:
    """A formula that is never given up, with the sentence by which a proof cites it."""

    name: str
    formula: Formula


class Laws:
    """The laws of one world, shared by all its agents.

    `atoms` is the vocabulary that states and questions use. A law may also use helper atoms
    outside it, which are never shown. `laws` may be a function, called on first use, since large
    worlds have many. Without a `prior`, every state that obeys the laws is equally likely.
    """

    def __init__(
        self,
        laws: Iterable[Law | Formula | str] | Callable[[], Iterable[Law]] = (),
        atoms: Iterable[Atom] | None = None,
        prior: Prior | None = None,
        objects: Iterable[Any] = (),
    ) -> None:
        self._given = laws if callable(laws) else tuple(laws)
        self._shared: dict[Callable[[Laws], Any], Any] = {}
        self.prior = prior
        self.objects = tuple(objects)
        self.atoms = atoms_of(law.formula for law in self) if atoms is None else tuple(atoms)

    @cached_property
    def _laws(self) -> tuple[Law, ...]:
        given = self._given() if callable(self._given) else self._given
        return tuple(
            law if isinstance(law, Law) else Law(str(law), as_formula(law, self.objects))
            for law in given
        )

    def __iter__(self) -> Iterator[Law]:
        return iter(self._laws)

    def shared(self, build: Callable[[Laws], T]) -> T:
        """`build(self)`, computed once for everyone. Runs share it too, so never change it."""
        if build not in self._shared:
            self._shared[build] = build(self)
        return self._shared[build]

    def __deepcopy__(self, memo: dict[int, Any]) -> Laws:
        # Laws never change, and scikit-learn's clone should keep the shared work.
        return self


NO_LAWS = Laws()
