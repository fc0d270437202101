"""Guesses each small problem once, and tries to prove it once, whatever its atoms are called.

A crowd on a grid meets the same few problems over and over, each time about other cells.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ...reasoning.guessers.factory import make_guesser
from ...reasoning.guessers.guesser import Guesser
from ...reasoning.guessers.guesses import Guess
from ...reasoning.logic.formula import FALSE, Atom, Formula, labelled
from ...reasoning.logic.laws import Laws
from ...reasoning.provers.proofs import Proof, Refutation
from ...reasoning.provers.resolution.reasoner import ResolutionReasoner
from ...reasoning.provers.verdicts import Verdict

# With so few open atoms the guesser counts the states, so its answer depends on nothing else.
MOST_OPEN_ATOMS = 12
_PLAIN = "_x"

_Pattern = tuple[Formula, tuple[Atom, ...]]
"""A formula over the atoms _x(0), _x(1), …, and the problem's own atom for each of those."""
_Rates = tuple[tuple[str, float], ...]
Attempts = tuple[tuple[Formula, int | None], ...]
"""Questions in the order of asking, each with its budget."""


class _Premises:
    """The patterns of some premises. Equal ones are one object, which is quick to look up."""

    def __init__(self, patterns: tuple[_Pattern, ...], rates: _Rates) -> None:
        self.formulas, self.rates = list(map(_instance, patterns)), rates


_premises = lru_cache(1 << 14)(_Premises)


class SmallProblem:
    """Premises, with their atoms numbered in order of appearance. Get it with `small_problem`.

    An atom keeps its predicate only if that has a rate.
    """

    def __init__(self, premises: tuple[Formula, ...], rates: _Rates) -> None:
        self._numbered: dict[Atom, Atom] = {}
        self._rated = dict(rates)
        patterns = tuple(self._pattern(one, self._numbered) for one in premises)
        self._premises, self._own = _premises(patterns, rates), premises

    def guess(self, weights: tuple[float, ...], question: Formula) -> Guess | None:
        """What the `world` guesser would say, or None if it cannot count the states."""
        return _counted(self._premises, weights, self._renamed(question))

    def attempt(self, attempts: Attempts) -> tuple[int, Verdict]:
        """The upkeep of the last attempt by resolution, and its verdict."""
        renamed = tuple([(self._renamed(one), budget) for one, budget in attempts])
        loading, verdict, used = _attempted(self._premises, renamed)
        if used is None:
            return loading, verdict
        truth, question = verdict.answer, attempts[-1][0]
        claim = FALSE if truth is None else labelled(question, truth)
        proof = Proof(claim, _Retraced(self._own, attempts), used)
        return loading, Verdict(verdict.outcome, verdict.work, proof, verdict.upkeep)

    def _renamed(self, question: Formula) -> Formula:
        if (atom := self._numbered.get(question)) is not None:  # pyright: ignore
            return atom
        return _instance(self._pattern(question, dict(self._numbered)))

    def _pattern(self, formula: Formula, numbered: dict[Atom, Atom]) -> _Pattern:
        for atom in formula.atoms:
            if atom not in numbered:
                name = atom.name if atom.name in self._rated else _PLAIN
                numbered[atom] = _atom(name, len(numbered))
        return _shape(formula), tuple(map(numbered.__getitem__, formula.atoms))


small_problem = lru_cache(1 << 14)(SmallProblem)


@lru_cache(maxsize=1 << 15)
def _counted(premises: _Premises, weights: tuple[float, ...], question: Formula) -> Guess | None:
    guesser = _fitted(premises, weights)
    guess = guesser.guess(question)
    return guess if guesser.method == "count" else None


@lru_cache(maxsize=1 << 15)
def _attempted(premises: _Premises, attempts: Attempts) -> tuple[int, Verdict, list[int] | None]:
    """The upkeep, the verdict and, in place of any proof, the places of the premises used."""
    loading, verdict = _resolved(premises.formulas, attempts)
    used = verdict.proof and list(map(premises.formulas.index, verdict.proof.beliefs))
    return loading, replace(verdict, proof=None), used


def _resolved(premises: Sequence[Formula], attempts: Attempts) -> tuple[int, Verdict]:
    reasoner = ResolutionReasoner()
    loading = reasoner.load(premises)
    *earlier, last = (reasoner.ask(question, budget) for question, budget in attempts)
    return 0 if earlier else loading, last


class _Retraced:
    """Stands for the search behind a pattern's proof. It is made again if the steps are read."""

    helpers = frozenset[Atom]()

    def __init__(self, premises: Sequence[Formula], attempts: Attempts) -> None:
        self._premises, self._attempts = premises, attempts

    def beliefs_used(self, goal: list[int]) -> tuple[Formula, ...]:
        return tuple([self._premises[place] for place in goal])

    def refute(self, goal: object) -> Refutation:
        proof = _resolved(self._premises, self._attempts)[1].proof
        assert proof is not None  # The search does not depend on what the atoms are called.
        return proof.refutation


@lru_cache(maxsize=64)
def _fitted(premises: _Premises, weights: tuple[float, ...]) -> Guesser:
    guesser = make_guesser("world", rates_alone(premises.rates))
    guesser.fit(premises.formulas, weights)
    return guesser


@lru_cache(maxsize=16)
def rates_alone(rates: _Rates) -> Laws:
    """Laws that have these rates, and nothing else."""
    return Laws(rates=dict(rates))


@lru_cache(maxsize=1 << 15)
def _shape(formula: Formula) -> Formula:
    atoms = enumerate(formula.atoms)
    return _renamed(formula, {atom: _atom(_PLAIN, place) for place, atom in atoms})


@lru_cache(maxsize=1 << 12)
def _instance(pattern: _Pattern) -> Formula:
    shape, atoms = pattern
    return _renamed(shape, {_atom(_PLAIN, place): atom for place, atom in enumerate(atoms)})


@lru_cache(maxsize=1 << 10)
def _atom(predicate: str, number: int) -> Atom:
    return Atom(predicate, number)


def _renamed(formula: Formula, names: Mapping[Atom, Atom]) -> Formula:
    if type(formula) is Atom:
        return names[formula]
    parts = [_renamed(part, names) for part in formula.parts]
    return formula.with_parts(parts) if parts else formula
