"""What holds in every state of a world, and how likely each state is before anything is seen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ..clock import setting_up
from .formula import Atom, Formula, atoms_of
from .parser import as_formula

if TYPE_CHECKING:
    from .priors import Prior

T = TypeVar("T")


@dataclass(frozen=True)
class Law:
    """A formula that holds in every state, and is never given up.

    Args:
        name: The sentence by which a proof cites it.
        formula: What it says.
    """

    name: str
    formula: Formula


class Laws:
    """The laws of one world, shared by all its agents. Iterating gives each `Law`.

    Args:
        laws: Each a `Law`, a formula or its text. Or a function that returns them, which is called
            on first use and so saves time where a world has many.
        atoms: The vocabulary of states and questions: by default, every atom of the laws. Any other
            atom in a law is a helper, which proofs never show.
        prior: How likely each state is. By default, all that obey the laws are equally likely.
        objects: What `forall` and `exists` range over, in laws and questions that are given as
            text.
        reader: Maps other spellings of a formula to the atoms, as the block laws' does `clear(B)`.
        rates: For some predicates, the chance of each of their atoms before the laws have their
            say. Laws with a prior have no use for them.

    Example:
        >>> Laws(["forall x: man(x) -> mortal(x)"], objects=["plato"]).atoms
        (parse('man(plato)'), parse('mortal(plato)'))
    """

    def __init__(
        self,
        laws: Iterable[Law | Formula | str] | Callable[[], Iterable[Law]] = (),
        atoms: Iterable[Atom] | None = None,
        prior: Prior | None = None,
        objects: Iterable[Any] = (),
        reader: Callable[[Formula | str], Formula] | None = None,
        rates: Mapping[str, float] | None = None,
    ) -> None:
        self._given = laws if callable(laws) else tuple(laws)
        self._shared: dict[Callable[[Laws], Any], Any] = {}
        self._reader = reader
        self.prior = prior
        self.rates = {} if prior else dict(rates or {})
        self.objects = tuple(objects)
        self.atoms = atoms_of(law.formula for law in self) if atoms is None else tuple(atoms)

    @cached_property
    def _laws(self) -> tuple[Law, ...]:
        with setting_up():
            given = tuple(self._given()) if callable(self._given) else self._given
        return tuple(
            law if isinstance(law, Law) else Law(str(law), as_formula(law, self.objects))
            for law in given
        )

    def __iter__(self) -> Iterator[Law]:
        return iter(self._laws)

    def formula(self, given: Formula | str) -> Formula:
        """A formula from a formula or its text, with its atoms spelt as the laws spell them."""
        return self._reader(given) if self._reader else as_formula(given, self.objects)

    def shared(self, build: Callable[[Laws], T]) -> T:
        """The result of `build(self)`, computed once. Runs share it, so never change it."""
        if build not in self._shared:
            with setting_up():
                self._shared[build] = build(self)
        return self._shared[build]

    def __deepcopy__(self, memo: dict[int, Any]) -> Laws:
        # Laws never change, and scikit-learn's clone should keep the shared work.
        return self


NO_LAWS = Laws()
