"""PDDL's conditions and effects, as formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from math import prod

from ....reasoning.errors import InputError
from ....reasoning.logic.counts import exactly
from ....reasoning.logic.formula import (
    KEYWORDS,
    MAX_SIZE,
    Atom,
    Constant,
    Formula,
    Implies,
    all_of,
    any_of,
    negate,
)
from ....reasoning.logic.quantifiers import Comparison
from ....reasoning.names import suggestion
from .syntax import Brackets

UNSUPPORTED = {
    "probabilistic": "probabilistic effects and sensors",
    "oneof": "effects with several outcomes",
    "preference": "preferences",
    "invariant": "invariants",
    **dict.fromkeys(("<", "<=", ">", ">=", "=", "increase", "decrease", "assign"), "numbers"),
    **dict.fromkeys(("scale-up", "scale-down"), "numbers"),
    **dict.fromkeys((":durative-action", ":duration", ":process", ":event"), "durations"),
    **dict.fromkeys((":sensor", ":sensing", ":sense"), "sensors that are not actions"),
    **dict.fromkeys((":variable", ":obs-variable", ":observable"), "multi-valued variables"),
    **dict.fromkeys((":derived", ":axiom"), "derived predicates"),
    ":constraints": "constraints on plans",
}

Scope = Mapping[str, str]
"""What each ?variable stands for: an object, or a variable of the operator."""


def unsupported(place: Brackets, word: str) -> InputError:
    return place.error(f"{word} cannot be used: {UNSUPPORTED[word]} are not supported")


class Vocabulary:
    """The types, objects and predicates that formulas may use. Letter case is ignored."""

    def __init__(self) -> None:
        self.objects: dict[str, set[str]] = {}
        self._parents: dict[str, set[str]] = {}
        self._predicates: dict[str, tuple[str, int]] = {}
        self._atoms_read = 0

    def add_types(self, section: Brackets) -> None:
        for name, parents in section.typed():
            self._parents.setdefault(name.lower(), set()).update(parents)

    def add_objects(self, section: Brackets) -> None:
        for name, kinds in section.typed():
            _placed(section, Atom, "object", name)
            if name[0] == "_":
                raise section.error(f"{name!r} cannot name an object: begin with a letter")
            own, pending = self.objects.setdefault(name.lower(), {"object"}), list(kinds)
            while pending:
                own.add(kind := pending.pop())
                pending += self._parents.get(kind, set()) - own

    def add_predicates(self, section: Brackets) -> None:
        for declared in section.lists():
            # A formula's names have no hyphens, and are not its connectives.
            name = declared.head.replace("-", "_") + "_" * (declared.head in KEYWORDS)
            _placed(declared, Atom, name)
            meaning = name, len(list(declared.typed()))
            taken = (one for one, (other, _) in self._predicates.items() if other == name)
            if (first := next(taken, None)) and self._predicates.get(declared.head) != meaning:
                raise declared.error(f"{declared.head} is declared already, as {first}")
            self._predicates[declared.head] = meaning

    def among(self, place: Brackets) -> dict[str, list[str]]:
        """The objects that each variable in `(?x ?y - block)` stands for."""
        among = {}
        for variable, kinds in place.typed(first=0):
            if variable[0] != "?" or variable.lower() in among:
                raise place.error(f"expected a new ?variable, found {variable[:40]!r}")
            self._check_types(place, kinds)
            fitting = [name for name, own in self.objects.items() if not own.isdisjoint(kinds)]
            among[variable.lower()] = fitting
        return among

    def condition(self, part: Brackets, scope: Scope) -> Formula:
        head = part.head
        if head in ("and", "or", "oneof") or not part.items:
            parts = [self.condition(one, scope) for one in part.lists()]
            if head == "oneof":
                return exactly(1, dict.fromkeys(parts))
            return any_of(parts) if head == "or" else all_of(parts)
        if head == "not":
            return negate(self.condition(part.lists(1)[0], scope))
        if head == "imply":
            return Implies(*(self.condition(one, scope) for one in part.lists(2)))
        if head in ("forall", "exists"):
            return (all_of if head == "forall" else any_of)(self._each(part, scope, self.condition))
        if head == "=" and len(part.items) == 3 and all(type(one) is str for one in part.items):
            left, right = self.arguments(part, scope)
            is_open = left not in self.objects or right not in self.objects
            return Comparison(left, right, True) if is_open else Constant(left == right)
        return self.atom(part, scope)

    def effect(self, part: Brackets, scope: Scope) -> Formula:
        """The effect as an operator has it, with `->` for `when`."""
        if part.head == "and" or not part.items:
            return all_of([self.effect(one, scope) for one in part.lists()])
        if part.head == "when":
            condition, effect = part.lists(2)
            return Implies(self.condition(condition, scope), self.effect(effect, scope))
        if part.head == "forall":
            return all_of(self._each(part, scope, self.effect))
        if part.head == "not":
            return negate(self.atom(part.lists(1)[0], scope))
        return self.atom(part, scope)

    def atom(self, part: Brackets, scope: Scope) -> Atom:
        head = part.head
        if head not in self._predicates:
            if head in UNSUPPORTED:
                raise unsupported(part, head)
            if head in ("", "and", "or", "not", "imply", "exists", "forall", "when", "unknown"):
                raise part.error(f"expected a predicate here, found ({head} ...)")
            raise part.error(f"unknown predicate {head!r}: {suggestion(head, self._predicates)}")
        if head == "at" and any(isinstance(one, Brackets) for one in part.items):
            raise part.error("(at TIME ...) cannot be used: durations are not supported")
        name, arity = self._predicates[head]
        if len(arguments := self.arguments(part, scope)) != arity:
            raise part.error(f"{head} takes {arity} argument(s), not {len(arguments)}")
        self._atoms_read += 1
        return Atom(name, *arguments)

    def arguments(self, part: Brackets, scope: Scope) -> list[str]:
        words = [word.lower() for word in part.words()]
        for word in words:
            if word not in scope and word not in self.objects:
                kind, known = ("variable", scope) if word[0] == "?" else ("object", self.objects)
                hint = f": {suggestion(word, known):.200}" if known else ""
                raise part.error(f"unknown {kind} {word!r}{hint}")
        return [scope.get(word, word) for word in words]

    def _each(
        self, part: Brackets, scope: Scope, read: Callable[[Brackets, Scope], Formula]
    ) -> Iterable[Formula]:
        """The body of a quantifier, for each choice of objects."""
        variables, body = part.lists(2)
        among = self.among(variables)
        left = prod(map(len, among.values()))
        for choice in product(*among.values()):
            before = self._atoms_read
            yield read(body, {**scope, **dict(zip(among, choice, strict=True))})
            left -= 1
            if left * max(self._atoms_read - before, 1) > MAX_SIZE:
                raise part.error(f"({part.head} ...) makes more than {MAX_SIZE:,} atoms")

    def _check_types(self, place: Brackets, kinds: Sequence[str]) -> None:
        """A type need not be declared if an object has it."""
        known = {"object", *self._parents}.union(*self._parents.values(), *self.objects.values())
        for kind in (one for one in kinds if one not in known):
            raise place.error(f"unknown type {kind!r}: {suggestion(kind, sorted(known))}")


def _placed(place: Brackets, make: Callable[..., object], *arguments: str) -> None:
    try:
        make(*arguments)
    except InputError as error:
        raise place.error(error.cause) from None
