"""The BDI agent: a Mesa agent with a mind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from functools import lru_cache
from inspect import signature
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import mesa

from ..reasoning.errors import InputError
from ..reasoning.logic.formula import Formula
from ..reasoning.randomness import derive_seed, sealed_stream
from ..worlds.actions import Action, Result
from ..worlds.base import BaseWorld
from ..worlds.environment.world import Environment
from .beliefs.base import Belief, Beliefs
from .beliefs.revision import LocalReviser, Reviser
from .body import Body
from .communication.messages import Post
from .cycle import Cycle
from .declared.starts import new_history
from .history import History, SharedExperience
from .interpreter import Interpreter
from .journal import Journal
from .plans.agenda import Agenda
from .plans.library import Plans
from .roster import AgentNumbers, agent_numbered, imposed_settings, is_collecting, roster_of
from .settings import read_settings
from .state import MentalState
from .strategies.answerer import Answerer

T = TypeVar("T")


class _OfMind(Generic[T]):
    """An attribute that is read from the mental state, until the agent is given one of its own."""

    def __init__(self, read: Callable[[MentalState], T], meaning: str | None = None) -> None:
        self._read, self.__doc__ = read, meaning

    def __get__(self, agent: BDIAgent | None, owner: type) -> T:
        return self if agent is None else self._read(agent.mental_state)  # type: ignore


class BDIAgent(mesa.Agent):
    """An agent for any `mesa.Model`. It meets its world through percepts and actions alone.

    Args:
        model: The Mesa model that it joins.
        world: What it senses and acts on. In an `Environment`, it senses with its own `sense`
            method and acts with its other methods.
        plans: A plan library, the path of an AgentSpeak file, or a function that builds an
            `Interpreter` from its mental state. A world with operators needs none.
        goals: Formulas, their text, goal objects or `Desire`s.
        name: By default "agent" and its `unique_id`.
        knows: Its background knowledge.
        post: Agents that share one can talk.
        experience: Earlier states of the world: a table, as its path or a DataFrame; a
            `SharedExperience`; or, in a `World`, how many of its starts to be shown.
        base: In a class such as `Thinker(BDIAgent, Forager)`, the keywords for `Forager`. Without
            it, those of `settings` that `Forager` takes go on to it.
        **settings: The keys of a scenario's `[agent]` table.

    Attributes:
        mental_state: All that it knows, wants and is doing. Any other name here but `step` and
            `remove` may be taken for an attribute or a method of your own.
    """

    _ids = AgentNumbers()  # pyright: ignore[reportAssignmentType]

    name = _OfMind[str](lambda state: state.name, "Its name.")
    beliefs = _OfMind[Beliefs](lambda state: state.beliefs, "What it holds true.")
    journal = _OfMind[Journal](lambda state: state.journal, "Its record of the latest step.")
    clock = _OfMind[int](lambda state: state.clock, "The latest step that it has begun.")
    done = _OfMind[bool](
        lambda state: state.is_done,
        "Whether it has reached or given up every goal, and no request is on its way.",
    )
    idle = _OfMind[bool](
        lambda state: state.is_idle, "Whether it is done, or all that it maintains seems to hold."
    )
    trust = _OfMind[dict[str, float]](
        lambda state: state.trust.levels(), "Its trust in each agent that it has heard from."
    )

    def __init_subclass__(cls, **keywords: Any) -> None:
        """What the user's other base classes define comes before our names."""
        super().__init_subclass__(**keywords)
        for name in (
            one for one in vars(BDIAgent) if one[0] != "_" and one not in ("step", "remove")
        ):
            owners = [one for one in cls.__mro__ if name in vars(one)]
            if owners[0] is BDIAgent and len(owners) > 1:
                setattr(cls, name, vars(owners[1])[name])

    def __init__(
        self,
        model: mesa.Model,
        world: BaseWorld,
        plans: Plans | str | PathLike[str] | Callable[[MentalState], Interpreter] | None = None,
        goals: Iterable[Any] = (),
        *,
        name: str | None = None,
        knows: Iterable[Formula | str] = (),
        post: Post | None = None,
        experience: Any = None,
        base: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        ours = {"name": name, "knows": knows or None, "post": post, "experience": experience}
        settings |= {key: value for key, value in ours.items() if value is not None}
        takes_model, taken = _base_keywords(type(self))
        if base is None:
            base = {key: settings.pop(key) for key in taken if key in settings}
        knows, post = settings.pop("knows", ()), settings.pop("post", None)
        is_shared_name = settings.pop("name", None) is None
        table = None if isinstance(experience, Integral) else settings.pop("experience", None)
        checked = read_settings({**settings, **imposed_settings()})
        if not isinstance(world, BaseWorld):
            raise InputError(f"world: expected an Environment or a World; got {world!r:.60}")
        history = _history(world, table, checked.experience)
        if takes_model:
            super().__init__(model=model, **base)
        else:
            super().__init__(model, **base)
        roster = roster_of(model)
        # The other base class may let two agents have one name, or a number for a name.
        if not name or (is_shared_name and (type(name) is not str or name in roster.names)):
            name = f"agent{self.unique_id}"
        beliefs = Beliefs(closed=world.rules.closed)
        beliefs.now = clock = roster.newcomers_clock(model.steps)
        self.mental_state = state = MentalState(
            name=name,
            settings=checked,
            rules=world.rules,
            beliefs=beliefs,
            reviser=_reviser(beliefs, world),
            post=post or roster.post or Post(),
            random=sealed_stream(world.seed, "agent", name),
            guesser_seed=derive_seed(world.seed, "guesser"),
            clock=clock,
            history=history,
        )
        _ = state.answerer  # Built now, so that a bad setting is refused at once.
        body = Body(world, name, type(self if isinstance(world, Environment) else world))
        self.__cycle, self.__roster = Cycle(state, body, _interpreter(plans, state, world)), roster
        state.reviser.take_in(
            Belief(state.rules.formula(known) if isinstance(known, str) else known, step=clock)
            for known in knows
        )
        for goal in goals:
            state.adopt(goal)
        state.post.join(name)
        if isinstance(world, Environment):
            world.join(name, self)
        roster.join(self, world)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        if hasattr(self.model, "_recipe") and self in self.__roster.agents:
            return agent_numbered, (self.model, self.unique_id)
        raise TypeError(
            "a BDIAgent's plans are generators, so it is copied or pickled only by replaying its "
            "model: give the model the base class mesa_hunch.scenarios.Replayable"
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A `DataCollector` copies what it collects. Its copy shares the mind, and never acts."""
        if self in self.__roster.agents and not is_collecting():
            make, arguments = self.__reduce_ex__(None)
            return make(*deepcopy(arguments, memo))
        memo[id(self)] = still = object.__new__(type(self))
        cell = getattr(self, "cell", None)
        for shared in (self.model, self.mental_state, self.__cycle, self.__roster, cell):
            memo.setdefault(id(shared), shared)
        state: Any = deepcopy(self.__getstate__(), memo)
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        vars(still).update(attributes)
        for name, value in slots.items():
            setattr(still, name, value)
        return still

    def adopt(self, goal: Any) -> None:
        """Add a desire.

        Args:
            goal: A formula, its text, a goal object or a `Desire`.
        """
        self.mental_state.adopt(goal)

    def begin_episode(self, knows: Iterable[Formula] = ()) -> None:
        """Start afresh after the world has been set up again, keeping experience and trust.

        What it perceived becomes one state of the experience. Its beliefs and goals are dropped.

        Args:
            knows: Its background knowledge for the new episode.
        """
        self.__cycle.begin_episode(knows)

    def new_answerer(self) -> Answerer:
        """A separate answerer over this agent's beliefs. Asking it changes nothing in the run."""
        return self.mental_state.new_answerer()

    def sense(self) -> Any:
        """What it perceives in this step, in an `Environment`. Override it.

        Returns:
            Formulas, `Percept`s and dicts of values, in a list or yielded one by one.
        """
        return ()

    def remove(self, reason: str = "") -> None:
        """Take the agent out of its model and its team, and drop its goals.

        Args:
            reason: Why it leaves, such as "escaped". The log keeps it, and counts each reason.
        """
        super().remove()
        if (world := self.__roster.agents.get(self)) is None:
            return
        self.mental_state.left_because = str(reason)
        self.__cycle.stop()
        if isinstance(world, Environment):
            world.leave(self.mental_state.name)
        self.__roster.leave(self)

    def step(self) -> None:
        """Run one cycle: decide on an action, perform it, and observe its result."""
        action = BDIAgent.decide(self)
        if action is not None:
            BDIAgent.observe(self, self.__cycle.body.act(action))

    def decide(self) -> Action | None:
        """Run the cycle up to its action, for a model that settles all agents' actions together.

        Returns:
            The action, whose result goes to `observe`, or None if the agent waits.
        """
        roster = self.__roster
        if self not in roster.agents:
            return None
        step = max(self.mental_state.clock + 1, self.model.steps)
        roster.latest_step = max(roster.latest_step, step)
        action = self.__cycle.decide(step)
        for watcher in roster.watchers:
            watcher.decided(self)
        return action

    def observe(self, result: Result) -> None:
        """Update the beliefs and the acting intention after this step's action.

        Args:
            result: What came of the action.
        """
        self.mental_state.journal.result = result
        if self in self.__roster.agents:
            self.__cycle.observe(result)


def _history(world: BaseWorld, table: Any, count: int) -> History:
    """A count that is imposed on an agent with a table keeps so many of its first states."""
    if table is None:
        return new_history(world.rules, world.experience(count))
    most = count if "experience" in imposed_settings() else None
    if isinstance(table, SharedExperience):
        return new_history(world.rules, table.opened(world, most))
    return new_history(world.rules, world.experience_in(table, most))


def _interpreter(plans: Any, state: MentalState, world: BaseWorld) -> Interpreter:
    if plans is None and not state.rules.operators:
        raise InputError("an agent needs plans, unless its world has operators")
    if isinstance(plans, Plans | None):
        return Agenda(state, plans or Plans())
    if not isinstance(plans, str | PathLike):
        return plans(state)
    # Loaded only for those who use it.
    from .agentspeak.language.program import shared_program
    from .agentspeak.situated.interpreter import AgentSpeak

    return AgentSpeak(state, shared_program(Path(plans)), type(world))


@lru_cache(maxsize=64)
def _base_keywords(kind: Any) -> tuple[bool, list[str]]:
    """Whether the next base class calls a parameter `model`, and the other keywords it takes."""
    later = kind.__mro__[kind.__mro__.index(BDIAgent) + 1 : -1]
    names: list[str] = []
    takes_model = None
    for one in (one for one in later if "__init__" in vars(one)):
        parameters = list(signature(one.__init__).parameters.values())[1:]
        named = [
            each.name
            for each in parameters
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        ]
        if takes_model is None:
            takes_model = "model" in named
            named = named if takes_model else named[1:]
        names += [name for name in named if name != "model"]
        if not any(each.kind is each.VAR_KEYWORD for each in parameters):
            break
    return bool(takes_model), names


def _reviser(beliefs: Beliefs, world: BaseWorld) -> Reviser:
    if isinstance(world, Environment):
        return LocalReviser(beliefs, world.rules)
    return Reviser(beliefs, world.checker, world.rules.describe_a_state)
