"""The world of a Jason project: a user's class that gives percepts and does actions."""

from __future__ import annotations

import inspect
import math
from collections.abc import Collection, Iterable, Iterator, Sequence, Sized
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from ....reasoning.errors import InputError, blamed
from ....reasoning.logic.formula import Atom, Formula, argument_value, labelled
from ....reasoning.logic.laws import Laws
from ....reasoning.names import suggestion
from ....worlds.actions import Action, Percept, Result
from ....worlds.arguments import Place, flattened
from ....worlds.environment.vocabulary import Do
from ....worlds.environment.world import Environment
from ....worlds.facts import facts_scene
from ....worlds.scene import Opinions, Scene
from ..language import syntax
from ..language.outline import actions_of, literals_in, method_name, sentences
from ..language.parser import parse_term
from ..language.program import Program
from ..language.terms import Structure, Term, show

MOST_HIDDEN_ATOMS = 10_000
_PASSED_ON = ("laws", "rates", "steady", "half_lives", "horizon", "one_valued", "costs")


class ProjectWorld(Environment):
    """An agent perceives all that `env.percepts` gives it, but for the `hidden` predicates.

    Those are the world's own: questions about them are proved or guessed, and scored against what
    `percepts` gives to any agent.
    """

    def __init__(self, model: Any, env: Any, programs: list[Program], hidden: Any) -> None:
        self._env, self._owner, self._actions = env, type(env).__name__, actions_of(programs)
        self.terms: dict[str, dict[Formula, Structure]] = {}
        """For each agent, its latest percepts as they were written."""
        self._true: dict[Formula, None] | None = None
        hidden = _words(self.setting("hidden", ()) if hidden is None else hidden)
        uses = _uses_of(hidden, programs)
        named = (_text(arg) for use in uses for arg in use.args if _is_constant(arg))
        objects = list(self.setting("objects", dict.fromkeys(named)))
        ranges = {name: _rows(name, one) for name, one in self.setting("ranges", {}).items()}
        keywords = {key: self.setting(key) for key in _PASSED_ON if self.setting(key) is not None}
        keywords = _without(
            set(_words(self.setting("hidden", ()))) - set(hidden), keywords, objects
        )
        truth = {name: partial(self._is_perceptible, name) for name in hidden}
        super().__init__(model, truth=truth, objects=objects, **keywords)
        self._hidden = set(hidden)
        self._hidden_atoms = _instances([one for one in uses if one.functor not in ranges], objects)
        for name in (name for name in hidden if name in ranges):
            self._hidden_atoms += [Atom(name, *row) for row in ranges[name]]
            self.rules.predicates[name] = self.rules.predicates[name]._replace(places=ranges[name])

    def setting(self, name: str, default: Any = None) -> Any:
        """An attribute of the user's class, unless that is the method for an action."""
        return default if name in self._actions else getattr(self._env, name, default)

    def missing_actions(self) -> list[str]:
        """The actions that the programs use, and that the class has no method for."""
        return [name for name in self._actions if self._method_for(name) is None]

    def advance(self) -> bool:
        """Let the class change by itself, and return whether it has a method for that."""
        if changes := callable(self.setting("advance")):
            self._true = None
            self._call(self._env.advance)
        return changes

    def sense(self, agent: str) -> Iterator[Any]:
        self._check_laws()
        terms, held = self.terms[agent], dict[Atom, bool]()
        terms.clear()
        for one in self._percepts(agent):
            if not isinstance(one, Structure):
                yield one
                continue
            formula = _formula(one)
            if (atom := formula.atoms[0]).name in self._hidden:
                held[atom] = formula is atom
            else:
                terms[formula] = one
                self.rules.closed.add(atom.name)
                yield formula
        if sees := getattr(self._env, "sees", None):
            for atom in dict.fromkeys((*self._hidden_atoms, *held)):
                if self._call(sees, agent, atom.name, *map(argument_value, atom.args)):
                    yield labelled(atom, held.get(atom, False))

    def perform(self, agent: str, action: Action) -> Result:
        assert isinstance(action, Do)
        if (method := self._method_for(action.name)) is None:
            lack = f"{self._owner} has no method {method_name(action.name)}"
            return Result(False, note="no environment configured!" if self._env is None else lack)
        arguments = self._env, agent, *action.arguments
        try:
            _signature(method).bind(*arguments)
        except TypeError:
            count = len(action.arguments)
            return Result(False, note=f"{method.__qualname__} does not take {count} argument(s)")
        self._true = None
        returned = self._call(method, *arguments)
        if isinstance(returned, str | list):
            returned = list(map(self._revealed, self._read(returned, method.__qualname__)))
        return self._result(returned, method.__qualname__)

    def fitted(self, agent: str, action: Do) -> Do:
        if self._method_for(action.name) is None:
            hint = suggestion(action.name, self._actions)
            raise InputError(f"{self._owner} has no action {action.name!r}: {hint}")
        return action

    def scene(self) -> Scene:
        """The class's own scene, or else a list of all that is there to perceive."""
        if callable(self.setting("scene")):
            return self._call(self._env.scene)
        true = [one for one in self._perceptible() if type(one) is Atom]
        return facts_scene(true, Opinions.of_state(set(true))) if true else super().scene()

    def _method_for(self, action: str) -> Any:
        """It is looked up on the class, since an attribute may have the same name."""
        method = getattr(type(self._env), method_name(action), None)
        return method if inspect.isfunction(method) else None

    def _is_perceptible(self, name: str, *arguments: Any) -> bool:
        return Atom(name, *arguments) in self._perceptible()

    def _perceptible(self) -> dict[Formula, None]:
        if self._true is None:
            given = (one for agent in self.terms for one in self._percepts(agent))
            self._true = dict.fromkeys(_formula(one) for one in given if isinstance(one, Structure))
        return self._true

    def _percepts(self, agent: str) -> list[Any]:
        percepts = getattr(self._env, "percepts", None)
        return self._read(percepts and self._call(percepts, agent), f"{self._owner}.percepts")

    def _read(self, given: Any, giver: str) -> list[Any]:
        """Text is read as AgentSpeak. A formula, such as a clue, stays as it is."""
        is_one = isinstance(given, str | Percept | dict) or not isinstance(given, Iterable)
        try:
            listed = [] if given is None else [given] if is_one else given
            return [_term(one) if isinstance(one, str) else one for one in listed]
        except InputError as error:
            raise InputError(f"{giver}: {error.cause}") from None

    def _revealed(self, percept: Any) -> Any:
        if not isinstance(percept, Structure):
            return percept
        if (formula := _formula(percept)).atoms[0].name in self._hidden:
            return formula
        return {}  # It is not hidden, so `percepts` says all there is to say of it.

    def _call(self, function: Any, *arguments: Any) -> Any:
        try:
            returned = function(*arguments)
            return list(returned) if isinstance(returned, Iterator) else returned
        except Exception as error:
            raise blamed(f"{function.__qualname__} raised", error, Path(__file__).parent) from error


_signature = lru_cache(256)(inspect.signature)


@lru_cache(maxsize=1 << 14)
def _term(text: str) -> Structure:
    try:
        term = parse_term(text)
    except InputError as error:
        raise InputError(f"{text!r:.60} is not a literal: {error.cause}") from None
    if type(term) not in (Structure, syntax.Atom):
        raise InputError(f"{text!r:.60} is not a literal: write one like at(robot,fridge)")
    if not term.ground:
        raise InputError(f"{text!r:.60} has a variable: put a name with a capital in double quotes")
    return term


def _formula(literal: Structure) -> Formula:
    name = literal.functor.removeprefix("~")
    atom = Atom(name if name.isidentifier() else method_name(name), *map(_text, literal.args))
    return labelled(atom, name == literal.functor)


def _text(term: Term) -> Any:
    return term if type(term) in (float, str) else show(term).strip("'")


def _is_constant(term: Term) -> bool:
    return type(term) in (float, str, syntax.Atom)


def _words(hidden: Any) -> list[str]:
    """A list of predicates, which the command line gives as text."""
    if isinstance(hidden, str):
        return [] if hidden == "none" else hidden.replace(",", " ").split()
    if not isinstance(hidden, Collection) or not all(isinstance(one, str) for one in hidden):
        raise InputError(f"hidden: expected a list of predicates; got {hidden!r:.60}")
    return sorted(map(str, hidden))


def _uses_of(hidden: Sequence[str], programs: list[Program]) -> list[Structure]:
    """The programs' literals about the hidden predicates."""
    literals = [
        Structure(one.functor.lstrip("~"), one.args) for one in literals_in(sentences(programs))
    ]
    names = dict.fromkeys(one.functor for one in literals)
    for name in hidden:
        if name not in names:
            raise InputError(f"hidden: no program mentions {name!r}: {suggestion(name, names)}")
    return [one for one in literals if one.functor in hidden]


def _instances(uses: list[Structure], objects: list[Any]) -> list[Atom]:
    """The atoms that an agent may see to be false: those of the programs, over the objects."""
    things = [tuple(flattened([one])) for one in objects]
    width = len(things[0]) if things else 1
    atoms = [_formula(use).atoms[0] for use in uses if use.ground]
    for name, arity in dict.fromkeys((use.functor, len(use.args)) for use in uses):
        if math.pow(len(things), arity // width) > MOST_HIDDEN_ATOMS:
            raise InputError(f"hidden: {name} has more than {MOST_HIDDEN_ATOMS:,} instances")
        joined = (sum(some, ()) for some in product(things, repeat=arity // width))
        atoms += [Atom(name, *arguments) for arguments in joined if len(arguments) == arity]
    return list(dict.fromkeys(atoms))


def _rows(name: str, ranges: Any) -> dict[Place, bool]:
    """Every way to take each argument from its own range."""
    is_a_list = isinstance(ranges, list | tuple)
    if not is_a_list or any(isinstance(one, str) or not isinstance(one, Sized) for one in ranges):
        raise InputError(f"ranges: {name}: expected a list for each argument; got {ranges!r:.60}")
    if math.prod(map(len, ranges)) > MOST_HIDDEN_ATOMS:
        raise InputError(f"ranges: {name} has more than {MOST_HIDDEN_ATOMS:,} instances")
    return {Atom(name, *row).args: True for row in product(*ranges)}


def _without(shown: set[str], keywords: dict[str, Any], objects: list[Any]) -> dict[str, Any]:
    """Without what the class says of predicates that it would hide, and that are now in sight."""
    for key in keywords.keys() & ("rates", "half_lives"):
        keywords[key] = {name: one for name, one in keywords[key].items() if name not in shown}
    if shown and "laws" in keywords:
        laws = keywords["laws"]
        read = Laws([laws] if isinstance(laws, str | Formula) else laws, objects=objects)
        keywords["laws"] = [
            one for one in read if shown.isdisjoint(a.name for a in one.formula.atoms)
        ]
    return keywords
