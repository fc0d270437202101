"""How each formula of a plan's body is carried out.

Each function returns whether the step is over. If not, its intention waits for something else.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..language.internal_actions import ACTIONS, SUSPENDED, Failure
from ..language.syntax import (
    FROM_SELF,
    Atom,
    Body,
    Deed,
    InternalAction,
    Operation,
    Rule,
    is_literal,
    with_source,
)
from ..language.terms import (
    EMPTY,
    AnnotatedVar,
    Bindings,
    Structure,
    Term,
    Var,
    renaming,
    show,
    substitute,
    substitute_all,
)
from .intentions import Event, Frame, Intention


class Turn(Deed):
    """The head of a loop that has begun. `again()` says whether its body runs once more."""

    __slots__ = ("again", "body")

    def __init__(self, loop: Deed, again: Callable[[], bool], block: Body, rest: Any) -> None:
        super().__init__("loop", loop.args[0], loop.place)
        self.again, self.body = again, block.before((self, rest))


def _turn(agent: Any, intention: Intention, frame: Frame, _: Term) -> bool:
    turn = frame.steps[0]
    if turn.again():
        frame.steps = turn, turn.body
    return True


def _value(term: Term, bindings: Bindings) -> Structure:
    """A step's term with its bindings put in."""
    value = substitute(term, bindings)
    if type(value) is Structure:
        return value
    if type(value) in (Var, AnnotatedVar):
        raise Failure("body_var_without_value", f"the variable {term} has no value")
    if not is_literal(value):
        raise Failure("body_var_not_literal", f"{term} is {show(value)}, and must be a literal")
    return value


def _with_source(term: Term, frame: Frame) -> Structure:
    """The literal of a step that has an operator."""
    frame.returns = None
    if type(term) is Structure and term.annots is EMPTY:
        return Structure(term.functor, substitute_all(term.args, frame.bindings), FROM_SELF)
    literal = _value(term, frame.bindings)
    if isinstance(literal, Body):
        raise Failure("body_var_with_op", f"{term} is a plan body, which takes no operator")
    return with_source(literal)


def _for_event(term: Term, frame: Frame, returns: bool = False) -> Structure:
    """The same, with variables that are no plan's own. Their values may be handed back."""
    literal = _with_source(term, frame)
    if literal.ground:
        return literal
    names = renaming(literal)
    frame.returns = names if returns else None
    return substitute(literal, names)


def _plain(agent: Any, intention: Intention, frame: Frame, term: Term) -> bool:
    """An internal action, a constraint, an action, or a variable that stands for one."""
    if type(term) is InternalAction:
        result = ACTIONS[term.functor](agent, frame.bindings, term.args)
        if result is True or result is SUSPENDED:
            return result is True
        if not (next(result, False) if isinstance(result, Iterator) else result):
            raise Failure("ia_failed")
    elif isinstance(term, Operation):
        if not agent.solver.holds(term, frame.bindings):
            raise Failure("constraint_failed", f"{substitute(term, frame.bindings)} does not hold")
    elif isinstance(term, Body):
        if term.deeds:
            frame.steps = term.before(frame.steps[1])
            return DEEDS[frame.steps[0].functor](agent, intention, frame, frame.steps[0].args[0])
    elif type(value := _value(term, frame.bindings)) not in (Structure, Atom):
        if type(value) is Deed:
            value = Body.of([value])
        if not isinstance(value, InternalAction | Operation | Body):
            raise Failure("body_var_not_literal", f"{show(value)} cannot be a step of a plan")
        return _plain(agent, intention, frame, value)
    elif value.functor == "false":
        raise Failure("action_failed", "false")
    elif value.functor != "true":
        agent.host.act(agent, intention, value)
        return False
    return True


def _achieve(agent: Any, intention: Intention, frame: Frame, term: Term) -> bool:
    agent.adopt(Event("+!", _for_event(term, frame, True), intention))
    return False


def _achieve_apart(agent: Any, intention: Intention, frame: Frame, term: Term) -> bool:
    agent.adopt(Event("+!", _for_event(term, frame)))
    return True


def _test(agent: Any, intention: Intention, frame: Frame, term: Term) -> bool:
    formula = term if isinstance(term, Structure) else _value(term, frame.bindings)
    if agent.solver.holds(formula, frame.bindings):
        return True
    if type(formula) in (Structure, Atom):
        literal = _for_event(formula, frame, True)
        if agent.plans.candidates("+?", literal):
            agent.post(Event("+?", literal, intention))
            return False
    raise Failure("test_goal_failed", f"Failed to test '{formula}'")


def _add(
    agent: Any,
    intention: Intention,
    frame: Frame,
    term: Term,
    at_end: bool = False,
    apart: bool = False,
) -> bool:
    literal = _for_event(term, frame, not apart)
    return not agent.believe(literal, None if apart else intention, at_end) or apart


def _remove(
    agent: Any, intention: Intention, frame: Frame, term: Term, apart: bool = False
) -> bool:
    """The pattern keeps the plan's own variables, so the belief that it matches binds them."""
    if apart:
        agent.disbelieve(_for_event(term, frame), {})
        return True
    return not agent.disbelieve(_with_source(term, frame), frame.bindings, intention)


def _replace(agent: Any, intention: Intention, frame: Frame, term: Term) -> bool:
    new = _for_event(term, frame, True)
    if old := agent.beliefs.take_first(new):
        if agent.watchers or agent.plans.candidates("-", old):
            agent.post(Event("-", old))
    elif type(new) is not Rule:
        agent.disbelieve(new.rebuilt(tuple([Var() for _ in new.args]), new.annots), {})
    return not agent.believe(new, intention)


DEEDS: dict[str, Callable[[Any, Intention, Frame, Term], bool]] = {
    "": _plain,
    "!": _achieve,
    "!!": _achieve_apart,
    "?": _test,
    "+": _add,
    "+>": partial(_add, at_end=True),
    "++": partial(_add, apart=True),
    "-": _remove,
    "--": partial(_remove, apart=True),
    "-+": _replace,
    "loop": _turn,
}
