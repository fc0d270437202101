"""The world of agents that live in a user's own Mesa model."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import cached_property, lru_cache, partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...reasoning.errors import InputError, about, whole_number
from ...reasoning.guessers.experience import NO_EXPERIENCE, Experience
from ...reasoning.logic.formula import Atom, Formula, argument_value
from ...reasoning.logic.laws import Law, Laws
from ...reasoning.names import suggestion
from ..actions import DONE, Action, Result
from ..arguments import Place
from ..base import BaseWorld
from ..checks import split_sensed
from ..declared.grounding import ground_within
from ..declared.operators import GroundOperator, Operator
from ..scene import Scene
from ..settings import Costs
from .picture import Picture
from .spaces import space_of, view_of
from .vocabulary import ATOMS_KEPT, Do, EnvironmentRules, Signature

_OUR_PACKAGES = ("mesa", __name__.partition(".")[0], "builtins", "typing")
_MESAS_ACTIONS = ("move", "move_to", "move_relative", "remove")
_ANY_NUMBER = 1 << 30


class Environment(BaseWorld):
    """A Mesa model as the world of its BDI agents. The model keeps its state and its schedule.

    An agent senses with its `sense` method, and acts with its other methods. The functions given
    here look up the truth, which only the log sees.

    Args:
        model: The model. Its `rng` seeds the agents too.
        cells: For each predicate of a cell, a function of the cell. These are drawn on the space.
        truth: For each other predicate, a function of its arguments. Numbers arrive as numbers.
        closed: The predicates that each agent senses in full in each step. What it does not sense
            of them is false.
        one_valued: The predicates that have one value at a time. The value is the cell, or else
            the last argument. A dict gives the number of arguments that make up each one's value.
        laws: Formulas that always hold, and that agents know.
        rates: For some predicates, the chance that any one atom is true. Without it, that is a
            half.
        steady: Only the agents change the model, so a lone agent's beliefs do not fade.
        half_lives: For some predicates, the steps in which a belief about them loses half its
            weight. Agents learn the others' from how often percepts overturn their beliefs.
        horizon: Reason over laws and beliefs at most this many links from the question. By default,
            over all that are connected to it.
        objects: What `mind.which` chooses among. Quantifiers range over these, or else the cells.
        operators: Actions as data, each of which calls the agent's method of that name. With
            these, agents can reach a formula without plans.
        costs: The prices of acting, thinking and talking.
        space: Any of Mesa's spaces, or a graph of networkx. By default, the one that the model has
            as an attribute.
        colours: A colour, as #rrggbb, for any predicate of a cell or class of agent.

    Attributes:
        agents: The BDI agents that have not been removed, by name.

    Example:
        >>> import mesa
        >>> from mesa_hunch.reasoning import parse
        >>> world = Environment(mesa.Model(rng=1), truth={"even": lambda number: number % 2 == 0})
        >>> world.is_true(parse("even(4) & ~even(7)"))
        True
    """

    rules: EnvironmentRules

    def __init__(
        self,
        model: Any,
        *,
        cells: Mapping[str, Callable[[Any], Any]] | None = None,
        truth: Mapping[str, Callable[..., Any]] | None = None,
        closed: Iterable[str] = (),
        one_valued: Iterable[str] | Mapping[str, int] = (),
        laws: Iterable[Law | Formula | str] = (),
        rates: Mapping[str, float] | None = None,
        steady: bool = False,
        half_lives: Mapping[str, float] | None = None,
        horizon: int | None = None,
        objects: Sequence[Any] = (),
        operators: Iterable[Operator] = (),
        costs: Costs | None = None,
        space: Any = None,
        colours: Mapping[Any, str] | None = None,
    ) -> None:
        if not hasattr(model, "rng"):
            raise InputError("Environment needs a Mesa model that has called super().__init__()")
        super().__init__(costs, seed_of(model))
        self.model = model
        self.space = space_of(model) if space is None else space
        self._view = view_of(self.space)
        self.agents: dict[str, Any] = {}
        self._of_cells, self._of_others = _functions("cells", cells), _functions("truth", truth)
        self._colours = dict(colours or {})
        self._places = dict.fromkeys(self._view.cells, True)
        self._tests: dict[Atom, Callable[[], Any]] = {}
        self._names = {one for one in objects if isinstance(one, str)}
        predicates = self._signatures()
        horizon = None if horizon is None else whole_number("horizon", horizon, 1)
        rates = _numbers("rates", rates, predicates, "a chance from 0 to 1", lambda p: 0 <= p <= 1)
        self.rules = EnvironmentRules(  # pyright: ignore[reportIncompatibleVariableOverride]
            predicates, self.costs, objects, steady=steady, rates=rates, horizon=horizon
        )
        self.rules.half_lives = _numbers(
            "half_lives", half_lives, predicates, "steps above 0", lambda steps: steps > 0
        )
        self.rules.closed = set(_names("closed", closed))
        self.rules.one_valued = self._widths(one_valued)
        self.rules.laws = self._read_laws(laws)
        things = objects or list(self._view.cells.values())
        self.rules.operators = ground_within(operators, things, self.rules.checked)
        self._laws_checked = False

    def experience(self, count: int) -> Experience:
        """Refuse a count, since the model has no earlier starts to show."""
        if count:
            raise InputError("experience: a Mesa model has no earlier states to show: give a table")
        return NO_EXPERIENCE

    @property
    def state(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The true atoms, which can be tested with `in` but not listed."""
        return _TrueAtoms(self._holds)

    def is_true(self, formula: Formula) -> bool:
        """Whether the formula holds in the model as it now is."""
        return self._holds(formula) if type(formula) is Atom else super().is_true(formula)

    def truth_of(self, formula: Formula) -> bool | None:
        """Whether the formula holds, or None if the model has no function for one of its atoms."""
        if (literal := formula.literal) and (test := self._tests.get(literal[0])):
            return bool(test()) == literal[1]
        return super().truth_of(formula)

    def join(self, name: str, agent: Any) -> None:
        """Let an agent sense and act here. `BDIAgent` calls this."""
        if name in self.agents:
            raise InputError(f"two agents are named {name!r}")
        self.agents[name] = agent

    def leave(self, name: str) -> None:
        """Forget an agent that has been removed from the model."""
        del self.agents[name]

    def sense(self, agent: str) -> Any:
        """What the named agent's `sense` method gives."""
        self._follow_space()
        self._check_laws()
        sensed = self.agents[agent].sense()
        return () if sensed is None else sensed

    def place_of(self, agent: str) -> Place:
        """Where the named agent is, as the arguments of an atom."""
        body = self.agents.get(agent)
        cell = getattr(body, "cell", None)
        if cell is None and body is not None:
            cell = self._view.cell_of(body)
        return self._view.place_of(cell)

    def fitted(self, agent: str, action: Do) -> Do:
        """An action that was read from a log, which writes a place as several arguments."""
        method, arguments = self._method(self.agents[agent], action.name), action.arguments
        if len(arguments) in (counts := _counts(method)):
            return action
        if 1 not in counts or not arguments:
            raise InputError(f"{action.name} does not take {len(arguments)} argument(s)")
        return Do(action.name, arguments)

    def perform(self, agent: str, action: Action) -> Result:
        """Call the named agent's method for the action, and turn what it returns into a result."""
        if agent not in self.agents:
            return Result(False, note="it was removed before it could act")
        actor = self.agents[agent]
        name, arguments = _call_for(action)
        is_a_look = action.kind == "look" and isinstance(action, GroundOperator)
        if is_a_look and name not in _actions_of(type(actor)):
            return DONE  # What it observes is read from the truth.
        returned = self._method(actor, name)(*arguments)
        return (
            DONE if returned is None else self._result(returned, f"{type(actor).__name__}.{name}")
        )

    def scene(self) -> Scene:
        """The space, with the true predicates of its cells and every agent on it."""
        self._follow_space()
        names = {agent: name for name, agent in self.agents.items()}
        return self.picture.of_truth(self._of_cells, self.model.agents, names)

    def remembered_scene(self, known: Mapping[Atom, bool]) -> Scene:
        """The cells of an earlier state or, if nothing is known of any, its facts."""
        return self.picture.of_state(known)

    @cached_property
    def picture(self) -> Picture:
        """Draws the truth and agents' beliefs."""
        return Picture(self._view, list(self._of_cells), self._colours)

    def _follow_space(self) -> None:
        """Learn of new cells. A removed one can still be asked about: nothing holds there."""
        if self._view.refresh():
            self._tests.clear()
            self._places |= dict.fromkeys(self._places, False)
            self._places |= dict.fromkeys(self._view.cells, True)

    def _check_laws(self) -> None:
        """Not before the first percept, since a model may fill its grid after making us."""
        if not self._laws_checked:
            self._laws_checked = True
            for law in self.rules.laws:
                if not self.is_true(law.formula):
                    raise InputError(f"laws: the model breaks this one: {law.name:.200}")

    def _case_width(self, columns: Sequence[Atom]) -> int:
        """A column may be about a percept that has no function, but not all may."""
        predicates = self.rules.predicates
        known = [atom for atom in columns if atom.name in predicates] or columns[:1]
        lacking = {
            predicates[one.name].fewest - len(one.args) for one in known if one.name in predicates
        }
        if len(lacking) == 1 and (width := lacking.pop()) > 0:
            return width
        return super()._case_width(known)

    def _method(self, actor: Any, name: str) -> Callable[..., Any]:
        if name not in (actions := _actions_of(type(actor))):
            hint = suggestion(name, actions) if actions else "give it a method of that name"
            raise InputError(f"{type(actor).__name__} has no action {name!r}: {hint}")
        return getattr(actor, name)

    def _result(self, returned: Any, method: str) -> Result:
        if isinstance(returned, Result):
            return returned
        if returned is None or type(returned).__name__ == "bool":  # NumPy's has this name too.
            return Result(returned is None or bool(returned))
        with about(f"{method} may return None, a bool or a Result; or else"):
            percepts, values = split_sensed(returned, "action")
        return Result(percepts=tuple(percepts), values=values)

    def _holds(self, atom: Atom) -> bool:
        """An atom that is not the model's, as in an agent's own note, is false."""
        if (test := self._tests.get(atom)) is None:
            if not self.rules.speaks_of(atom):
                return False
            if len(self._tests) >= ATOMS_KEPT:
                self._tests.clear()
            test = self._tests[atom] = self._test_for(atom)
        return bool(test())

    def _test_for(self, atom: Atom) -> Callable[[], Any]:
        if (of_cell := self._of_cells.get(atom.name)) is not None:
            cell = self._view.cell_at(atom.args)
            return (lambda: False) if cell is None else partial(of_cell, cell)
        arguments = (one if one in self._names else argument_value(one) for one in atom.args)
        return partial(self._of_others[atom.name], *arguments)

    def _signatures(self) -> dict[str, Signature]:
        if self._of_cells and self.space is None:
            raise InputError("cells: the model has no space yet: make it first, or give space=")
        if twice := [name for name in self._of_cells if name in self._of_others]:
            raise InputError(f"{twice[0]} is in both cells and truth")
        axes = self._view.axes
        of_a_cell = Signature(range(axes, axes + 1), None if axes else self._places, bool(axes))
        of_cells = dict.fromkeys(self._of_cells, of_a_cell)
        return of_cells | {name: Signature(_counts(one)) for name, one in self._of_others.items()}

    def _widths(self, one_valued: Any) -> dict[str, int]:
        """For each one-valued predicate, how many of its last arguments are the value."""
        widths = {}
        for name in _names("one_valued", one_valued):
            usual = _ANY_NUMBER if name in self._of_cells else 1
            widths[name] = width = one_valued[name] if isinstance(one_valued, Mapping) else usual
            if type(width) is not int or width < 1:
                raise InputError(
                    f"one_valued: {name}: expected a number of arguments; got {width!r:.60}"
                )
        return widths

    def _read_laws(self, laws: Iterable[Law | Formula | str]) -> Laws:
        if isinstance(laws, str | Formula | Law):
            laws = [laws]
        if isinstance(laws, Laws) and laws.prior:
            raise InputError("laws: an Environment takes no prior: give rates=")
        with about("laws"):
            checked = [
                Law(law.name, self.rules.checked(law.formula))
                if isinstance(law, Law)
                else Law(str(law), self.rules.checked(law))
                for law in laws
            ]
        return Laws(checked, rates=self.rules.rates)


class _TrueAtoms:
    def __init__(self, holds: Callable[[Atom], bool]) -> None:
        self._holds = holds

    def __contains__(self, atom: Atom) -> bool:
        return self._holds(atom)


def seed_of(model: Any) -> int:
    """The whole number that a model was seeded with, or one that follows from its generator.

    A generator's own seed will not do if it has jumped, or has served another model before.
    """
    seed = getattr(model.rng.bit_generator.seed_seq, "entropy", None)
    # Mesa keeps in `_rng` the state in which the generator came.
    if isinstance(seed, Integral) and np.random.PCG64(int(seed)).state == model._rng:
        return int(seed) % 2**63
    return int(deepcopy(model.rng).integers(2**63))


def _names(key: str, given: Any) -> list[str]:
    """Some predicates. They need have no function, since percepts may use any."""
    names = [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
    for name in names:
        if not isinstance(name, str):
            raise InputError(f"{key}: expected a list of predicates; got {name!r:.60}")
        with about(key):
            Atom(name)
    return list(map(str, names))


def _functions(key: str, given: Mapping[str, Any] | None) -> dict[str, Callable[..., Any]]:
    if not isinstance(given, Mapping | None):
        raise InputError(f"{key}: expected a dict with a function for each predicate")
    for name, function in (given or {}).items():
        if not isinstance(name, str) or not callable(function):
            raise InputError(f"{key}: expected a predicate's name and a function; got {name!r:.60}")
        with about(key):
            Atom(name)
    return {str(name): function for name, function in (given or {}).items()}


def _counts(function: Callable[..., Any]) -> range:
    """How many arguments the function may be given."""
    try:
        given = inspect.signature(function).parameters.values()
    except ValueError:
        return range(_ANY_NUMBER)
    named = [one for one in given if one.kind <= one.POSITIONAL_OR_KEYWORD]
    most = _ANY_NUMBER if any(one.kind is one.VAR_POSITIONAL for one in given) else len(named)
    return range(sum(one.default is one.empty for one in named), most + 1)


def _numbers(
    key: str, given: Any, predicates: Mapping[str, Any], wanted: str, fits: Callable[[float], bool]
) -> dict[str, float]:
    """A number for each of some predicates, checked."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"{key}: expected a dict with {wanted} for each predicate")
    for name, number in (given or {}).items():
        if name not in predicates:
            raise InputError(f"{key}: unknown predicate {name!r}: {suggestion(name, predicates)}")
        if not (isinstance(number, Real) and fits(float(number))):
            raise InputError(f"{key}: {name}: expected {wanted}; got {number!r:.60}")
    return {str(name): float(number) for name, number in (given or {}).items()}


def _call_for(action: Action) -> tuple[str, Sequence[Any]]:
    """The method and arguments for a `Do`, or for a dataclass such as `Walk(place)`."""
    if isinstance(action, (Do, GroundOperator)):
        return action.name, action.arguments
    values = [getattr(action, one.name) for one in fields(action)] if is_dataclass(action) else []
    return type(action).__name__.lower(), values


@lru_cache(maxsize=64)
def _actions_of(kind: type) -> list[str]:
    """The public methods of the user's own classes, and the moves of Mesa's."""
    own = [base for base in kind.__mro__ if base.__module__.partition(".")[0] not in _OUR_PACKAGES]
    names = [name for base in own for name in vars(base) if callable(getattr(kind, name, None))]
    names += [name for name in _MESAS_ACTIONS if hasattr(kind, name)]
    return [name for name in names if name[0] != "_" and name not in ("sense", "step")]
