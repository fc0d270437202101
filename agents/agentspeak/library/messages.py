"""Actions that send messages, and those that the built-in plans handle them with."""

from __future__ import annotations

from typing import Any

from ..language.internal_actions import SUSPENDED, Failure, action
from ..language.syntax import SELF, Atom, is_literal, source
from ..language.terms import (
    Bindings,
    ListTerm,
    Structure,
    Term,
    Var,
    annotation_set,
    renamed,
    show,
    substitute,
)
from ..language.unification import unify
from ..runtime.host import Speech
from ..runtime.messages import AWAITED, DIRECT, ReplyWait, from_sender, without_sources
from .goals import drop_desire
from .plans import add_plan, relevant, remove_plan

_QUESTIONS = ("askOne", "askAll", "askHow")


def name_in(term: Term) -> str:
    if type(term) is str:
        return term
    if not isinstance(term, Structure) or term.args:
        raise Failure("wrong_arguments", f"{show(term)} is not an agent's name")
    return term.functor


def _deliver(agent: Any, receiver: Term, speech: Speech) -> None:
    name = name_in(receiver)
    if not agent.host.send(agent.name if name == "self" else name, speech):
        raise Failure("receiver_not_found", f"there is no agent named {name}")


@action(".send", in_context=False)
def send(
    agent: Any,
    bindings: Bindings,
    to: Term,
    force: Structure,
    content: Term,
    answer: Term = None,
    timeout: float | None = None,
) -> Any:
    """A fourth argument takes the answer to a question, or else names the message replied to."""
    waits = answer is not None and force.functor in _QUESTIONS
    agent.messages_sent += 1
    message_id = f"{AWAITED if waits else 'mid'}{agent.messages_sent}"
    reply_to = None if answer is None or waits else name_in(answer)
    speech = Speech(agent.name, force.functor, renamed(content), message_id, reply_to)
    many = type(to) is ListTerm
    for receiver in to.items if many else (to,):
        _deliver(agent, receiver, speech)
    if not waits:
        return True
    question = ReplyWait(agent.current, force.functor, answer, len(to.items) if many else None)
    agent.questions[message_id] = question
    agent.put_aside(agent.current, question)

    def time_out() -> None:
        agent.questions.pop(message_id, None)
        question.end(agent, ListTerm(question.replies) if many else Atom("timeout"), True)

    if timeout is not None:
        agent.after(timeout, time_out)
    return SUSPENDED


@action(".broadcast", in_context=False)
def broadcast(agent: Any, bindings: Bindings, force: Structure, content: Term) -> bool:
    others = [name for name in agent.host.names() if name != agent.name]
    return send(agent, bindings, ListTerm(others), force, content)


def _answers(agent: Any, query: Term, first: bool) -> list[Term]:
    """Each instance that the agent knows to hold, with its annotations but for `source(self)`."""
    if not is_literal(query):
        return []
    bindings, found = agent.new_bindings(), []
    pattern = query.rebuilt(query.args, ListTerm(query.annots.items, Var()))
    for _ in agent.solver.known(pattern, bindings):
        held = substitute(pattern, bindings)
        annots = annotation_set(one for one in held.annots.items if one != source(SELF))
        found.append(held.rebuilt(held.args, annots))
        if first:
            break
    return found


@action("kqml.answers")
def answers(agent: Any, bindings: Bindings, query: Term, result: Term) -> bool:
    return unify(result, ListTerm(_answers(agent, query, first=True)), bindings)


@action("kqml.accept", in_context=False)
def accept(
    agent: Any, bindings: Bindings, sender: Structure, force: Structure, content: Term, id_: Term
) -> Any:
    """Do what a message of this performative asks."""
    items = content.items if type(content) is ListTerm else (content,)
    literals = [from_sender(one, sender.functor) for one in items if is_literal(one)]
    match force.functor:
        case "tell" | "achieve" | "signal":
            for literal in literals:
                DIRECT[force.functor](agent, literal)
        case "untell":
            for literal in literals:
                agent.disbelieve(literal, {})
        case "unachieve":
            for goal in filter(is_literal, items):
                if drop_desire(agent, bindings, goal) is SUSPENDED:
                    return SUSPENDED
        case "askOne":
            found = _answers(agent, content, first=True)
            reply = (Atom("tell"), found[0]) if found else (Atom("untell"), content)
            send(agent, bindings, sender, *reply, id_)
        case "askAll":
            found = _answers(agent, content, first=False)
            send(agent, bindings, sender, Atom("tell"), ListTerm(found), id_)
        case "askHow":
            plans = without_sources(ListTerm(relevant(agent, content)))
            send(agent, bindings, sender, Atom("tellHow"), plans, id_)
        case "tellHow":
            add_plan(agent, bindings, without_sources(content), sender)
        case "untellHow":
            remove_plan(agent, bindings, content, sender)
        case _:
            raise Failure("no_applicable", "no plan is for this performative")
    return True
