"""Joins a program to a BDI agent's cycle of steps."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import TRUE, Formula
from ....worlds.action_names import action_named
from ....worlds.actions import Action, Result
from ....worlds.environment.vocabulary import Do
from ....worlds.environment.world import Environment
from ...beliefs.base import Belief
from ...beliefs.revision import Loss
from ...communication.messages import Message
from ...desires import Desire
from ...interpreter import Event as News
from ...interpreter import Interpreter
from ...plans.options import Option
from ...state import MentalState
from ..language.internal_actions import Failure, action, to_python
from ..language.program import Program
from ..language.syntax import Atom, Rule
from ..language.terms import Bindings, Structure, Term, is_ground
from ..runtime.host import Clock, Host, Speech, print_line, print_warning
from ..runtime.intentions import Event, Intention
from .agent import Request, SituatedAgent
from .goals import GivenGoals
from .percepts import PlainPercepts
from .pursuits import Named
from .talk import Society, Talk

STEP_MILLISECONDS = 100
# A program that loops without acting waits a step after this many, so that the run goes on.
MAX_CYCLES_PER_STEP = 10_000


class AgentSpeak(Interpreter, Host):
    """The interpreter of AgentSpeak plans. In a step, it cycles until all wait or want to act.

    `terms` has the present percepts as they were written, if the world writes AgentSpeak.
    """

    def __init__(
        self,
        state: MentalState,
        program: Program,
        world_class: type,
        terms: Mapping[Formula, Structure] | None = None,
    ) -> None:
        self._terms, self._is_jasons = {} if terms is None else terms, terms is not None
        self._state, self._program, self._world_class = state, program, world_class
        self._society = Society.of(state.post)
        state.post.programs.add(state.name)
        self.directory, self.warned = self._society.directory, self._society.warned
        self.begin_episode()

    def begin_episode(self) -> None:
        """Start the program from its text, with none of the beliefs that it has added."""
        state, program = self._state, self._program
        self.clock, self._began = Clock(), state.clock
        self._agent = agent = self._society.agents[state.name] = SituatedAgent(state, self, program)
        self._talk, self._percepts = Talk(agent), PlainPercepts(agent, self._terms)
        self._given = GivenGoals(agent, self._talk, bool(program.goals))
        self._noted: dict[Structure, None] = {}
        self._shown: list[Desire] = []
        self._under_way: Request | None = None
        self._result: Result | None = None
        agent.on_end = self._given.ended
        agent.start(program)
        self._show()

    @property
    def is_at_rest(self) -> bool:
        """Whether only a new percept or message could give it anything to do."""
        agent, state = self._agent, self._state
        due = agent.requests, agent.mailbox, self.clock.timers, state.post.in_transit(state.name)
        return agent.asleep and not any(due) and state.journal.thinking is None

    def handle(self, events: Iterable[News]) -> None:
        """Raise an event for each stored change, and pass on the messages."""
        agent, state = self._agent, self._state
        events = list(events)
        for belief in (one for one in events if isinstance(one, Belief)):
            for warning in agent.world.learn_names(belief):
                agent.warn(warning)
        own, agent.own_changes = agent.own_changes, set()
        changed = state.values if state.clock == self._began + 1 else state.journal.values
        sensed = {name: value for name, value in changed.items() if state.values.own(name)}
        self._talk.hold_values(sensed, "percept")
        self._percepts.update()
        for news in events:
            if isinstance(news, Message):
                self._talk.receive(news)
            elif not (isinstance(news, Loss) and news.reason == "episode"):
                operator, belief = ("-", news.belief) if isinstance(news, Loss) else ("+", news)
                if (operator, belief.formula) not in own:
                    self._raise(operator, belief)
        self._show()

    def _raise(self, operator: str, belief: Belief) -> None:
        agent = self._agent
        for literal in agent.world.literals(belief.formula):
            if agent.watchers or agent.plans.candidates(operator, literal):
                agent.post(Event(operator, literal.annotated([agent.world.source(belief)])))

    def deliberate(self, step: int) -> Action | None:
        """Run reasoning cycles, and return the action that has waited longest."""
        agent, state = self._agent, self._state
        self.clock.advance_to((step - 1 - self._began) * STEP_MILLISECONDS)
        if self._is_jasons and self._result is not None:
            # A Java environment shows an action's effects before the action returns.
            self._think()
            agent.wake()
        self._end_action()
        self._given.review(step)
        self._think()
        self._given.close_reached()
        self._note_own_beliefs()
        self._show()
        request = next((one for one in agent.requests if not _is_suspended(one)), None)
        self._under_way, state.acting = request, request and request.pursuit
        if request:
            request.pursuit.grounds.looking_for = request.open_answers or ()
        return request and request.action

    def _think(self) -> None:
        """Run cycles until all intentions wait, or the step has no time for more work."""
        agent, state = self._agent, self._state
        agent.begin_step()
        for _ in range(0 if agent.asleep else MAX_CYCLES_PER_STEP):
            if self._is_stopped() or not agent.cycle():
                agent.asleep = True
                return
            if agent.is_busy:
                return
        if not agent.asleep:
            cause = f"no action after {MAX_CYCLES_PER_STEP:,} cycles, at {agent.place()}"
            state.note("thinking", self._goal(), cause)

    def _note_own_beliefs(self) -> None:
        """Log the changes in the beliefs that are the program's alone."""
        beliefs = self._agent.beliefs
        own = (one for one in beliefs if type(one) is not Rule and one not in self._percepts)
        before, now = self._noted, dict.fromkeys(own)
        self._noted = now
        for event, these, others in (("believed", now, before), ("forgot", before, now)):
            if changed := [one for one in these if one not in others]:
                shown = "; ".join(str(one).removesuffix("[source(self)]") for one in changed[:20])
                self._state.note(
                    event, shown, f"and {len(changed) - 20} more" * (len(changed) > 20)
                )

    def _end_action(self) -> None:
        """Go on after the last action. Looks that had to wait may no longer be needed."""
        agent, request, result = self._agent, self._under_way, self._result
        self._under_way = self._result = None
        for waiting in list(agent.requests):
            pursuit = waiting.pursuit
            pursuit.grounds.looking_for = ()
            if waiting is request and pursuit.overruled:
                pursuit.overruled = False
                agent.start_again(pursuit, counts=False)
            elif waiting is request and result is not None:
                agent.withdraw(pursuit)
                if waiting.open_answers is not None:
                    pursuit.inquiry.tried.append(waiting.action)
                elif result.succeeded and waiting.action.kind != "look":
                    pursuit.moved(frozenset(self._state.beliefs.formulas()))
                waiting.then(result)
            elif waiting.open_answers is not None:
                agent.withdraw(pursuit)
                waiting.then(Result())

    def resume(self, result: Result, informative: bool) -> None:
        """Keep an action's result for the next step, when its effects have been perceived."""
        self._result = result
        if self._under_way and not (result.succeeded or informative):
            self._under_way.pursuit.fruitless += 1

    def guess_settled(self, formula: Formula, guessed: bool, right: bool) -> None:
        """Restart each intention that relied on the guess, if it was wrong."""
        request, result = self._under_way, self._result
        for pursuit in list(self._agent.pursuits.values()):
            pursuit.inquiry.asker = pursuit.label
            # If its action has just failed, a failure plan gets the first say.
            has_failed = request and request.pursuit is pursuit and result and not result.succeeded
            if pursuit.inquiry.was_misled(formula, guessed, right) and not has_failed:
                self._agent.start_again(pursuit)

    def give_up_all(self, reason: str) -> None:
        """End the program, and log the reason."""
        self.kill(self._state.name)
        self._end_all("failed", reason)

    def _is_stopped(self) -> bool:
        return self._society.agents.get(self._state.name) is not self._agent

    def _end_all(self, outcome: str, reason: str) -> None:
        self._take_given()
        self._given.give_up_all(reason)
        for pursuit in list(self._agent.pursuits.values()):
            self._agent.forget(pursuit)
            self._given.ended(pursuit, outcome, reason)
        self._state.desires[:], self._state.intentions[:] = [], []

    def _take_given(self) -> None:
        """Take over the desires that have been adopted since the last were shown."""
        self._given.desires += [one for one in self._state.desires if one not in self._shown]
        self._shown = list(self._state.desires)

    def _show(self) -> None:
        """Write the desires and intentions into the mental state."""
        agent, state = self._agent, self._state
        if self._is_stopped():
            return self._end_all("dropped", "the program was stopped")
        self._take_given()
        pursuits = list(agent.pursuits.values())
        for pursuit in pursuits:
            pursuit.show(state.clock)
        raised = [*agent.pending_events(), *agent.alarms]
        new = [one for one in raised if one.intention is None and one not in agent.pursuits]
        wanted = [
            Desire(Named(event)) for event in new if event.operator == "+!" or event in agent.alarms
        ]
        own = [one.desire for one in pursuits if one.plan is None]
        state.has_had_goals |= bool(wanted) or any(one.is_goal for one in pursuits)
        state.desires[:] = self._shown = [*self._given.desires, *own, *wanted]
        state.intentions[:] = pursuits

    def _goal(self) -> str:
        current = self._agent.current
        return str(Named(current.stack[-1])) if current and current.stack else ""

    def names(self) -> list[str]:
        return [self._state.name, *self._state.post.teammates(self._state.name)]

    def wake(self, agent: Any) -> None:
        """It runs in its next step."""

    def say(self, name: str, text: str) -> None:
        self._state.note("printed", self._goal(), text)
        if self._society.prints:
            print_line(name, text)

    def warn(self, name: str, text: str) -> None:
        self._state.note("warning", self._goal(), text)
        print_warning(name, text)

    def send(self, receiver: str, speech: Speech) -> bool:
        return self._talk.send(receiver, speech)

    def act(self, agent: Any, intention: Intention, action: Structure) -> None:
        self._agent.act(intention, self._action(action))

    def weigh(self, intention: Intention, options: list[Structure]) -> None:
        given = [option for option in map(self._option, options) if option]
        if (choice := self._agent.pursuits[intention].inquiry.weigh(given)) is None:
            raise Failure("no_option", "no option is possible")
        self._agent.act(intention, choice.action, choice.doubts)

    def _option(self, term: Structure) -> Option | None:
        """What `option(Action, Needs, Helps)` means, unless it asks for what cannot be."""
        world, (action, *conditions) = self._agent.world, term.args
        if stray := [one for part in conditions for one in part.items if not world.covers(one)]:
            raise Failure("wrong_arguments", f"{stray[0]} is not about the world")
        parts: list[Any] = [list(map(world.meaning, part.items)) for part in conditions]
        if any(None in part for part in parts):
            return None
        open_parts = ([one for one in part if one is not TRUE] for part in parts)
        return Option(self._action(action), *open_parts)  # pyright: ignore[reportArgumentType]

    def _action(self, action: Structure) -> Action:
        vocabulary = self._agent.world.vocabulary
        if not all(map(is_ground, action.args)):
            raise Failure("action_failed", f"{action} has an unbound argument")
        arguments = [vocabulary.spelt(to_python(argument)) for argument in action.args]
        if self._state.rules.operators.has_name(action.functor):
            return Do(action.functor, *arguments)
        if issubclass(self._world_class, Environment):
            return Do(action.functor, *arguments, look=Atom("look") in action.annots.items)
        try:
            return action_named(self._world_class, action.functor, arguments, str(action))
        except InputError as error:
            raise Failure("action_failed", error.cause) from None

    def create(self, name: str, program: Program) -> str:
        if self._society.create is None:
            raise InputError(
                ".create_agent cannot be used in a world, whose model makes its agents"
            )
        return self._society.create(name, program)

    def kill(self, name: str) -> bool:
        """End an agent's program. Its body stays in the world."""
        self.directory.forget(name)
        return self._society.agents.pop(name, None) is not None

    def stop(self, status: int) -> None:
        self._society.status = status
        for name in list(self._society.agents):
            self.kill(name)


@action(".remember", in_context=False)
def remember(agent: Any, bindings: Bindings, *about: Term) -> bool:
    """What has been perceived, of everything or of one thing, becomes a row of the experience."""
    if not isinstance(agent, SituatedAgent):
        raise Failure("ia_failed", ".remember needs a world")
    agent.state.remember([agent.world.vocabulary.spelt(to_python(one)) for one in about] or None)
    return True


def _is_suspended(request: Request) -> bool:
    return request.pursuit.running is not None and request.pursuit.running.suspended
