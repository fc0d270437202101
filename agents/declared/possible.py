"""The states that an agent's beliefs leave possible, as a sample that is kept up to date."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from math import ceil, inf, sqrt
from statistics import fmean

from numpy.random import Generator

from ...reasoning import work
from ...reasoning.kernel.states import States, coin_flips, pack, unpack
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import (
    Atom,
    Formula,
    as_literal,
    atoms_of,
    conjuncts,
    labelled,
)
from ...reasoning.logic.laws import Laws
from ...reasoning.provers.limits import Limits
from ...worlds.declared.states import Models, Sampler, constants, independent_parts
from ..beliefs.base import Beliefs

STATES = 2048
FEWEST_STATES = 48
"""Once news has ruled out all but these, the states are drawn again."""
_MOST_WORK_TO_DRAW = 40_000

Columns = dict[Atom, int]


def _split_laws(laws: Laws) -> tuple[dict[Atom, bool], list[Formula]]:
    parts = [part for law in laws for part in conjuncts(law.formula)]
    return dict(filter(None, map(as_literal, parts))), [p for p in parts if not as_literal(p)]


class Possible:
    """What is known, and a sample of the states that fit it. All count alike, so it is no guess.

    Call `update` after the beliefs change. The work is spent from `limits`.
    """

    def __init__(
        self,
        beliefs: Beliefs,
        laws: Laws,
        random: Generator,
        limits: Limits,
        one_valued: Mapping[str, int] = {},
    ) -> None:
        self._one_valued, self._valued = one_valued, set[object]()
        self.limits, self._beliefs, self._laws, self._random = limits, beliefs, laws, random
        self._fixed, self._compound_laws = self._laws.shared(_split_laws)
        self._drawn: dict[tuple[Formula, ...], Columns] = {}
        self._drawn_under: set[Formula] | None = None
        self._filled_in: dict[Atom, bool] = {}
        self._sample: Sample | None = None
        self._compounds: list[Formula] = []

    def update(self) -> None:
        self._compounds = [one for one in self._beliefs.formulas() if not as_literal(one)]
        self._sample = None
        true = (one for one in self._beliefs.formulas() if type(one) is Atom)
        self._valued = set(map(self._variable, true if self._one_valued else ())) - {None}
        self.limits.spend(ceil(len(self._beliefs) * work.RECALLED_BELIEF))

    def value(self, atom: Atom) -> bool | None:
        """The value that a belief or a law gives the atom outright."""
        value = self._beliefs.value(atom)
        if value is None and self._valued and self._variable(atom) in self._valued:
            return False
        return self._fixed.get(atom) if value is None else value

    def _variable(self, atom: Atom) -> object:
        """What the atom gives a value to, if its predicate has one value at a time."""
        width = self._one_valued.get(atom.name)
        return width and (atom.name, atom.args[:-width])

    def share(self, formula: Formula) -> float:
        """The share of the sample in which the formula holds."""
        sample = self.sample()
        return (sample.where(formula) & sample.mask).bit_count() / sample.mask.bit_count()

    def chance(self, atom: Atom) -> float:
        """Like `share`, but with less noise."""
        return self.sample().pooled_shares.get(atom) or self.share(atom)

    def allows(self, formula: Formula) -> bool:
        """Whether the formula holds in any state at all that fits the beliefs."""
        with self.models() as models:
            return models.allow(self.simplified(formula))

    def sample(self) -> Sample:
        if self._sample is None:
            self._sample = self._filtered()
        if self._sample is None:
            self._filled_in = self._known(atoms_of(constraints := self._constraints()))
            self._drawn_under = set(constraints)
            self._drawn = self._draw(constraints)
            self._sample = Sample(self, self._drawn.values())
        return self._sample

    def split_by(self, formula: Formula) -> Sample | None:
        """A sample with the formula true in some states and false in others, however rare."""
        if 0 < self.share(formula) < 1:
            return self.sample()
        if not (self.allows(formula) and self.allows(~formula)):
            return None
        true, false = (self._draw([*self._constraints(), one]) for one in (formula, ~formula))
        first, second = Sample(self, true.values()), Sample(self, false.values())
        half = (1 << STATES // 2) - 1
        atoms = [*first, *second]
        return Sample(self, [{one: first[one] & half | second[one] & ~half for one in atoms}])

    def linked_to(self, formula: Formula) -> set[Atom]:
        """The open atoms that could tell something of the formula."""
        self.sample()
        parts = [*self._drawn.values(), *(one.atoms for one in self._compounds)]
        linked = {atom for atom in formula.atoms if self.value(atom) is None}
        while parts := [part for part in parts if not linked.issuperset(part)]:
            touching = [part for part in parts if not linked.isdisjoint(part)]
            if not touching:
                break
            linked.update(*touching)
        return linked

    @contextmanager
    def models(self) -> Iterator[Models]:
        """A solver that holds all that is known, for what a sample cannot show."""
        models, before = self._models, self._models.work
        known = self._known(atoms_of(self._constraints()))
        models.formulas = [*self._compounds, *(labelled(*fact) for fact in known.items())]
        try:
            yield models
        finally:
            self.limits.spend(ceil(models.work - before))

    @cached_property
    def _models(self) -> Models:
        return Models([], self._laws) if self._compound_laws else Models([])

    def simplified(self, formula: Formula) -> Formula:
        """The formula, with what is known of its atoms filled in."""
        return substitute(formula, constants(self._known(formula.atoms)))

    def _constraints(self) -> list[Formula]:
        return [*self._compound_laws, *self._compounds]

    def _known(self, atoms: Iterable[Atom]) -> dict[Atom, bool]:
        values = ((atom, self.value(atom)) for atom in atoms)
        return {atom: value for atom, value in values if value is not None}

    def _filtered(self) -> Sample | None:
        """The drawn states that fit what has been learned since, if enough do."""
        under, constraints = self._drawn_under, self._constraints()
        if under is None or not under.issubset(constraints):
            return None
        if self._known(self._filled_in) != self._filled_in:
            return None
        sample = Sample(self, self._drawn.values())
        news = [labelled(*fact) for fact in self._known(sample).items()]
        news += (further := [formula for formula in constraints if formula not in under])
        if any(one not in sample and self.value(one) is None for one in atoms_of(further)):
            return None
        for formula in news:
            sample.mask &= sample.where(formula)
        self.limits.spend(ceil(work.evaluating(sum(one.size + 4 for one in news), STATES)))
        return sample if sample.mask.bit_count() >= FEWEST_STATES else None

    def _draw(self, constraints: Sequence[Formula]) -> dict[tuple[Formula, ...], Columns]:
        """Columns for each independent part. A part that is unchanged keeps its own."""
        values = constants(self._known(atoms_of(constraints)))
        rests = [rest for one in constraints if (rest := substitute(one, values)).atoms]
        self.limits.spend(ceil(sum(one.size for one in constraints) * work.SUBSTITUTED_PART))
        parts = map(tuple, independent_parts(rests))
        return {part: self._drawn.get(part) or self._draw_part(part) for part in parts}

    def _draw_part(self, part: Sequence[Formula]) -> Columns:
        limits = Limits(_MOST_WORK_TO_DRAW, None)
        drawn = Sampler(part, limits).draw(STATES, self._random)
        self.limits.spend(limits.spent)
        return {atom: pack(values) for atom, values in drawn.items()}


class Sample(States):
    """The states in `mask`. An open atom that nothing constrains is a fair coin."""

    def __init__(self, possible: Possible, parts: Iterable[Columns]) -> None:
        super().__init__(STATES)
        self._value, self.mask = possible.value, self.everywhere
        for columns in parts:
            self.update(columns)
        self._drawn = list(self)

    @cached_property
    def pooled_shares(self) -> dict[Atom, float]:
        """Shares that differ by no more than luck get their mean, or plans would chase the luck."""
        size = self.mask.bit_count()
        counts = {atom: (self[atom] & self.mask).bit_count() for atom in self._drawn}
        pools: list[list[Atom]] = []
        last = -inf
        for atom in sorted(
            (one for one in counts if 0 < counts[one] < size), key=counts.__getitem__
        ):
            if counts[atom] - last > 2 * sqrt(counts[atom] * (1 - counts[atom] / size)):
                pools.append([])
            pools[-1].append(atom)
            last = counts[atom]
        means = [fmean(map(counts.__getitem__, pool)) / size for pool in pools]
        return {atom: mean for pool, mean in zip(pools, means, strict=True) for atom in pool}

    def distinct(self, atoms: Sequence[Atom]) -> frozenset[bytes]:
        """The different states, as far as these atoms go."""
        kept = unpack([self.mask], self.count)[0] == 1
        return frozenset(map(bytes, self.matrix(atoms)[kept]))

    def column(self, atom: Atom) -> int:
        value = self._value(atom)
        return coin_flips(atom, STATES, 0) if value is None else self.everywhere * value
