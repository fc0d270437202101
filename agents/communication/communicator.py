"""How an agent sends messages, and what it does with those that it receives."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...reasoning.logic.formula import Atom, Formula, all_of, as_literal, conjuncts, labelled
from ..beliefs.base import Belief
from ..beliefs.revision import Loss
from ..desires import Desire
from ..journal import Checked
from ..state import MentalState
from ..strategies.answers import Question, Source
from .messages import Kind, Message

_KIND_OF_SENTENCE: dict[str, Kind] = {"statement": "tell", "command": "request", "question": "ask"}
MAILBOX_STEPS = 100
"""How long a message waits for a plan to collect it."""


class Communicator:
    """Sends an agent's messages, handles those it receives, and keeps its trust up to date."""

    def __init__(self, state: MentalState) -> None:
        self._state = state
        self.trust = state.trust

    def teammates(self, most: int | None = None) -> list[str]:
        """The names of the other agents that share its post, or of the first `most`."""
        return self._state.post.teammates(self._state.name, most)

    def send(self, kind: Kind, content: Any, to: str | Iterable[str] | None = None) -> None:
        """Send a message to one agent, to several or, by default, to every teammate."""
        names = self.teammates() if to is None else [to] if isinstance(to, str) else list(to)
        # Values are told as they are now, whatever the plan does with its dict afterwards.
        self._send_to(names, kind, dict(content) if isinstance(content, Mapping) else content)

    def announce(self, news: list[Formula], changed: Collection[Atom] = ()) -> None:
        """Tell the neighbours first-hand news. Hearsay is not passed on, so it cannot loop."""
        state, talks = self._state, self._state.settings.talks
        # As in Jason, a program sends and gets only the messages that are written in plans.
        silent = state.post.programs if talks == "auto" else ()
        if not news or not talks or state.name in silent:
            return
        if hearers := [one for one in self.teammates(state.post.neighbours) if one not in silent]:
            self._send_to(hearers, "tell", all_of(news), routine=True, changed=tuple(changed))

    def _send_to(
        self,
        names: list[str],
        kind: Kind,
        content: Any,
        routine: bool = False,
        changed: Collection[Atom] = (),
    ) -> None:
        state = self._state
        if kind == "tell" and state.settings.lies and isinstance(content, Formula):
            content = all_of(
                labelled(part, state.random.random() >= state.settings.lies)
                for part in conjuncts(content)
            )
        # What a plan says waits for the thought behind it. What was sensed needs none.
        leaves = state.clock if routine else state.ready_at
        for receiver in names:
            message = Message(state.name, receiver, kind, content, state.beliefs.now, changed)
            state.journal.sent.append((message, state.post.send(message, leaves, routine)))

    def listen(self) -> list[Belief]:
        """Collect this step's messages into the inbox, and return what they claim."""
        state = self._state
        state.journal.received = state.post.collect(state.name, state.clock)
        state.inbox, claims = [], []
        while state.mailbox and state.mailbox[0][0] < state.clock - MAILBOX_STEPS:
            state.mailbox.popleft()
        for received in state.journal.received:
            self.trust.meet(received.sender)
            message, score = self._read(received)
            state.inbox.append(message)
            state.mailbox.append((state.clock, message))
            if message.kind == "tell" and isinstance(message.content, Mapping):
                state.values.hear(message.sender, message.content)
            elif message.kind == "tell" and isinstance(message.content, Formula):
                trust = self.trust[message.sender] * score
                claims += [
                    Belief(part, message.sender, message.step, trust)
                    for part in conjuncts(message.content)
                ]
        if claims:
            state.journal.seconded = self._seconded(claims)
        return claims

    def reported_changes(self) -> Iterator[tuple[dict[Atom, bool], int]]:
        """The new values, and their step, from each action that a credible teammate reports."""
        for message in self._state.inbox:
            if message.changed and self.trust[message.sender] > 0.5:
                told = filter(None, map(as_literal, conjuncts(message.content)))
                yield {atom: value for atom, value in told if atom in message.changed}, message.step

    def respond(self) -> list[Message]:
        """Answer the inbox's questions and adopt its requests. Return the inbox."""
        for message in self._state.inbox:
            if isinstance(message.content, str):
                continue
            if message.kind == "request":
                wanted = message.content
                desire = wanted if isinstance(wanted, Desire) else Desire(wanted)
                self._state.adopt(replace(desire, requester=message.sender))
            elif message.kind == "ask":
                self._reply(message)
        return self._state.inbox

    def credit(self, news: Iterable[Belief]) -> None:
        """Raise the trust in each sender whose claim agrees with a first-hand belief."""
        beliefs = self._state.beliefs
        for belief in news if len(self.trust) else ():
            held = beliefs.get(belief.formula)
            if held and (belief.source in self.trust) != (held.source in self.trust):
                sender = belief.source if belief.source in self.trust else held.source
                self._record(Checked(sender, belief.formula, True), beliefs.freshness(held))

    def blame(self, losses: Iterable[Loss]) -> None:
        """Lower the trust in each sender whose claim lost a conflict with first-hand beliefs."""
        freshness = self._state.beliefs.freshness
        for belief, reason, against, _ in losses:
            is_claim = belief.source in self.trust and reason == "conflict"
            if is_claim and all(self._can_check(one, belief) for one in against):
                weight = min(freshness(one, disputed=True) for one in (belief, *against))
                self._record(Checked(belief.source, belief.formula, False), weight)

    def _can_check(self, held: Belief, claim: Belief) -> bool:
        """Whether a belief is first-hand, and no change is a plain reason for the two to differ."""
        is_outdated = held.step < claim.step and self._state.beliefs.freshness(held) < 1
        has_acted_since = held.source == "action" and held.step > claim.step
        return not (held.source in self.trust or is_outdated or has_acted_since)

    def _record(self, checked: Checked, weight: float) -> None:
        self.trust.record(checked.sender, right=checked.right, weight=weight)
        self._state.journal.checked.append(checked)

    def _seconded(self, claims: list[Belief]) -> list[Belief]:
        """The claims that repeat a formula which another source was first to give."""
        sources: dict[Formula, set[str]] = {}
        seconded = []
        for claim in claims:
            if (known := sources.get(claim.formula)) is None:
                known = sources[claim.formula] = set(self._state.beliefs.sources(claim.formula))
            if known and claim.source not in known:
                seconded.append(claim)
            known.add(claim.source)
        return seconded

    def _read(self, message: Message) -> tuple[Message, float]:
        """The message with its sentence turned into a formula, and how sure that reading is.

        What is not understood stays text, for a plan that is triggered by messages.
        """
        if not isinstance(message.content, str):
            return message, 1.0
        meaning = self._state.rules.understand(message.content)
        self._state.journal.readings.append((message, meaning))
        if meaning.formula is None:
            return message, 0.0
        kind = _KIND_OF_SENTENCE[meaning.kind] if message.kind == "tell" else message.kind
        return message._replace(kind=kind, content=meaning.formula), meaning.score

    def _reply(self, message: Message) -> None:
        """A guess is never told, since the asker would store it as a belief."""
        answer = self._state.answer(
            Question(message.content, sure=True), f"Reply({message.sender})"
        )
        if not self._state.post.knows(message.sender):
            return
        if answer.value is None or answer.source is Source.GUESS:
            self.send("unsure", message.content, message.sender)
        else:
            self.send("tell", labelled(message.content, answer.value), message.sender)
