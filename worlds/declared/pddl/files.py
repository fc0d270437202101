"""Reads a domain and a problem in deterministic contingent PDDL, or in classical PDDL."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from os import PathLike

from ....reasoning.errors import InputError, placed
from ....reasoning.files.text_files import read_text
from ....reasoning.logic.evaluation import State
from ....reasoning.logic.formula import TRUE, Atom, Formula, all_of, conjuncts, labelled
from ..operators import Operator
from ..problem import Problem
from ..states import Models
from .formulas import UNSUPPORTED, Scope, Vocabulary, unsupported
from .syntax import Brackets, Definition

_DOMAIN_SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions", ":action")
_PROBLEM_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":hidden")
_PROBLEM_SECTIONS += (":metric", ":length")
_ACTION_PARTS = (":parameters", ":precondition", ":effect", ":observe")


@dataclass(frozen=True)
class Source:
    """PDDL text, and what to call it in an error."""

    text: str
    name: str = field(compare=False)

    @classmethod
    def of(cls, given: str | PathLike[str], key: str) -> Source:
        """From the path of a file, or from the text itself."""
        if is_text(given):
            if "(" not in str(given):  # TOML reads the \n of "files\new.pddl" as a line break.
                raise InputError(
                    f"world.{key}: {given!r:.60} is no PDDL: in a path, write / for \\"
                )
            return cls(str(given), f"world.{key}")
        return cls(read_text(given), str(given))


def is_text(given: object) -> bool:
    """Whether this is PDDL itself, and not the path of a file."""
    return isinstance(given, str) and ("\n" in given or bool(re.match(r"\s*\(\s*define\s", given)))


def read_pddl(domain: str | PathLike[str], problem: str | PathLike[str]) -> Problem:
    """Read a problem and its domain.

    Args:
        domain: The path of the domain's file, or its text.
        problem: The same for the problem.

    Returns:
        The problem. Names are in lower case, and a predicate has `_` in place of `-`.

    Raises:
        InputError: With the line, if the files are faulty or use what is not supported.
    """
    return read_files(Source.of(domain, "domain"), Source.of(problem, "problem")).problem


class Files:
    """A domain and a problem, read and grounded."""

    def __init__(self, domain: Source, problem: Source) -> None:
        self._words = words = Vocabulary()
        self._hidden: dict[Source, list[State]] = {}
        self._numbers: dict[tuple[str, ...], float] = {}
        with placed(domain.name):
            rules = _checked(Definition(domain.text, "domain"), _DOMAIN_SECTIONS)
            for section in rules.every(":types"):
                words.add_types(section)
            for section in rules.every(":constants"):
                words.add_objects(section)
            words.add_predicates(rules.one(":predicates"))
        with placed(problem.name):
            task = _checked(Definition(problem.text, "problem"), _PROBLEM_SECTIONS)
            words.add_objects(task.one(":objects"))
        with placed(domain.name):
            actions = rules.every(":action")
            self._has_costs = any(map(_increases_cost, actions))
            operators: dict[str, Operator] = {}
            for action in actions:
                operator = self._operator(action)
                if operators.setdefault(operator.name.replace("-", "_"), operator) is not operator:
                    raise action.error(f"there is a second action {operator.name}")
        with placed(problem.name):
            start, unknown = self._start(init := task.one(":init", needed=True))
            goal = all_of(words.condition(one, {}) for one in task.one(":goal", True).lists())
            _check_metric(task.one(":metric"))
            objects = list(words.objects)
            self.problem = Problem(
                operators=list(operators.values()),
                objects=objects,
                start=start,
                unknown=unknown,
                goal=goal,
            )
        with placed(problem.name, init.line):
            _ = self.problem.grounded

    def hidden(self, source: Source) -> list[State]:
        """The starts that a file lists, each as the unknown atoms that are true in it."""
        if source in self._hidden:
            return self._hidden[source]
        with placed(source.name):
            listed, models = (
                Definition(source.text, "problem"),
                Models([], self.problem.grounded.start),
            )
            if not (sections := listed.every(":hidden")):
                raise listed.title.error("there is no (:hidden ...) that gives a true start")
            self._hidden[source] = [self._true_start(one, models) for one in sections]
        return self._hidden[source]

    def _true_start(self, section: Brackets, models: Models) -> State:
        """An atom that is not listed is false, unless the problem then forces it to be true."""
        ground = self.problem.grounded
        listed = [self._words.condition(one, {}) for one in section.lists()]
        named, unknown = dict.fromkeys(all_of(listed).atoms), dict.fromkeys(ground.start.atoms)
        known = [labelled(one, ground.known.get(one, False)) for one in named if one not in unknown]
        others = [~atom for atom in unknown if atom not in named]
        models.formulas = [*listed, *known]
        true = models.one_with(others, unknown)
        if true is None:
            raise section.error("the problem's (:init ...) rules this start out")
        return frozenset(true)

    def _start(self, init: Brackets) -> tuple[list[Formula], list[Atom]]:
        start, unknown = [], []
        for fact in _conjuncts(init):
            if fact.head == "unknown":
                unknown.append(self._words.atom(fact.lists(1)[0], {}))
            elif fact.head == "=" and len(fact.items) == 3 and type(fact.items[1]) is Brackets:
                term = fact.items[1]
                key = (term.head, *self._words.arguments(term, {}))
                self._numbers[key] = _number(fact.items[2], fact)
            else:
                start.append(self._words.condition(fact, {}))
        return start, unknown

    def _operator(self, action: Brackets) -> Operator:
        name, parts = _parts_of(action)
        words, empty = self._words, Brackets(action.line)
        among = words.among(parts.get(":parameters", empty))
        # No object's name begins with _, so these cannot be taken for one.
        scope = {variable: f"_{place}" for place, variable in enumerate(among)}
        effects = list(_conjuncts(Brackets(0, ["and", parts.get(":effect", empty)])))
        changes = [words.effect(one, scope) for one in effects if not _increases_cost(one, False)]
        observes = words.condition(observed := parts.get(":observe", empty), scope)
        if not all(type(one) is Atom or one is TRUE for one in conjuncts(observes)):
            raise observed.error(f"{name} may observe only predicates, joined by and or forall")
        fees = [one for one in effects if _increases_cost(one, False)]
        # Where a domain has costs, a move with none is free. A look keeps its own price.
        is_priced = fees or (self._has_costs and (changes or observes is TRUE))
        return Operator(
            f"{name}({', '.join(scope.values())})",
            needs=words.condition(parts.get(":precondition", empty), scope),
            effect=all_of(changes),
            observes=observes,
            cost=self._cost(fees, scope) if is_priced else None,
            among=dict(zip(scope.values(), among.values(), strict=True)),
        )

    def _cost(self, fees: list[Brackets], scope: Scope) -> Callable[..., float]:
        amounts = [fee.items[2] for fee in fees]
        terms = [one for one in amounts if isinstance(one, Brackets)]
        keys = [(term.head, *self._words.arguments(term, scope)) for term in terms]
        flat = sum(_number(fee.items[2], fee) for fee in fees if fee.items[2] not in terms)

        def cost(*objects: str) -> float:
            given = dict(zip(scope.values(), objects, strict=True))
            wanted = [tuple(given.get(word, word) for word in key) for key in keys]
            for key in (one for one in wanted if one not in self._numbers):
                raise InputError(f"its cost needs ({' '.join(key)}), which (:init ...) lacks")
            return flat + sum(map(self._numbers.__getitem__, wanted))

        return cost


read_files = lru_cache(maxsize=8)(Files)


def _checked(definition: Definition, allowed: tuple[str, ...]) -> Definition:
    for section in definition.sections:
        if section.head in UNSUPPORTED and section.head[0] == ":":
            raise unsupported(section, section.head)
        if section.head not in allowed:
            kind = definition.title.head
            raise section.error(f"({section.head} ...) is not a section of a {kind}")
    return definition


def _parts_of(action: Brackets) -> tuple[str, dict[str, Brackets]]:
    name, *rest = action.items[1:] or [""]
    if not isinstance(name, str) or not re.fullmatch(r"[^\W\d][\w-]*", name):
        raise action.error("(:action ...) must begin with a name")
    parts: dict[str, Brackets] = {}
    for key, value in zip(rest[::2], [*rest[1::2], ""], strict=False):
        if isinstance(key, Brackets):
            raise key.error(f"({key.head} ...) follows no key of {name}: is (and ...) missing?")
        place = value if isinstance(value, Brackets) else action
        if (key := key.lower()) in UNSUPPORTED:
            raise unsupported(place, key)
        if key not in _ACTION_PARTS or key in parts:
            wanted = ", ".join(one for one in _ACTION_PARTS if one not in parts) or "')'"
            raise place.error(f"in {name}, expected {wanted}; found {key[:40]!r}")
        if not isinstance(value, Brackets):
            raise action.error(f"in {name}, {key} must be followed by brackets")
        parts[key] = value
    return name.lower(), parts


def _conjuncts(whole: Brackets) -> Iterator[Brackets]:
    for part in whole.lists():
        yield from _conjuncts(part) if part.head == "and" or not part.items else [part]


def _increases_cost(part: Brackets | str, or_inside: bool = True) -> bool:
    match part:
        case Brackets(head="increase", items=[_, Brackets(head="total-cost"), _]):
            return True
        case Brackets() if or_inside:
            return any(map(_increases_cost, part.items))
    return False


def _number(given: Brackets | str, place: Brackets) -> float:
    if not isinstance(given, str) or not re.fullmatch(r"\d{1,15}(\.\d*)?", given):
        found = f", such as 2.5; found {given[:40]!r}" if isinstance(given, str) else ""
        raise place.error(f"numbers are supported only as costs, which are 0 or more{found}")
    return float(given)


def _check_metric(metric: Brackets) -> None:
    match metric.items[1:]:
        case []:
            pass
        case [str(aim), Brackets(head="total-cost" | "total-time")] if aim.lower() == "minimize":
            pass
        case _:
            raise metric.error("only (:metric minimize (total-cost)) is supported, not numbers")
