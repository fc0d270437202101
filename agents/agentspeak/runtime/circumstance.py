"""An agent's queues of messages, events and intentions, and the moves between them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from ..language.syntax import Atom, bare
from ..language.terms import ListTerm, Structure, Term
from .host import Host, Speech
from .intentions import Event, Intention, Wait
from .plan_library import PlanLibrary


class Circumstance:
    """All that an agent is in the middle of.

    Attributes:
        tasks: What is to be done before the next event is chosen.
        running: The intentions that take turns.
        lock: The atomic intention, which shuts out all other events and intentions.
        current: The intention whose step or event is being handled.
        watchers: The waiting intentions that an event or a condition can resume.
        alarms: The events that `.at` is yet to raise.
    """

    def __init__(self, name: str, host: Host) -> None:
        self.name, self.host, self.clock = name, host, host.clock
        self.plans = PlanLibrary()
        self.mailbox: deque[Speech] = deque()
        self.tasks: deque[Callable[[], None]] = deque()
        self.events: deque[Event] = deque()
        self.suspended_events: list[Event] = []
        self.intentions: dict[int, Intention] = {}
        self.running: deque[Intention] = deque()
        self.lock: Intention | None = None
        self.current: Intention | None = None
        self.current_event: Event | None = None
        self.watchers: dict[Intention, Wait] = {}
        self.alarms: set[Event] = set()
        self.asleep = True

    def warn(self, text: str) -> None:
        self.host.warn(self.name, text)

    def wake(self) -> None:
        if self.asleep:
            self.asleep = False
            self.host.wake(self)

    def soon(self, task: Callable[[], None]) -> None:
        self.tasks.append(task)
        self.wake()

    def after(self, delay: float, task: Callable[[], None]) -> None:
        self.clock.after(delay, partial(self.soon, task))

    def post(self, event: Event) -> None:
        """Queue an event. That of an atomic intention goes before all others."""
        intention = event.intention
        if intention is None:
            self.events.append(event)
        else:
            intention.event = event
            if intention.atomic:
                self.lock = intention
            else:
                self.events.append(event)
        if self.watchers:
            self.check_waits(event)
        if self.plans.watches_goals and event.operator in ("+!", "+?"):
            self.announce("+!", event.literal, "pending")

    def ready(self, intention: Intention, atomic: int = 0) -> None:
        """Give an intention a turn."""
        if intention.suspended:
            return
        if atomic or intention.atomic:
            self.lock = intention
        else:
            self.running.append(intention)

    def put_aside(self, intention: Intention, wait: Wait) -> None:
        intention.wait = wait
        if intention.atomic:
            self.lock = intention
        if wait.check:
            self.watchers[intention] = wait
        self.announce_top(intention, "waiting", wait.reason)

    def go_on(self, intention: Intention) -> None:
        """End an intention's wait, and with it the step that began that."""
        self.take_out(intention)
        frame = intention.stack[-1]
        frame.steps = frame.steps[1]
        self.ready(intention)
        self.announce_top(intention, "executing")

    def check_waits(self, event: Event | None) -> None:
        for wait in list(self.watchers.values()):
            wait.check(event)  # pyright: ignore[reportOptionalCall]

    def take_out(self, intention: Intention) -> None:
        """Remove an intention from wherever it is queued or waiting."""
        event = intention.event
        if self.lock is intention:
            self.lock = None
        elif event is not None:
            queue = self.suspended_events if event in self.suspended_events else self.events
            if event in queue:
                queue.remove(event)
        elif intention.wait is None and intention is not self.current and intention in self.running:
            self.running.remove(intention)
        intention.event = intention.wait = None
        self.watchers.pop(intention, None)

    def drop(self, intention: Intention, state: str = "dropped", reason: str = "") -> None:
        """Abandon an intention. No failure plan runs."""
        self.take_out(intention)
        for frame in reversed(intention.stack) if self.plans.watches_goals else ():
            self.announce_end(frame.operator, frame.literal, state)
        self.end(intention, state, reason)

    def abandon(self, failed: Event, cause: str) -> None:
        """An event has failed for good, and its intention with it."""
        name = f"+{failed.operator[1:]}" if failed.operator[1:] else failed.operator
        self.warn(f"{name}{bare(failed.literal)} failed, and no failure plan applies: {cause}")
        if failed.intention:
            self.drop(failed.intention, "failed", cause)
        else:
            self.announce(failed.operator, failed.literal, "finished")

    def end(self, intention: Intention, state: str, reason: str = "") -> None:
        """An intention is over: `achieved`, `failed` or `dropped`."""
        del self.intentions[intention.number]

    def pending_events(self) -> list[Event]:
        atomic = [self.lock.event] if self.lock and self.lock.event else []
        return [*atomic, *self.events, *self.suspended_events]

    def discard(self, event: Event) -> None:
        """Drop an event, and the intention that waits for it."""
        if event.intention:
            self.drop(event.intention)
        else:
            (self.events if event in self.events else self.suspended_events).remove(event)

    def all_intentions(self) -> Iterator[Intention]:
        """The present one, those with an event, those that wait, and then the running ones."""
        with_events = [event.intention for event in self.pending_events()]
        waiting = [one for one in self.intentions.values() if one.wait or one.suspended]
        listed = self.current, *with_events, *waiting, self.lock, *self.running
        return (one for one in dict.fromkeys(listed) if one and one.number in self.intentions)

    def announce_top(self, intention: Intention, state: str, reason: Term = "") -> None:
        if self.plans.watches_goals:
            self.announce(intention.stack[-1].operator, intention.stack[-1].literal, state, reason)

    def announce_end(self, operator: str, goal: Structure, state: str) -> None:
        self.announce(operator, goal, state)
        self.announce(operator, goal, "finished")

    def announce(self, operator: str, goal: Structure, state: str, reason: Term = "") -> None:
        """Raise `^!goal[state(...)]` in the next cycle, ahead of ordinary events."""
        operator = "^" + operator[1:]
        if self.plans.watches_goals and operator != "^" and self.plans.candidates(operator, goal):
            why = ListTerm([Structure("reason", (reason,))])
            event = Event(operator, goal.annotated([Structure("state", (Atom(state),), why)]))
            self.soon(partial(self._post_first, event))

    def _post_first(self, event: Event) -> None:
        ordinary = (place for place, one in enumerate(self.events) if one.operator[0] != "^")
        self.events.insert(next(ordinary, len(self.events)), event)
        self.check_waits(event)
