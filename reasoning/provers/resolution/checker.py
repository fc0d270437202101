"""Checks a proof without trusting the search, or the clause form that the search was given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from ...logic.clauses import operands
from ...logic.counts import Count
from ...logic.formula import (
    FALSE,
    TRUE,
    And,
    Atom,
    Constant,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Xor,
    conjuncts,
    negate,
)
from ...logic.laws import Law, Laws
from ...logic.totalizer import Subtotal, halves, in_order
from ..proofs import Proof, Rule, Step

Facts = set[tuple[Formula, bool]]


def check_proof(
    proof: Proof, laws: Laws, beliefs: Iterable[Formula], question: Formula = FALSE
) -> bool:
    """Verify every step of a proof.

    Args:
        proof: From a `Verdict`. Its claim must be the question, its negation, or `FALSE`.
        laws: The laws that it may use.
        beliefs: The beliefs that it may use.
        question: What was asked. Leave it out for a proof that the beliefs conflict.

    Returns:
        Whether the proof shows its claim from these laws and beliefs.

    Example:
        >>> from mesa_hunch.reasoning import ResolutionReasoner, parse
        >>> reasoner, beliefs = ResolutionReasoner(), [parse("p & q")]
        >>> work = reasoner.load(beliefs)
        >>> proof = reasoner.ask(parse("q")).proof
        >>> check_proof(proof, Laws(), beliefs, parse("q"))
        True
        >>> check_proof(proof, Laws(), [], parse("q"))
        False
    """
    steps, meanings = proof.refutation
    if proof.claim not in (question, negate(question), FALSE) or not steps or steps[-1].clause:
        return False
    inputs = _Inputs(laws, beliefs, proof.claim, meanings)
    return all(
        _resolves(steps, number) if step.rule is Rule.RESOLUTION else inputs.allow(step)
        for number, step in enumerate(steps)
    )


def _resolves(steps: Sequence[Step], number: int) -> bool:
    premises = steps[number].premises
    if not premises or min(premises) < 0 or max(premises) >= number:
        return False
    resolvent = set(steps[premises[0]].clause)
    for premise in premises[1:]:
        clause = steps[premise].clause
        clashes = [literal for literal in clause if literal ^ 1 in resolvent]
        if len(clashes) != 1:
            return False
        resolvent.update(clause)
        resolvent.difference_update((clashes[0], clashes[0] ^ 1))
    return resolvent == set(steps[number].clause)


class _Inputs:
    """Checks the clauses that a proof starts from.

    It supposes each literal of a clause false. If those facts make the source false too, then the
    clause follows from the source.
    """

    def __init__(
        self,
        laws: Laws,
        beliefs: Iterable[Formula],
        claim: Formula,
        meanings: Mapping[int, Formula],
    ) -> None:
        self._given = {Rule.BELIEF: set(beliefs), Rule.LAW: set(laws)}
        self._claim = claim
        self._meanings = meanings
        self._conjuncts_by_atom = cache(_conjuncts_by_atom)
        self._signed_parts = cache(_signed_parts)

    def allow(self, step: Step) -> bool:
        if any(literal >> 1 not in self._meanings for literal in step.clause):
            return False
        facts = {(self._meanings[literal >> 1], literal & 1 == 1) for literal in step.clause}
        if step.rule is Rule.NEGATED_CLAIM:
            return self._entails(facts, self._claim, True)
        if step.rule is Rule.DEFINITION:
            return any(self._parts_entail(facts, formula, not truth) for formula, truth in facts)
        if step.source is None or step.source not in self._given[step.rule]:
            return False
        source = step.source.formula if isinstance(step.source, Law) else step.source
        index = self._conjuncts_by_atom(source)
        nearby = (index.get(atom, ()) for formula, _ in facts for atom in formula.atoms[:1])
        candidates = min(nearby, key=len, default=conjuncts(source))
        return (source, False) in facts or any(self._entails(facts, f, False) for f in candidates)

    def _entails(self, facts: Facts, formula: Formula, truth: bool) -> bool:
        formula, truth = _signed(formula, truth)
        return (formula, truth) in facts or self._parts_entail(facts, formula, truth)

    def _parts_entail(self, facts: Facts, formula: Formula, truth: bool) -> bool:
        if isinstance(formula, Constant):
            return formula.value == truth
        if isinstance(formula, Count):
            least, most = _total(facts, formula)
            inside = formula.least <= least and most <= formula.most
            return inside if truth else max(least, formula.least) > min(most, formula.most)
        kind = type(formula)
        if kind is Xor or kind is Iff:
            left, right = operands(formula)
            differ = truth == (kind is Xor)
            return any(
                _signed(left, side) in facts and _signed(right, side != differ) in facts
                for side in (True, False)
            )
        if kind not in (And, Or, Implies):
            return False
        parts = self._signed_parts(formula, truth)
        one_is_enough = truth != (kind is And)
        if one_is_enough and any(fact in parts for fact in facts):
            return True
        for part, wanted in parts:
            if self._entails(facts, part, wanted) == one_is_enough:
                return one_is_enough
        return not one_is_enough


def _total(facts: Facts, count: Count) -> tuple[int, int]:
    """The fewest and the most of a count's parts that can be true, given the facts."""
    parts = in_order(count)
    least, most = _subtotal(facts, parts)
    left, right = (_subtotal(facts, half) for half in halves(parts))
    return max(least, left[0] + right[0]), min(most, left[1] + right[1])


def _subtotal(facts: Facts, parts: tuple[Formula, ...]) -> tuple[int, int]:
    """The same, from the facts about just these parts."""
    if len(parts) == 1:
        return int(_is_known(facts, parts[0], True)), int(not _is_known(facts, parts[0], False))
    least, most = 0, len(parts)
    for formula, truth in facts:
        if type(formula) is Subtotal and formula.relation == "at least" and formula.parts == parts:
            if truth:
                least = max(least, formula.bound)
            else:
                most = min(most, formula.bound - 1)
    return least, most


def _is_known(facts: Facts, formula: Formula, truth: bool) -> bool:
    fact = _signed(formula, truth)
    return fact == (TRUE, True) or fact in facts


def _signed(formula: Formula, truth: bool) -> tuple[Formula, bool]:
    while type(formula) is Not:
        formula, truth = formula.parts[0], not truth
    return (TRUE, not truth) if formula is FALSE else (formula, truth)


def _signed_parts(formula: Formula, truth: bool) -> Facts:
    """The value of each part that counts towards giving the formula this value."""
    if type(formula) is Implies:
        return {_signed(formula.parts[0], not truth), _signed(formula.parts[1], truth)}
    return {_signed(part, truth) for part in formula.parts}


def _conjuncts_by_atom(source: Formula) -> dict[Atom, list[Formula]]:
    index = defaultdict(list)
    for conjunct in conjuncts(source):
        for atom in conjunct.atoms:
            index[atom].append(conjunct)
    return index
