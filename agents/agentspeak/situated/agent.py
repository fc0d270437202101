"""The reasoning cycle in a world: questions, looks, actions, and fresh starts after a bad guess."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ....reasoning.logic.formula import Formula
from ....worlds.actions import Action, Result
from ...inquiry import Inquiry, LookFirst
from ...state import MentalState
from ...strategies.answers import Answer, Source
from ..language.internal_actions import Failure
from ..language.program import Program
from ..language.syntax import Atom, Rule, bare
from ..language.terms import Bindings, Structure, Term
from ..language.unification import undo
from ..runtime.agent import Agent
from ..runtime.host import Host
from ..runtime.intentions import Event, Frame, Intention, Wait
from ..runtime.outcomes import FAILURES, GOALS, fail_step
from .planning import general_plan
from .pursuits import Named, Pursuit, quoted
from .solver import Used, WorldSolver
from .world_beliefs import WorldBeliefs

# Guesses can contradict each other: A is on B, and B on A. A plan that follows them never acts.
_MAX_REPEATS = 10


class _InACircle(Exception):
    """Guesses keep choosing a plan for the same goal, though nothing has changed."""


class Request(NamedTuple):
    """An action that a pursuit waits for. A look for a condition has the answers that it wants."""

    pursuit: Pursuit
    action: Action
    then: Callable[[Result], None]
    open_answers: list[Answer] | None = None


class SituatedAgent(Agent):
    """Runs a program over an agent's mental state.

    Attributes:
        pursuits: Each pursuit, under its intention or, until it has one, its event.
        requests: The actions and looks that wait their turn, since a step has only one.
        own_changes: The formulas that the program changed, whose events it has already had.
    """

    def __init__(self, state: MentalState, host: Host, program: Program) -> None:
        super().__init__(state.name, host, int(state.random.integers(2**48)))
        self.state = state
        self.world = WorldBeliefs(state, program)
        self.solver = self._solver = WorldSolver(self, self.world, Inquiry(state, ""))
        self.pursuits: dict[Event | Intention, Pursuit] = {}
        self.requests: deque[Request] = deque()
        self.own_changes: set[tuple[str, Formula]] = set()
        self._guessed_goals: Counter[tuple[Pursuit, Structure]] = Counter()
        self._spent_before = 0
        self.on_end: Callable[[Pursuit, str, str], None] = lambda *_: None

    def load(self, program: Program) -> None:
        """The rules decide whether an alias is the program's, before any fact is added."""
        heads = [one.args[0] for one in program.beliefs if type(one) is Rule]
        self.world.own_names |= {(head.functor, len(head.args)) for head in heads}
        super().load(program)

    @property
    def is_busy(self) -> bool:
        """Whether its questions have used up this step. Upkeep alone holds back only its action."""
        state = self.state
        return state.spent.total > self._spent_before and state.ready_at > state.clock

    def begin_step(self) -> None:
        """Wake if there is work. What a wait asks belongs to no intention."""
        self._guessed_goals.clear()
        self._spent_before = self.state.spent.total
        self._solver.begin(Inquiry(self.state, ""))
        if self.mailbox or self.events or self.running or self.lock:
            self.wake()
        if self.watchers:
            self.check_waits(None)

    def stored(self, pattern: Term) -> Iterator[Structure]:
        yield from super().stored(pattern)
        yield from (literal for literal, _ in self.world.stored(pattern))

    def believe(
        self, clause: Structure, intention: Intention | None = None, at_end: bool = False
    ) -> bool:
        self._guessed_goals.clear()
        if (formula := self.world.meaning(clause)) is None:
            return super().believe(clause, intention, at_end)
        if not self.world.add(clause, formula):
            return False
        self.own_changes.add(("+", formula))
        self.post(Event("+", clause, intention))
        return True

    def disbelieve(
        self, pattern: Structure, bindings: Bindings, intention: Intention | None = None
    ) -> bool:
        self._guessed_goals.clear()
        if super().disbelieve(pattern, bindings, intention):
            return True
        if removed := self.world.remove(pattern, bindings):
            self.own_changes.add(("-", removed[1]))
            self.post(Event("-", removed[0], intention))
        return removed is not None

    def pursuit_of(self, event: Event) -> Pursuit:
        key = event.intention or event
        return self.pursuits.get(key) or self.pursuits.setdefault(key, Pursuit(self.state, event))

    def handle(self, event: Event) -> bool:
        is_news = (
            event.operator in ("+", "-") and not event.intention and event not in self.pursuits
        )
        if is_news and not self.plans.candidates(event.operator, event.literal):
            return False
        pursuit = self.pursuit_of(event)
        pursuit.considering = None
        try:
            concerned = super().handle(event)
        except LookFirst as wanted:
            self.current_event = None
            if plan := self.trying:
                pursuit.considering = Frame(event.operator, event.literal, plan, {})
                pursuit.considering.steps = None
            self._look(pursuit, wanted, lambda: self._raise_again(event))
            return True
        except _InACircle:
            self.current_event = None
            self.abandon(event, f"its guesses lead back to {Named(event)}")
            return True
        self.pursuits.pop(event, None)
        return concerned

    def _raise_again(self, event: Event) -> None:
        if intention := event.intention:
            intention.event = event
        if intention and intention.atomic:
            self.lock = intention
        elif intention and intention.suspended:
            self.suspended_events.append(event)
        else:
            self.events.appendleft(event)

    def choose(self, event: Event) -> Frame | None:
        """To do nothing about a goal is to claim that it is reached or hopeless, so be sure."""
        pursuit = self.pursuit_of(event)
        if pursuit.plan is not None and event.intention is None:
            return Frame(event.operator, event.literal, pursuit.plan, self.new_bindings())
        self._ask_for(pursuit, event)
        frame = super().choose(event)
        guessed = any(answer.source is Source.GUESS for answer in pursuit.inquiry.heard)
        if guessed and event.operator in GOALS and (frame is None or frame.steps is None):
            self._ask_for(pursuit, event, sure=True)
            frame = super().choose(event)
        if frame is None and (plan := general_plan(event, pursuit, self.world)):
            frame = Frame(event.operator, event.literal, plan, self.new_bindings())
        used = [one for key, one in frame.bindings.items() if type(key) is Used] if frame else []
        self._rely(pursuit, used)
        if any(answer.source is Source.GUESS for answer in used):
            self._check_for_circle(pursuit, bare(event.literal))
        root = pursuit.root.literal
        if (event.literal.functor, len(event.literal.args)) == (root.functor, len(root.args)):
            pursuit.handled = _cause(event.literal) if event.operator in FAILURES else None
        return frame

    def _check_for_circle(self, pursuit: Pursuit, goal: Structure) -> None:
        """A loop on guesses goes on by looking. Plans that pile up on them start again."""
        self._guessed_goals[pursuit, goal] += 1
        if self._guessed_goals[pursuit, goal] == _MAX_REPEATS:
            stack = pursuit.running.stack if pursuit.running else []
            if sum(bare(one.literal) == goal and bool(one.steps[1]) for one in stack) > 1:
                self._guessed_goals.clear()
                raise _InACircle
            pursuit.fruitless = max(pursuit.fruitless, 1)

    def begin(self, event: Event) -> Intention:
        intention = super().begin(event)
        pursuit = self.pursuits[intention] = self.pursuits.pop(event)
        pursuit.running, pursuit.version_at_start = intention, self.state.beliefs.version
        if pursuit.is_goal and not pursuit.attempts:
            self.state.note("committed", pursuit.label)
        return intention

    def step(self, intention: Intention) -> None:
        if self.is_busy:
            self.ready(intention)
            self.running.rotate(not intention.atomic)  # It keeps its turn.
            return
        pursuit, frame = self.pursuits[intention], intention.stack[-1]
        self._ask_for(pursuit, frame)
        size = len(frame.bindings)
        try:
            super().step(intention)
        except LookFirst as wanted:
            # A loop has already taken back its last turn's bindings, and does so again.
            undo(frame.bindings, size)
            self._look(pursuit, wanted, lambda: self.ready(intention))
        else:
            self._rely(pursuit, [])

    def _ask_for(self, pursuit: Pursuit, cause: Event | Frame, sure: bool = False) -> None:
        pursuit.inquiry.asker, pursuit.inquiry.wary = Named(cause), sure or pursuit.fruitless > 0
        pursuit.inquiry.locate = self._line
        self._solver.begin(pursuit.inquiry, sure)

    def _line(self) -> str | None:
        return quoted(self.place())

    def _rely(self, pursuit: Pursuit, used: list[Answer]) -> None:
        """Any guess may have decided a choice. What is shown as its grounds is what was used."""
        inquiry, heard = pursuit.inquiry, pursuit.inquiry.heard
        inquiry.tried.clear()
        inquiry.relied_on |= {one.formula: one for one in heard if one.source is Source.GUESS}
        for answer in [one for one in used if one in heard] or heard:
            inquiry.rely_on(answer)

    def _look(self, pursuit: Pursuit, wanted: LookFirst, try_again: Callable[[], None]) -> None:
        def then(result: Result) -> None:
            if pursuit.running:
                self.take_out(pursuit.running)
            try_again()

        self.request(pursuit, wanted.look, then, wanted.open_answers)

    def act(self, intention: Intention, action: Action, doubts: Sequence[Answer] = ()) -> None:
        """Have the intention wait for an action, or for a look that is to settle `doubts`."""

        def then(result: Result) -> None:
            if result.succeeded:
                return self.go_on(intention)
            self.take_out(intention)
            cause = f"{action} failed: {result.note}" if result.note else f"{action} failed"
            fail_step(self, intention, Failure("action_failed", cause))

        self.request(self.pursuits[intention], action, then, list(doubts) or None)

    def request(self, *parts: Any) -> None:
        """Have a pursuit wait for its turn to act. The parts are those of a `Request`."""
        self.requests.append(request := Request(*parts))
        if intention := request.pursuit.running:
            wait = Wait(Atom(str(request.action)))
            wait.is_action = True
            self.put_aside(intention, wait)

    def take_out(self, intention: Intention) -> None:
        if intention.wait and intention.wait.is_action:
            self.withdraw(self.pursuits[intention])
        super().take_out(intention)

    def withdraw(self, pursuit: Pursuit) -> None:
        self.requests = deque(one for one in self.requests if one.pursuit is not pursuit)

    def abandon(self, failed: Event, cause: str) -> None:
        """Start again if a guess may be at fault, or if there is news since a given goal began."""
        pursuit = self.pursuit_of(failed)
        if not failed.intention or failed.intention is self.current:
            self._rely(pursuit, [])
        is_given = pursuit.plan is not None
        hopeful = pursuit.inquiry.relied_on or (is_given and self._has_learned(pursuit))
        if hopeful and pursuit.fruitless < self.state.settings.attempts:
            self.state.note("trying again", pursuit.label, cause)
            return self.start_again(pursuit)
        if is_given and failed.intention:
            return self.drop(failed.intention, "failed", cause)
        super().abandon(failed, cause)
        if failed.intention is None:
            self.on_end(self.pursuits.pop(failed), "failed", cause)

    def _has_learned(self, pursuit: Pursuit) -> bool:
        return bool(pursuit.running) and self.state.beliefs.version != pursuit.version_at_start

    def start_again(self, pursuit: Pursuit, counts: bool = True) -> None:
        """Raise a pursuit's first event again. If it has learned nothing, it will now look."""
        self.forget(pursuit)
        if counts:
            pursuit.fruitless = 0 if self._has_learned(pursuit) else pursuit.fruitless + 1
        pursuit.attempts += 1
        pursuit.running = pursuit.handled = pursuit.considering = None
        pursuit.inquiry.start_over()
        pursuit.root = Event(pursuit.root.operator, pursuit.root.literal)
        self.pursuits[pursuit.root] = pursuit
        self.post(pursuit.root)

    def forget(self, pursuit: Pursuit) -> None:
        """Remove a pursuit, with no event and no note."""
        if intention := pursuit.running:
            self.take_out(intention)
            del self.intentions[intention.number]
        elif pursuit.root in self.events:
            self.events.remove(pursuit.root)
        self.withdraw(pursuit)
        self.pursuits.pop(intention or pursuit.root, None)

    def discard(self, event: Event) -> None:
        super().discard(event)
        if pursuit := self.pursuits.pop(event, None):
            self.on_end(pursuit, "dropped", "")

    def end(self, intention: Intention, state: str, reason: str = "") -> None:
        super().end(intention, state, reason)
        pursuit = self.pursuits.pop(intention)
        if state == "achieved" and pursuit.handled is not None:
            state, reason = "failed", f"its failure plan ran, after {pursuit.handled}"
        self.on_end(pursuit, state, reason)


def _cause(failed: Structure) -> str:
    said = {one.functor: one.args for one in failed.annots.items if isinstance(one, Structure)}
    parts = (*said.get("error", ()), *said.get("error_msg", ()))
    return ": ".join(filter(None, map(str, parts))) or ".fail_goal"
