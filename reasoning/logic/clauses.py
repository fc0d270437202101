"""Clause form, linear in the size of a formula (Tseitin's encoding).

Variable v has the literals 2v and 2v + 1, its negation. Every variable stands for a formula: an
atom, or a subformula to which its defining clauses make it equivalent. Variable 0 is `TRUE`.
"""

from __future__ import annotations

from collections.abc import Iterator

from .counts import Count
from .formula import (
    FALSE,
    TRUE,
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Xor,
    as_literal,
    conjuncts,
)
from .laws import Law, Laws
from .totalizer import define_count

Clause = tuple[int, ...]
TRUE_LITERAL, FALSE_LITERAL = 0, 1


class ClauseForm:
    """Numbers formulas and writes their clauses. It extends `base`, and never changes it."""

    def __init__(self, base: ClauseForm | None = None) -> None:
        self._base = base
        self._first = base.variables if base else 0
        self._meanings: list[Formula] = [] if base else [TRUE]
        self._undefined: list[Formula] = []
        self.literals: dict[Formula, int] = {}
        if base is None:
            self.literals = {TRUE: TRUE_LITERAL, FALSE: FALSE_LITERAL}

    @property
    def variables(self) -> int:
        return self._first + len(self._meanings)

    def meaning(self, variable: int) -> Formula:
        if self._base and variable < self._first:
            return self._base.meaning(variable)
        return self._meanings[variable - self._first]

    def find(self, formula: Formula) -> int | None:
        """The formula's literal, if it has one yet."""
        literal = self.literals.get(formula)
        return self._base.find(formula) if literal is None and self._base else literal

    def literal(self, formula: Formula) -> int:
        """A literal that is equivalent to the formula, given the `definitions`."""
        literal = self.find(formula)
        if literal is None:
            if type(formula) is Not:
                literal = self.literal(formula.parts[0]) ^ 1
            else:
                literal = 2 * self.variables
                self._meanings.append(formula)
                if formula.parts:
                    self._undefined.append(formula)
            self.literals[formula] = literal
        return literal

    def clauses(self, formula: Formula) -> list[Clause]:
        """Clauses that say that the formula is true, given the `definitions`."""
        clauses: list[Clause] = []
        known = self.literals.get
        for conjunct in conjuncts(formula):
            # Most laws and clues are clauses already.
            if type(conjunct) is Or:
                literals = list(map(known, conjunct.parts))
                if None in literals:
                    literals = [known(part) or self._if_literal(part) for part in conjunct.parts]
                if None not in literals:
                    clauses += _normalised(literals)  # pyright: ignore[reportArgumentType]
                    continue
            for part, sign in _flatten(conjunct, True, conjunctive=True):
                disjuncts = _flatten(part, sign, conjunctive=False)
                clauses += _normalised(
                    [self.literal(each) ^ (not true) for each, true in disjuncts]
                )
        return clauses

    def _if_literal(self, part: Formula) -> int | None:
        return self.literal(part) if as_literal(part) else None

    def definitions(self) -> list[Clause]:
        """The clauses that define the variables made since the last call."""
        clauses: list[Clause] = []
        while self._undefined:
            for literals in self._define(self._undefined.pop()):
                clauses += _normalised(literals)
        return clauses

    def _define(self, formula: Formula) -> list[list[int]]:
        if isinstance(formula, Count):
            return [
                [literal for literal in clause if literal != FALSE_LITERAL]
                for clause in define_count(formula, self.literal)
                if TRUE_LITERAL not in clause
            ]
        kind, whole = type(formula), self.literals[formula]
        parts = [self.literal(part) for part in operands(formula)]
        if kind is Xor or kind is Iff:
            left, right = parts[0], parts[1] ^ (kind is Iff)
            return [[whole ^ 1 ^ a ^ b, left ^ a, right ^ b] for a in (0, 1) for b in (0, 1)]
        if kind is And:
            whole, parts = whole ^ 1, [part ^ 1 for part in parts]
        elif kind is Implies:
            parts[0] ^= 1
        return [[whole ^ 1, *parts], *([whole, part ^ 1] for part in parts)]


class LawClauses:
    """The clause form of a world's laws. Get it with `laws.shared(LawClauses)`."""

    def __init__(self, laws: Laws) -> None:
        self.form = form = ClauseForm()
        self.vocabulary = laws.atoms
        for atom in laws.atoms:
            form.literal(~atom)
        # A clause that only defines a variable has no law.
        self.clauses: dict[Clause, Law | None] = {(TRUE_LITERAL,): None}
        for law in laws:
            for clause in form.clauses(law.formula):
                self.clauses.setdefault(clause, law)
        self.clauses |= dict.fromkeys(form.definitions())
        atoms = frozenset(formula for formula in form.literals if type(formula) is Atom)
        self.helpers = atoms.difference(laws.atoms)


def operands(formula: Formula) -> tuple[Formula, ...]:
    """What a formula's variable is defined from: its parts, or the halves of a long xor."""
    parts = formula.parts
    if type(formula) is not Xor:
        return parts
    middle = len(parts) // 2
    return tuple(Xor(*half) if half[1:] else half[0] for half in (parts[:middle], parts[middle:]))


def _flatten(formula: Formula, sign: bool, conjunctive: bool) -> Iterator[tuple[Formula, bool]]:
    """The signed parts of a signed formula, read as one wide conjunction or disjunction."""
    pending = [(formula, sign)]
    while pending:
        formula, sign = pending.pop()
        kind, parts = type(formula), formula.parts
        if kind is Not:
            pending.append((parts[0], not sign))
        elif kind is (And if sign == conjunctive else Or):
            pending += [(part, sign) for part in reversed(parts)]
        elif kind is Implies and sign != conjunctive:
            pending += [(parts[1], sign), (parts[0], not sign)]
        else:
            yield formula, sign


def _normalised(literals: list[int]) -> list[Clause]:
    """The clause, sorted and without repeats; or nothing if it is always true."""
    distinct = set(literals)
    for literal in literals:
        if literal ^ 1 in distinct:
            return []
    return [tuple(sorted(distinct))]
