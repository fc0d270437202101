"""The value of a formula: in one state, in many at once, or with some atoms fixed."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from .counts import Count
from .formula import (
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
    all_of,
    any_of,
    labelled,
    negate,
)

State = frozenset[Atom]
"""A state of a world: the atoms that are true in it."""


def evaluate(formula: Formula, columns: Mapping[Atom, int], everywhere: int) -> int:
    """The formula's value in many states at once, one bit for each.

    Bit i of `columns[atom]` is the atom's value in state i, and `everywhere` has every bit set.
    """
    if type(formula) is Atom:
        return columns[formula]
    kind, parts = type(formula), formula.parts
    if not parts:
        return everywhere if formula is TRUE else 0
    if isinstance(formula, Count):
        digits = [0] * (len(parts) + 1).bit_length()
        for part in parts:
            _add_one(digits, evaluate(part, columns, everywhere))
        enough = _reaches(digits, formula.least, everywhere)
        return enough & ~_reaches(digits, formula.most + 1, everywhere)
    bits = evaluate(parts[0], columns, everywhere)
    if kind is Not:
        return bits ^ everywhere
    for part in parts[1:]:
        other = columns[part] if type(part) is Atom else evaluate(part, columns, everywhere)
        if kind is And:
            bits &= other
        elif kind is Or:
            bits |= other
        elif kind is Xor:
            bits ^= other
        elif kind is Implies:
            bits = (bits ^ everywhere) | other
        else:
            bits ^= other ^ everywhere
    return bits


def _add_one(digits: list[int], carry: int) -> None:
    """Add 1 in the states of `carry`. `digits[i]` holds binary digit i of each state's total."""
    for place, digit in enumerate(digits):
        if not carry:
            break
        digits[place], carry = digit ^ carry, digit & carry


def _reaches(digits: Sequence[int], bound: int, everywhere: int) -> int:
    """The states whose total is at least `bound`."""
    reached = 0 if bound >> len(digits) else everywhere
    if reached:
        for place, digit in enumerate(digits):
            reached = reached & digit if bound >> place & 1 else reached | digit
    return reached


def holds(formula: Formula, state: Container[Atom]) -> bool:
    """The truth value of a formula in a state.

    Args:
        formula: What to evaluate.
        state: The atoms that are true. All others are false.

    Returns:
        Its truth value.

    Example:
        >>> holds(Atom("p") & ~Atom("q"), {Atom("p")})
        True
    """
    if type(formula) is Atom:
        return formula in state
    kind, parts = type(formula), formula.parts
    if kind is Not:
        return not holds(parts[0], state)
    if kind is And or kind is Or:
        decisive = kind is Or
        for part in parts:
            if holds(part, state) is decisive:
                return decisive
        return not decisive
    return evaluate(formula, {atom: int(atom in state) for atom in formula.atoms}, 1) == 1


def substitute(formula: Formula, values: Mapping[Atom, Formula]) -> Formula:
    """The formula with atoms replaced (by `TRUE` or `FALSE`, say), and constants folded away."""
    if isinstance(formula, Atom):
        return values.get(formula, formula)
    if isinstance(formula, Constant):
        return formula
    kind = type(formula)
    parts = [substitute(part, values) for part in formula.parts]
    if kind is Not:
        return negate(parts[0])
    if kind is And or kind is Or:
        neutral, decisive, join = (TRUE, FALSE, all_of) if kind is And else (FALSE, TRUE, any_of)
        kept = dict.fromkeys(part for part in parts if part is not neutral)
        return decisive if decisive in kept else join(kept)
    open_parts = [part for part in parts if not isinstance(part, Constant)]
    if isinstance(formula, Count):
        return _count_of_rest(formula, open_parts, parts.count(TRUE))
    if kind is Implies:
        premise, conclusion = parts
        if premise is FALSE or conclusion is TRUE:
            return TRUE
        if premise is TRUE:
            return conclusion
        return negate(premise) if conclusion is FALSE else Implies(premise, conclusion)
    if kind is Iff and len(open_parts) == 2:
        return Iff(*parts)
    # What is left is a parity: of xor, or of iff, which is a negated xor.
    flipped = (parts.count(TRUE) + (kind is Iff)) % 2 == 1
    rest = Xor(*open_parts) if len(open_parts) > 1 else any_of(open_parts)
    return labelled(rest, not flipped)


def _count_of_rest(count: Count, rest: Sequence[Formula], true: int) -> Formula:
    """What a count says of the `rest` of its parts, once `true` of the others are true."""
    least, most = max(count.least - true, 0), min(count.most - true, len(rest))
    if least > most:
        return FALSE
    if (least, most) == (0, len(rest)):
        return TRUE
    if len(rest) == 1:
        return labelled(rest[0], least == 1)
    return Count(count.relation, count.bound - true, rest)
