"""Sending and receiving messages, and waiting for replies."""

from __future__ import annotations

from functools import cache
from typing import Any

from ..language.internal_actions import Failure
from ..language.syntax import FALSE, Atom, Plan, Rule, is_literal, is_source, source
from ..language.terms import EMPTY, ListTerm, Structure, Term, annotation_set
from ..language.unification import unify
from .host import Speech
from .intentions import Event, Intention, Wait
from .outcomes import fail_step

AWAITED = "samid"
"""Begins the id of a question whose sender waits. A reply that comes too late is dropped."""


@cache
def _only_source(name: str) -> ListTerm:
    return ListTerm([source(Atom(name))])


def from_sender(content: Term, sender: str) -> Term:
    """The content with the sender as its source, and with its old sources nested in that."""
    if type(content) is Structure and content.annots is EMPTY:
        return Structure(content.functor, content.args, _only_source(sender))
    if type(content) is ListTerm:
        return ListTerm(from_sender(item, sender) for item in content.items)
    if type(content) is Rule:
        return Rule(":-", (from_sender(content.args[0], sender), content.args[1]))
    if type(content) is Plan and isinstance(content.label, Structure):
        return content.labelled(content.label.annotated(_only_source(sender).items))
    if type(content) not in (Structure, Atom):
        return content
    nested = annotation_set(filter(is_source, content.annots.items))
    return without_sources(content).annotated([Structure("source", (Atom(sender),), nested)])


def without_sources(content: Term) -> Term:
    if type(content) is ListTerm:
        return ListTerm(map(without_sources, content.items))
    if type(content) is Plan:
        return content.labelled(without_sources(content.label))
    if not is_literal(content):
        return content
    others = (one for one in content.annots.items if not is_source(one))
    return content.rebuilt(content.args, annotation_set(others))


class ReplyWait(Wait):
    """The wait of a `.send` that asks. With a list of receivers, the answer is a list."""

    __slots__ = ("answer", "expected", "force", "intention", "replies")

    def __init__(
        self, intention: Intention, force: str, answer: Term, expected: int | None
    ) -> None:
        super().__init__(Atom("waiting_ask"))
        self.intention, self.force, self.answer, self.expected = intention, force, answer, expected
        self.replies: list[Term] = []

    def hear(self, agent: Any, speech: Speech) -> bool:
        """Take a reply, and return whether it was the last."""
        denied = speech.force == "untell" and self.force == "askOne"
        self.replies.append(FALSE if denied else from_sender(speech.content, speech.sender))
        if self.expected is None:
            self.end(agent, self.replies[0])
        elif len(self.replies) == self.expected:
            self.end(agent, ListTerm(self.replies))
        return self.intention.wait is not self

    def end(self, agent: Any, reply: Term, timed_out: bool = False) -> None:
        intention = self.intention
        if intention.wait is not self:
            return
        if unify(self.answer, reply, intention.stack[-1].bindings) or timed_out:
            agent.go_on(intention)
        else:
            agent.take_out(intention)
            cause = f"the reply {reply} does not unify with {self.answer}"
            fail_step(agent, intention, Failure("ask_failed", cause))


def receive(agent: Any, speech: Speech) -> None:
    """Hand a reply to its question. Any other message becomes a belief or an event."""
    sender, force, content, message_id, reply_to = speech
    if reply_to is not None and reply_to.startswith(AWAITED):
        if reply_to in agent.questions and agent.questions[reply_to].hear(agent, speech):
            del agent.questions[reply_to]
        return
    if sender == agent.name:
        sender = "self"
    if force in DIRECT and is_literal(content) and not agent.plans.reads_messages:
        DIRECT[force](agent, from_sender(content, sender))
    else:
        parts = Atom(sender), Atom(force), content, Atom(message_id)
        agent.post(Event("+!", Structure("kqml_received", parts)))


DIRECT: dict[str, Any] = {
    "tell": lambda agent, literal: agent.believe(literal),
    "achieve": lambda agent, goal: agent.post(Event("+!", goal)),
    "signal": lambda agent, literal: agent.post(Event("+", literal.annotated([Atom("signal")]))),
}
