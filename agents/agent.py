"""The BDI agent and its reasoning cycle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import mesa

from ..reasoning.errors import InputError
from ..reasoning.logic.formula import Formula, labelled
from ..reasoning.randomness import derive_seed, sealed_stream
from ..worlds.actions import Action, Percept, Result
from ..worlds.base import BaseWorld
from ..worlds.environment.vocabulary import EnvironmentRules, flattened
from ..worlds.environment.world import Environment
from .ageing import Ageing
from .beliefs.base import Belief, Beliefs
from .beliefs.revision import LocalReviser, Reviser
from .body import Body
from .communication.communicator import Communicator
from .communication.messages import Post
from .declared.progression import parted, progress
from .declared.starts import new_history
from .interpreter import Event, Interpreter
from .journal import Journal
from .plans.agenda import Agenda
from .plans.library import Plans
from .roster import AgentNumbers, agent_numbered, imposed_settings, roster_of
from .settings import read_settings
from .state import MentalState
from .strategies.answerer import Answerer
from .strategies.open_guesses import OpenGuesses

T = TypeVar("T")

_MAX_BACKOFF_DOUBLINGS = 5


class _InState(Generic[T]):
    """An attribute of the agent that reads and writes a field of its mental state."""

    def __set_name__(self, owner: type, field: str) -> None:
        self._field = field

    def __get__(self, agent: BDIAgent | None, owner: type) -> T:
        return self if agent is None else getattr(agent.mental_state, self._field)  # type: ignore

    def __set__(self, agent: BDIAgent, value: T) -> None:
        if "mental_state" not in vars(agent):
            raise InputError(f"a BDIAgent has a `{self._field}` of its own: rename your attribute")
        setattr(agent.mental_state, self._field, value)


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
        **settings: The keys of a scenario's `[agent]` table. In a class such as
            `Thinker(BDIAgent, Forager)`, the keywords that `Forager` takes go on to it.

    Attributes:
        mental_state: All that it knows, wants and is doing. `name`, `beliefs`, `journal` and
            `clock` are short for its fields of those names.
    """

    _ids = AgentNumbers()  # pyright: ignore[reportAssignmentType]

    name = _InState[str]()
    beliefs = _InState[Beliefs]()
    journal = _InState[Journal]()
    clock = _InState[int]()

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
        **settings: Any,
    ) -> None:
        inherited = {
            key: settings.pop(key) for key in _base_keywords(type(self)) if key in settings
        }
        checked = read_settings({**settings, **imposed_settings()})
        if not isinstance(world, BaseWorld):
            raise InputError(f"world: expected an Environment or a World; got {world!r:.60}")
        super().__init__(model, **inherited)
        self._roster = roster = roster_of(model)
        name, beliefs = name or f"agent{self.unique_id}", Beliefs()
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
            history=new_history(world.rules, world.experience(checked.experience)),
        )
        _ = state.answerer  # Built now, so that a bad setting is refused at once.
        self._body = Body(world, name, type(self if isinstance(world, Environment) else world))
        self._stood_at: tuple[str, ...] = ()
        self._communicator, self._ageing = Communicator(state), Ageing(state)
        self._interpreter = _interpreter(plans, state, world)
        state.reviser.take_in(
            Belief(state.rules.formula(known) if isinstance(known, str) else known, step=clock)
            for known in knows
        )
        for goal in goals:
            self.adopt(goal)
        state.post.join(name)
        if isinstance(world, Environment):
            world.join(name, self)
        roster.agents[self] = world
        for watcher in roster.watchers:
            watcher.joined(self)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        if hasattr(self.model, "_recipe") and self in self._roster.agents:
            return agent_numbered, (self.model, self.unique_id)
        raise TypeError(
            "a BDIAgent's plans are generators, so it is copied or pickled only by replaying its "
            "model: give the model the base class mesa_hunch.scenarios.Replayable"
        )

    @property
    def done(self) -> bool:
        """Whether it has reached or given up every goal, and no request is on its way."""
        state = self.mental_state
        return not state.alive or not (state.desires or self._is_occupied())

    @property
    def idle(self) -> bool:
        """Whether it is done, or all that it maintains seems to hold."""
        return self.done or not (self.mental_state.intentions or self._is_occupied())

    @property
    def trust(self) -> dict[str, float]:
        """Its trust in each agent that it has heard from."""
        return self.mental_state.trust.levels()

    def adopt(self, goal: Any) -> None:
        """Add a desire.

        Args:
            goal: A formula, its text, a goal object or a `Desire`.
        """
        self.mental_state.adopt(goal)

    def begin_episode(self, knows: Iterable[Formula] = ()) -> None:
        """Start afresh after the world has been set up again, keeping experience and trust.

        Args:
            knows: Its background knowledge for the new episode.
        """
        state = self.mental_state
        self._interpreter.give_up_all("the episode is over")
        state.history.begin_episode(state.rules.laws.atoms)
        state.reviser.forget_all()
        state.reviser.take_in(map(Belief, knows))
        state.open_guesses, state.action_percepts = OpenGuesses(), []
        state.alive, state.under_way, state.pacing.thought = True, None, None
        self._interpreter.begin_episode()

    def new_answerer(self) -> Answerer:
        """A separate answerer over this agent's beliefs. Asking it changes nothing in the run."""
        return self.mental_state.new_answerer()

    def sense(self) -> Any:
        """What it perceives in this step, in an `Environment`. Override it.

        Returns:
            Formulas, `Percept`s and dicts of values, in a list or yielded one by one.
        """
        return ()

    def remove(self) -> None:
        """Take the agent out of its model and its team, and drop its goals."""
        super().remove()
        if self not in self._roster.agents:
            return
        world = self._roster.agents.pop(self)
        state = self.mental_state
        state.alive, notes = False, list(state.journal.notes)
        self._interpreter.give_up_all("it was removed")
        # It may have left because it succeeded, so its goals do not count as given up.
        state.journal.notes = notes
        state.post.leave(state.name)
        if isinstance(world, Environment):
            world.leave(state.name)
        for watcher in self._roster.watchers:
            watcher.left(self)

    def step(self) -> None:
        """Run one cycle: decide on an action, perform it, and observe its result."""
        action = self.decide()
        if action is not None:
            self.observe(self._body.act(action))

    def decide(self) -> Action | None:
        """Run the cycle up to its action, for a model that settles all agents' actions together.

        Returns:
            The action, whose result goes to `observe`, or None if the agent waits.
        """
        state = self.mental_state
        roster = self._roster
        if self not in roster.agents:
            return None
        state.beliefs.now = state.clock = max(state.clock + 1, self.model.steps)
        roster.latest_step = max(roster.latest_step, state.clock)
        state.journal = Journal(state.clock)
        if state.alive:
            percepts = self._perceive()
            claims = self._communicator.listen()
            self._update_beliefs(percepts, claims)
            state.journal.values = state.values.changes()
            self._communicator.respond()
            self._interpreter.handle(self._events())
            state.journal.action = self._next_action()
            self._log_own_changes()
            self._stood_at = _place_of(self)
        state.journal.spent = state.pacing.end_step(state.spent, state.settings.pace)
        for watcher in roster.watchers:
            watcher.decided(self)
        return state.journal.action

    def observe(self, result: Result) -> None:
        """Update the beliefs and the acting intention after this step's action.

        Args:
            result: What came of the action.
        """
        state = self.mental_state
        state.journal.result = result
        if self not in self._roster.agents:
            return
        state.values.update(result.values)
        # An action's effects belong to the next step.
        state.beliefs.now = state.clock + 1
        operator = state.rules.operators.find(state.journal.action)
        before, after = parted(result, state) if operator else (result.percepts, ())
        if operator:
            state.journal.result = replace(result, percepts=(*before, *after))
        state.action_percepts += [*before, *after]
        renews = any(state.beliefs.is_stale(one.formula) for one in before)
        news = self._revise(before, [])
        self._interpreter.resume(result, bool(news or after) or renews or result.clashed)
        if isinstance(state.rules, EnvironmentRules) and not (result.changes or operator):
            self._allow_for_unreported_effects(result)
        self._check_guesses(before)
        if operator and operator.effects and result.succeeded:
            news += progress(state, operator) + self._revise(after, [])
            self._check_guesses(after)
        if result.changes:
            state.reviser.progress(result.changes)
            state.history.acted(result.changes)
            state.open_guesses.outdate(result.changes.__contains__)
            news += [labelled(atom, value) for atom, value in result.changes.items()]
        self._communicator.announce([fact for fact in dict.fromkeys(news) if fact in state.beliefs])
        self._back_off(result.clashed)
        if result.fatal:
            state.alive = False
            self._interpreter.give_up_all(result.note)

    def _is_occupied(self) -> bool:
        return self.journal.thinking is not None or self.mental_state.post.expects(self.name)

    def _perceive(self) -> list[Percept]:
        state, (percepts, values) = self.mental_state, self._body.perceive()
        state.values.update(values)
        state.journal.percepts, state.action_percepts = state.action_percepts + percepts, []
        return percepts

    def _update_beliefs(self, percepts: list[Percept], claims: list[Belief]) -> None:
        """Take in what was sensed and heard, pass on the news, and forget what has faded."""
        state = self.mental_state
        self._ageing.begin_step(has_teammates=bool(self._communicator.teammates(1)))
        news = self._revise(percepts, claims)
        self._check_guesses(percepts)
        self._communicator.announce(news)
        state.reviser.forget(state.settings.memory, self._ageing.max_age())
        state.journal.gained, state.journal.lost = state.reviser.changes()

    def _revise(self, percepts: Iterable[Percept], claims: list[Belief]) -> list[Formula]:
        """Revise the beliefs and the trust in senders. Return the percepts that were news."""
        beliefs = self.beliefs
        sensed = [Belief(one.formula, one.source, beliefs.now, one.trust) for one in percepts]
        news = [belief.formula for belief in sensed if belief.formula not in beliefs]
        self.mental_state.history.perceived(news)
        self._communicator.credit(sensed + claims)
        self._ageing.confirm(sensed)
        if losses := self.mental_state.reviser.take_in(claims + sensed):
            self._communicator.blame(losses)
            self._ageing.overturn(losses, sensed, claims)
        return [formula for formula in news if formula in beliefs]

    def _check_guesses(self, percepts: Iterable[Percept]) -> None:
        """Tell the strategy and the interpreter of each guess that these percepts settle."""
        state = self.mental_state
        for formula, guess, right in state.open_guesses.settle(one.formula for one in percepts):
            state.answerer.strategy.learn(guess, right)
            self._interpreter.guess_settled(formula, guess.answer, right)

    def _allow_for_unreported_effects(self, result: Result) -> None:
        """A model's method may have changed any fact, but a walk leaves other places alone."""
        state, places = self.mental_state, {self._stood_at, here := _place_of(self)}
        action = state.journal.action
        if result.succeeded and action and action.kind != "look":
            state.open_guesses.outdate(
                lambda atom: len(places) == 1 or atom.args in places or len(atom.args) != len(here)
            )

    def _events(self) -> Iterator[Event]:
        """Losses, gains and messages. Lazy, since most plan libraries have no triggers."""
        state = self.mental_state
        own_gains, own_losses = state.own_changes
        # Rejected news was never held, and a belief that was heard again is still held.
        lost = {
            loss.belief.formula: loss
            for loss in (*own_losses, *state.journal.lost)
            if not loss.was_news and loss.belief.formula not in state.beliefs
        }
        yield from (*lost.values(), *own_gains, *state.journal.gained)
        yield from (one for one in state.journal.seconded if one.formula in state.beliefs)
        yield from state.inbox

    def _next_action(self) -> Action | None:
        """The action that ends in this step. Long thought or a slow action keeps it busy."""
        state = self.mental_state
        is_free = state.under_way is None and not state.pacing.holds(state.clock)
        if is_free and state.clock > state.waits_until:
            action = self._interpreter.deliberate(state.clock)
            asked = (one.answer for one in state.journal.asked.values())
            state.pacing.begin_thought(state.clock, state.ready_at, asked, state.spent)
            self._begin(action, state.ready_at)
        if state.forced is not None:
            self._overrule(state.forced)
        state.journal.thinking = state.pacing.holds(state.clock)
        if state.under_way is None:
            return None
        action, ends_at = state.under_way
        if state.clock < ends_at:
            return None
        state.under_way = None
        return action

    def _begin(self, action: Action | None, step: int) -> None:
        state = self.mental_state
        if action is not None:
            state.under_way = action, step + state.rules.duration(action) - 1

    def _overrule(self, action: Action) -> None:
        """Begin this action in place of the chosen one, whose intention must then start over."""
        state = self.mental_state
        chosen, state.forced = state.under_way and state.under_way[0], None
        if chosen != action:
            state.note("forced", str(action), f"in place of {chosen or 'waiting'}")
            if state.acting is not None:
                state.acting.overrule()
            state.pacing.thought = None
            self._begin(action, state.clock)

    def _back_off(self, clashed: bool) -> None:
        """Exponential backoff: after a clash, wait a random while that doubles with each."""
        state = self.mental_state
        state.clashes = min(state.clashes + 1, _MAX_BACKOFF_DOUBLINGS) if clashed else 0
        if clashed:
            state.waits_until = state.clock + int(state.random.integers(2**state.clashes))

    def _log_own_changes(self) -> None:
        """Log the beliefs that plans added or dropped. Their triggers fire in the next step."""
        state, journal = self.mental_state, self.journal
        state.own_changes = gained, lost = state.reviser.changes()
        if gained or lost:
            kept = [one for one in journal.gained if one.formula in state.beliefs]
            journal.gained, journal.lost = kept + gained, journal.lost + lost


def _place_of(agent: mesa.Agent) -> tuple[str, ...]:
    """Where the agent stands, as the arguments of an atom."""
    cell = getattr(agent, "cell", None)
    return tuple(map(str, flattened([getattr(agent, "pos", None) if cell is None else cell])))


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
def _base_keywords(kind: Any) -> list[str]:
    """The parameters, after the model, of the next base class that has an `__init__`."""
    parameters = list(signature(super(BDIAgent, kind).__init__).parameters.values())[2:]
    return [one.name for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]


def _reviser(beliefs: Beliefs, world: BaseWorld) -> Reviser:
    if isinstance(world, Environment):
        return LocalReviser(beliefs, world.rules.laws, world.rules.horizon)
    return Reviser(beliefs, world.checker, world.rules.describe_a_state)
