"""Changes in the middle of a run: a forced action, or settings that hold from one step on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple, cast

from ...agents import BDIAgent
from ...agents.settings import AgentSettings
from ...reasoning.errors import InputError, about
from ...reasoning.files.text_files import normalise
from ...reasoning.names import importing_from, suggestion
from ...worlds import Action, World
from ...worlds.action_names import action_named
from ..log.reader import pick_agent
from .overrides import full_key, override
from .schema import Change, Scenario
from .validation import validate, world_settings

_POST_KEYS = ("delay", "loss", "neighbours")
# Experience is given before the first step.
AGENT_KEYS = [key for key in AgentSettings.model_fields if key != "experience"]


class DueChange(NamedTuple):
    """A change that has been checked: the scenario from `step` on, and any forced action."""

    step: int
    scenario: Scenario
    agent: str | None
    action: Action | None

    def apply(self, world: World, team: Sequence[BDIAgent]) -> None:
        """Make the change, just before its step. The agents keep their beliefs and plans."""
        scenario = self.scenario
        with importing_from(scenario.code_folder):
            repriced = scenario.costs != world.costs
            world.adjust(world_settings(scenario), scenario.costs)
            for agent, member in zip(team, scenario.members(), strict=True):
                state = agent.mental_state
                own = {key: getattr(member, key) for key in AGENT_KEYS}
                state.adjust(state.settings.model_copy(update=own), repriced)
                for key in _POST_KEYS:
                    setattr(state.post, key, getattr(scenario.team, key))
                if self.action is not None and agent.name == self.agent:
                    state.forced = self.action


def due_changes(scenario: Scenario, world: World) -> Iterator[DueChange]:
    """The scenario's changes in order of step. One that cannot be made is an `InputError`."""
    current = scenario
    for place, change in sorted(enumerate(scenario.changes, 1), key=lambda one: one[1].step):
        with about(f"changes.{place}"):
            due = check_change(change, current, world)
        current = due.scenario
        yield due


def check_change(change: Change, scenario: Scenario, world: World) -> DueChange:
    """The change as it will be made to a run of this scenario."""
    names = [member.name for member in scenario.members()]
    name = pick_agent(change.agent, names)
    if change.do is not None and change.agent is None and len(names) > 1:
        raise InputError(f"say which agent is to do {change.do}: {', '.join(names[:8])}")
    data, settings = scenario.model_dump(), {}
    for given, value in change.set.items():
        key = _changeable(full_key(given, data), world)
        if change.agent is not None and key.startswith("agent."):
            key = key.replace("agent.", f"agents.{names.index(name) + 1}.")
        settings[key] = value
    # `override` adds tables only up to the team's size, which the scenario may leave unsaid.
    data["team"]["size"] = len(names)
    changed = validate(override(data, settings)[0]) if settings else scenario
    action = None if change.do is None else read_action(change.do, world)
    return DueChange(change.step, changed, name, action)


def _changeable(key: str, world: World) -> str:
    table, name = key.split(".")[0], key.split(".")[-1]
    allowed = {"team": _POST_KEYS, "world": world.adjustable, "costs": [name], "steps": [name]}
    if name not in (allowed | {"agent": AGENT_KEYS, "agents": AGENT_KEYS}).get(table, ()):
        others = ", ".join((*world.adjustable, *_POST_KEYS))
        raise InputError(
            f"{key} is fixed once a run has begun. These can change: steps, the costs, how an "
            f"agent answers, remembers and talks, and {others}"
        )
    return key


def read_action(text: str, world: World) -> Action:
    """The action that the log writes as this text, such as `move(A,Table)`."""
    text = normalise(text).strip(" \"'“”‘’")
    if operator := world.rules.operators.find(re.sub(r"\s", "", text) + "()" * ("(" not in text)):
        return operator
    if world.rules.operators:
        hint = suggestion(text, map(str, world.rules.operators))
        raise InputError(f"{text!r:.60} is not an action of this world: {hint:.200}")
    found = re.fullmatch(r"\s*(\w+)\s*(?:\(([^()]*)\))?\s*(?:off\s+(\w+)\s*)?", text)
    name, arguments, off = found.groups("") if found else ("", "", "")
    words = [word.strip() for word in [*arguments.split(","), off] if word.strip()]
    action = action_named(type(world), name, words, text)
    _check_objects(action, world)
    return action


def _check_objects(action: Action, world: World) -> None:
    """Where the world's objects have names, a name that no atom uses is a slip."""
    if not any(isinstance(one, str) for one in world.rules.objects):
        return
    known = {*map(str, world.rules.objects)}
    known.update(str(word) for atom in world.rules.laws.atoms for word in atom.args)
    for word in (*action.claims(), *astuple(cast(Any, action))[:1]):
        if isinstance(word, str) and word not in known:
            raise InputError(f"this world has no {word!r}: {suggestion(word, sorted(known))}")
