"""The reasoning cycle: one message, one event, and one step of one intention."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ....reasoning.errors import InputError
from ..language.arithmetic import AGENT
from ..language.internal_actions import Failure, Runaway
from ..language.parser import parse_program
from ..language.program import Program
from ..language.syntax import NOWHERE, TRUE, Place, Plan, Rule, with_source
from ..language.terms import Bindings, Structure, Term, renamed, substitute
from ..language.unification import unify
from .belief_base import BeliefBase
from .circumstance import Circumstance
from .deeds import DEEDS
from .host import Host
from .intentions import Event, Frame, Intention
from .java_random import JavaRandom
from .messages import ReplyWait, receive
from .outcomes import GOALS, fail, fail_step, failure_event, unwind
from .solver import Solver

MAX_DEPTH = 1_000_000


@cache
def _message_plans() -> list[Any]:
    return parse_program(Path(__file__).with_name("messages.asl").read_text(encoding="utf-8"))


class Agent(Circumstance):
    """Runs one AgentSpeak program, by Jason's operational semantics.

    Attributes:
        questions: Its questions that wait for replies, by message id.
        trying: The plan whose context it tested last.
        functions: For each function that its program registers, the predicate behind it.
        folders: Where to look for the files that its program names.
    """

    def __init__(self, name: str, host: Host, seed: int) -> None:
        super().__init__(name, host)
        self.beliefs = BeliefBase()
        self.solver = Solver(self, self.beliefs)
        self.random = JavaRandom(seed)
        self.questions: dict[str, ReplyWait] = {}
        self.folders: Sequence[Path] = ()
        self.functions: dict[str, str] = {}
        self.messages_sent = 0
        self._intentions_begun = 0
        self._said_sleeping = False
        self.trying: Plan | None = None

    def start(self, program: Program) -> None:
        self.folders = program.folders
        try:
            self.load(program)
        except Failure as failure:
            cause = f"an initial belief or goal has no value: {failure}"
            raise InputError(cause, program.files[0]) from None
        self.plans.load(_message_plans(), built_in=True)
        self.wake()

    def load(self, program: Program) -> None:
        """Take in a program's plans, beliefs and goals."""
        for warning in program.warnings:
            if warning not in self.host.warned:
                self.host.warned.add(warning)
                self.warn(warning)
        self.functions |= program.functions
        self.plans.load(program.plans)
        for clause in reversed(program.beliefs):
            if type(clause) is not Rule:
                clause = substitute(clause, {AGENT: self})
                clause = clause if clause.ground else Rule(":-", (clause, TRUE))
            self.believe(with_source(clause))
        for goal in program.goals:
            self.post(Event("+!", with_source(renamed(substitute(goal.args[0], {AGENT: self})))))

    def new_bindings(self) -> Bindings:
        return {AGENT: self}

    def stored(self, pattern: Term) -> Iterable[Structure]:
        """The stored literals and rules that might match a pattern."""
        return self.beliefs.candidates(pattern)

    def believe(
        self, clause: Structure, intention: Intention | None = None, at_end: bool = False
    ) -> bool:
        """Add a belief or a rule, and return whether that raised an event."""
        news = self.beliefs.add(clause, at_end)
        if news is None or type(news) is Rule:
            return False
        self.post(Event("+", news, intention))
        return True

    def disbelieve(
        self, pattern: Structure, bindings: Bindings, intention: Intention | None = None
    ) -> bool:
        """Remove the first belief that matches, and return whether that raised an event."""
        if type(pattern) is Rule:
            self.beliefs.remove_rule(pattern)
        elif (removed := self.beliefs.remove(pattern, bindings)) is not None:
            self.post(Event("-", removed, intention))
            return True
        return False

    def adopt(self, goal: Event) -> None:
        """Raise a goal. One with `hard_deadline(ms)` fails if it lasts longer."""
        self.post(goal)
        if len(goal.literal.annots.items) > 1:
            for annot in goal.literal.annots.items:
                if isinstance(annot, Structure) and annot.functor == "hard_deadline":
                    self._set_deadline(goal.literal, *annot.args)

    def _set_deadline(self, goal: Structure, *delay: Any) -> None:
        if delay and type(delay[0]) is float:
            self.after(delay[0], lambda: self.fail_goal(goal, *Failure("deadline_reached").annots))

    def fail_goal(self, goal: Structure, *annots: Any) -> None:
        """Make every instance of a goal fail."""
        for event in self.pending_events():
            if event.operator == "+!" and unify(goal, event.literal, {}):
                self.announce("+!", event.literal, "failed")
                event.operator, event.literal = "-!", event.literal.annotated(annots)
        for intention in list(self.all_intentions()):
            if (depth := intention.depth_of(goal)) is None:
                continue
            self.take_out(intention)
            failed = Event("+!", intention.stack[depth].literal, intention)
            self.announce("+!", failed.literal, "failed")
            while len(intention.stack) > depth:
                intention.pop()
            if event := failure_event(self, failed):
                self.post(Event(event.operator, event.literal.annotated(annots), intention))
            else:
                self.abandon(failed, "it was made to fail")

    def cycle(self) -> bool:
        """Run one cycle, and return whether there is more to do."""
        try:
            if self.mailbox:
                receive(self, self.mailbox.popleft())
            while self.tasks:
                self.tasks.popleft()()
            lock = self.lock
            if lock is None:
                while self.events and not self.handle(self.events.popleft()):
                    pass
            elif lock.event is not None:
                self.lock = None
                self.handle(lock.event)
            lock = self.lock
            # As in Jason, others get this turn if an atomic intention's goal has just failed.
            if lock is None or lock.event is not None:
                if self.running:
                    self.step(self.running.popleft())
            elif lock.wait is None and not lock.suspended:
                self.lock = None
                self.step(lock)
            if self.watchers:
                self.check_waits(None)
        except RecursionError:
            raise Runaway("terms or conditions are nested too deeply", *self.place()) from None
        except InputError as error:
            if error.file is not None:
                raise
            raise type(error)(error.cause, *self.place()) from error.__cause__
        self.current = self.current_event = None
        lock = self.lock
        work = (self.running or self.events) if lock is None else not (lock.wait or lock.suspended)
        busy = bool(work or self.mailbox or self.tasks)
        return self._note_sleep(busy) if self.plans.sleeps else busy

    def place(self) -> Place:
        """Where the agent is in its program."""
        if self.current_event and self.trying:
            return self.trying.place
        doing = self.current or next(self.all_intentions(), None)
        if doing and doing.stack:
            return doing.stack[-1].place
        return self.trying.place if self.trying else NOWHERE

    def _note_sleep(self, busy: bool) -> bool:
        """Raise `+jag_sleeping` when work runs out."""
        if busy or self._said_sleeping:
            return busy
        self._said_sleeping = True
        self.post(Event("+", Structure("jag_sleeping")))
        return True

    def wake(self) -> None:
        if self.asleep and self._said_sleeping:
            self._said_sleeping = False
            self.post(Event("+", Structure("jag_awaking")))
        super().wake()

    def choose(self, event: Event) -> Frame | None:
        """The first plan whose trigger and context fit."""
        operator, literal = event.operator, event.literal
        for plan in self.plans.candidates(operator, literal):
            self.trying, bindings = plan, {AGENT: self}
            try:
                if unify(plan.trigger.args[0], literal, bindings) and (
                    plan.context is TRUE or self.solver.holds(plan.context, bindings)
                ):
                    return Frame(operator, literal, plan, bindings)
            except Failure as failure:
                self.warn(f"the context at {plan.place} failed: {failure}")
        return None

    def handle(self, event: Event) -> bool:
        """Find a plan for an event. Return False if it was of no concern."""
        self.current = intention = event.intention
        self.current_event = event
        if intention:
            intention.event = None
        frame = self.choose(event)
        self.current_event = None
        if frame is None:
            return self._find_no_plan(event)
        if intention is None:
            intention = self.begin(event)
        elif intention.stack:
            self._make_room(intention, frame)
        intention.stack.append(frame)
        intention.atomic += frame.plan.atomic
        self.ready(intention)
        if self.plans.watches_goals and event.operator == "+!":
            self.announce("+!", event.literal, "executing")
        return True

    def begin(self, event: Event) -> Intention:
        """A new intention, for an event that no intention caused."""
        self._intentions_begun = number = self._intentions_begun + 1
        self.intentions[number] = intention = Intention(number)
        return intention

    def _make_room(self, intention: Intention, frame: Frame) -> None:
        """A plan whose last step is its own goal gives way to that, so loops need no memory."""
        stack, goal = intention.stack, frame.literal
        top = stack[-1]
        is_tail_call = (
            top.literal.functor == goal.functor
            and top.steps
            and top.steps[1] is None
            and len(top.literal.args) == len(goal.args)
            and top.operator in GOALS
            and frame.operator in GOALS
        )
        if not is_tail_call:
            if len(stack) >= MAX_DEPTH:
                raise Runaway(f"goals are nested more than {MAX_DEPTH:,} deep")
            return
        intention.pop()
        if stack and (returns := stack[-1].returns):
            for own, theirs in returns.items():
                returns[own] = substitute(substitute(theirs, top.bindings), top.returns or {})
        if self.plans.watches_goals:
            self.announce_end(top.operator, top.literal, "achieved")

    def _find_no_plan(self, event: Event) -> bool:
        intention = event.intention
        if event.operator in GOALS:
            has_plans = self.plans.candidates(event.operator, event.literal)
            kind = "applicable" if has_plans else "relevant"
            message = f"Found a goal for which there is no {kind} plan: {event}"
            place = intention.stack[-1].place if intention else NOWHERE
            fail(self, event, Failure(f"no_{kind}", message), event.literal, place)
        elif event.operator in ("-!", "-?"):
            self.abandon(event, "the context of each is false")
        elif intention:
            frame = intention.stack[-1]
            frame.steps = frame.steps[1]
            self.ready(intention)
        else:
            return False
        return True

    def step(self, intention: Intention) -> None:
        self.current = intention
        frame = intention.stack[-1]
        if frame.steps:
            deed = frame.steps[0]
            try:
                if not DEEDS[deed.functor](self, intention, frame, deed.args[0]):
                    return
            except Failure as failure:
                return fail_step(self, intention, failure)
            frame.steps = frame.steps[1]
        atomic = intention.atomic
        if frame.steps is None:
            unwind(self, intention)
        if intention.stack:
            self.ready(intention, atomic)
