"""Changes in the middle of a user's model: a forced action, agents' keys, or its attributes."""

from __future__ import annotations

import re
from typing import Any

import mesa

from ...agents import BDIAgent
from ...agents.roster import roster_of
from ...agents.settings import read_settings
from ...reasoning.errors import InputError
from ...reasoning.files.text_files import normalise
from ...reasoning.logic.formula import argument_value
from ...reasoning.names import suggestion
from ...worlds import Action, Do, Environment
from ..loading.changes import AGENT_KEYS, read_action
from ..loading.model_files import plain_attributes
from ..loading.schema import Change

_WORDS = {"True": True, "False": False, "None": None}


def check_change(change: Change, model: mesa.Model) -> None:
    """Refuse what a new model already shows to be impossible. Its agent may yet be born."""
    settings, _ = _split_keys(change, model)
    read_settings(settings)
    agent = _by_name(model).get(change.agent or "")
    if change.do is not None and agent is not None:
        _action(change.do, agent)


def make_change(change: Change, model: mesa.Model) -> dict[str, Any]:
    """Make the change, and return the keys that agents born from now on get."""
    (settings, attributes), agents = _split_keys(change, model), _by_name(model)
    if change.agent is not None:
        if change.agent not in agents:
            hint = suggestion(change.agent, list(agents)[:50]) if agents else "there are none"
            raise InputError(f"at step {change.step}, no agent is named {change.agent!r}: {hint}")
        agents = {change.agent: agents[change.agent]}
    for name, value in attributes.items():
        setattr(_owner(model), name, value)
    for agent in agents.values():
        state = agent.mental_state
        state.adjust(read_settings({**dict(state.settings), **settings}))
        if change.do is not None:
            state.forced = _action(change.do, agent)
    return settings if change.agent is None else {}


def _split_keys(change: Change, model: mesa.Model) -> tuple[dict[str, Any], dict[str, Any]]:
    """The agents' keys, and the model's attributes."""
    settings, attributes, known = {}, {}, plain_attributes(_owner(model))
    for key, value in change.set.items():
        table, _, name = key.replace("-", "_").rpartition(".")
        if name in known and table in ("", "model") and change.agent is None:
            held = known[name]
            if isinstance(value, str) != isinstance(held, str) or type(value) in (list, dict):
                raise InputError(f"{key}: expected a value like {held!r:.40}; got {value!r:.60}")
            attributes[name] = value
        elif name in AGENT_KEYS and table in ("", "agent"):
            settings[name] = value
        elif name in known:
            raise InputError(f"{key} is not {change.agent}'s alone: change it without an agent")
        else:
            cause = "only agents' keys and the model's own attributes can change in a run"
            raise InputError(f"{key}: {cause}: {suggestion(name, [*known, *AGENT_KEYS])}")
    return settings, attributes


def _owner(model: mesa.Model) -> Any:
    """A Jason project keeps its attributes in its environment."""
    from ...agents.agentspeak.projects.model import JasonProject

    return model.env if isinstance(model, JasonProject) and model.env is not None else model


def _by_name(model: mesa.Model) -> dict[str, BDIAgent]:
    return {agent.mental_state.name: agent for agent in roster_of(model).agents}


def _action(text: str, agent: BDIAgent) -> Action:
    """The action that the log writes as this text, such as `walk(3,4)`."""
    world: Any = roster_of(agent.model).agents[agent]
    if not isinstance(world, Environment):
        return read_action(text, world)
    if not (found := re.fullmatch(r"(\w+)\s*(?:\((.*)\))?", normalise(text).strip(" \"'“”‘’"))):
        raise InputError(f"{text!r:.60} is not an action: write one like walk(3,4)")
    words = [word.strip(" \"'") for word in (found[2] or "").split(",") if word.strip()]
    action = Do(found[1], *(_WORDS.get(word, argument_value(word)) for word in words))
    return world.fitted(agent.mental_state.name, action)
