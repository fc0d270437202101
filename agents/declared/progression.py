"""Works out what an action did, from its operator and the beliefs alone.

Where an effect turns on something unknown, so does the new belief: after a dye test, that
`stain <-> ill`. Where an unknown value is overwritten, what was believed of it is kept under a new
name, such as `was_at(hall,7)` for `at(hall)` before the action of step 7.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from math import ceil

from ...reasoning import work
from ...reasoning.logic.evaluation import substitute
from ...reasoning.logic.formula import (
    FALSE,
    TRUE,
    Atom,
    Constant,
    Formula,
    Iff,
    as_literal,
    atoms_of,
    labelled,
)
from ...worlds.actions import Percept, Result
from ...worlds.declared.operators import OUTCOME, GroundOperator
from ...worlds.declared.states import Models, constants
from ..beliefs.base import Belief
from ..state import MentalState
from .starts import StartHistory


def parted(result: Result, state: MentalState) -> tuple[list[Percept], list[Percept]]:
    """What an operator has shown of the world before its effects, and what of the world after."""
    operator = state.rules.operators.find(state.journal.action)
    acted = operator is not None and operator.effects and result.succeeded
    before, after = [], []
    for percept in result.percepts:
        if percept.source != OUTCOME:
            (after if acted else before).append(percept)
        elif (news := _news_in(percept.formula, state)) is not TRUE:
            before.append(percept._replace(formula=news))
    return before, after


def _news_in(outcome: Formula, state: MentalState) -> Formula:
    """Where beliefs cannot be out of date, only the needs that were in doubt are in question."""
    rest = substitute(outcome, _stored(outcome.atoms, state))
    return rest if not state.beliefs.fade and rest is not FALSE else outcome


def progress(state: MentalState, operator: GroundOperator) -> list[Formula]:
    """Carry the beliefs through an action that succeeded, and return the new literals."""
    beliefs = state.beliefs
    before = _stored(operator.atoms, state)
    after = _changed(operator.successors, before)
    in_doubt = [atom for atom in after if atom not in before and beliefs.compounds_about(atom)]
    if in_doubt := atoms_of([*after.values(), *in_doubt]):
        models = Models(beliefs.formulas(), state.rules.laws)
        before |= constants(models.agree_on(in_doubt))
        after = _changed(after, before)
        after = {atom: _without_old_value(atom, cause, models) for atom, cause in after.items()}
        state.spent.upkeep_work += ceil(models.work)
    old = {atom: before.get(atom, _former(atom, state.clock)) for atom in after}
    about = (one for atom in after for one in (atom, ~atom, *beliefs.compounds_about(atom)))
    outdated = list(filter(None, map(beliefs.get, dict.fromkeys(about))))
    news = [belief._replace(formula=substitute(belief.formula, old)) for belief in outdated]
    definitions = (_defined(atom, substitute(cause, old)) for atom, cause in after.items())
    news += [Belief(formula, "action", beliefs.now) for formula in definitions]
    news = _without_names([name for name in old.values() if isinstance(name, Atom)], news)
    state.reviser.rewrite(outdated, [belief for belief in news if belief.formula.atoms])
    size = sum(belief.formula.size for belief in [*outdated, *news])
    state.spent.upkeep_work += ceil(size * work.SUBSTITUTED_PART)
    _remember(state, before, after)
    return [_defined(atom, value) for atom, value in after.items() if not value.atoms]


def _remember(state: MentalState, before: Container[Atom], after: dict[Atom, Formula]) -> None:
    state.open_guesses.outdate(after.__contains__)
    if isinstance(state.history, StartHistory):
        state.history.followed(after)
    elif flips := {a: after[a] is TRUE for a in after if a in before and not after[a].atoms}:
        state.history.acted(flips)


def _stored(atoms: Iterable[Atom], state: MentalState) -> dict[Atom, Formula]:
    values = ((atom, state.beliefs.value(atom)) for atom in atoms)
    return constants({atom: value for atom, value in values if value is not None})


def _changed(causes: Mapping[Atom, Formula], known: Mapping[Atom, Formula]) -> dict[Atom, Formula]:
    """What each atom's new value turns on, unless it is sure to keep its old one."""
    values = ((atom, substitute(cause, known)) for atom, cause in causes.items())
    return {atom: value for atom, value in values if value is not known.get(atom, atom)}


def _without_old_value(atom: Atom, cause: Formula, models: Models) -> Formula:
    """If some effect is sure to overwrite the atom, its old value does not matter."""
    if atom not in cause.atoms:
        return cause
    if_true, if_false = (substitute(cause, {atom: value}) for value in (TRUE, FALSE))
    return cause if models.allow(if_true ^ if_false) else if_false


def _former(atom: Atom, step: int) -> Atom:
    return Atom(f"was_{atom.name}", *atom.args, step)


def _defined(atom: Atom, value: Formula) -> Formula:
    return labelled(atom, value.value) if isinstance(value, Constant) else Iff(atom, value)


def _without_names(names: list[Atom], beliefs: list[Belief]) -> list[Belief]:
    """Get rid of each new name that only stands for a literal, or that nothing else mentions."""
    for name in names:
        users = [belief for belief in beliefs if name in belief.formula.atoms]
        for belief in (one for one in users if type(one.formula) is Iff):
            left, right = belief.formula.parts
            meaning = right if left is name else left if right is name else name
            if name not in meaning.atoms and (as_literal(meaning) or len(users) == 1):
                beliefs = [
                    one._replace(formula=substitute(one.formula, {name: meaning}))
                    if one in users
                    else one
                    for one in beliefs
                    if one is not belief
                ]
                break
    return beliefs
