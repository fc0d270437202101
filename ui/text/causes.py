"""Puts into words which answers an action rests on."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...scenarios.log.schema import AgentStep, GroundRecord
from .wording import SOURCE_VERBS, percent, word

_NEAREST, _MOST_CHOSEN, _RUNNERS_UP = 3, 6, 2


class Cause(NamedTuple):
    """An answer behind an action, as in "covered(A), guessed false, in step 3"."""

    ground: GroundRecord
    how: str
    wrong: bool
    weighty: bool
    """Worth showing at once."""


def causes(mind: AgentStep) -> list[Cause]:
    """The answers that the agent's action rests on, nearest first, after any that it names."""
    grounds, action = mind.rests_on or (), mind.action or ""
    answers = [one for one in grounds if not one.as_chance]
    told = [_answer(one, is_near=place < _NEAREST) for place, one in enumerate(answers)]
    chances = _chances([one for one in grounds if one.as_chance], action)
    is_chosen = chances and _is_named_in(action, chances[0].ground.formula)
    return chances + told if is_chosen else told + chances


def _answer(ground: GroundRecord, is_near: bool) -> Cause:
    if ground.likeliest:
        how, wrong = "picked as the likeliest", not ground.truth
    elif ground.answer is None:
        how, wrong = "left open", False
    else:
        how = f"{SOURCE_VERBS[ground.source]} {word(ground.answer)}"
        wrong = ground.answer != ground.truth
    if ground.source == "guess" and ground.chance is not None:
        is_denied = ground.answer is False and not ground.likeliest
        how += f" ({percent(1 - ground.chance if is_denied else ground.chance)})"
    return Cause(ground, how, wrong, is_near or wrong or ground.source == "guess")


def _chances(grounds: list[GroundRecord], action: str) -> list[Cause]:
    """A plan may ask for many chances. First come those that its action names, then the closest."""
    chosen = [one for one in grounds if _is_named_in(action, one.formula)]
    others = [one for one in grounds if one not in chosen]
    if chosen:
        others.sort(key=lambda one: abs((one.chance or 0) - (chosen[0].chance or 0)))
    shown = chosen[:_MOST_CHOSEN] + others[: _RUNNERS_UP if chosen else _MOST_CHOSEN]

    def cause(ground: GroundRecord) -> Cause:
        told = _answer(ground, is_near=False)._replace(weighty=ground in shown)
        if ground.chance is None or (ground.source != "guess" and ground.chance in (0, 1)):
            return told
        how = "guessed" if ground.source == "guess" else told.how
        return told._replace(how=f"{how}: a chance of {percent(ground.chance)}")

    return list(map(cause, chosen + others))


def _is_named_in(action: str, formula: str) -> bool:
    """Whether the action has the atom's arguments, as open(3,4) has those of mine(3,4)."""
    atom = re.fullmatch(r"~?\w+\(([^()]+)\)", formula.replace(" ", ""))
    arguments = action.replace(" ", "").partition("(")[2]
    return bool(atom and re.search(rf"(?<![\w.-]){re.escape(atom[1])}(?![\w.])", arguments))


def weighing(mind: AgentStep) -> str:
    """What the agent expected of the option that it chose in this step, if it weighed any."""
    return next((note.detail for note in reversed(mind.notes) if note.event == "weighed"), "")


def sent_to_look(mind: AgentStep) -> str:
    """The words before the questions that sent a look."""
    if len(mind.looking_for) == 1:
        return "It looks to settle"
    return f"It looks to find which of these {len(mind.looking_for)} holds:"


def without_causes(mind: AgentStep) -> str:
    """Why no answer stands behind the action."""
    if mind.thinking:
        return f"There is none yet: it goes on thinking until step {mind.thinking.until}."
    if mind.action is None:
        return "There is no action in this step."
    if mind.rests_on is None:
        return "This log does not say which answers an action rests on."
    if forced := next((note for note in mind.notes if note.event == "forced"), None):
        return f"It was forced, {forced.detail}."
    if mind.plan:
        return "It is the next step of its plan."
    return "Its plan chose it without asking a question."
