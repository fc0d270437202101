"""Carries a program's messages by the team's post, and translates for agents with Python plans."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import islice
from typing import Any, cast

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import Formula, conjuncts, negate
from ...communication.communicator import Communicator
from ...communication.messages import Kind, Message, Post
from ..language.internal_actions import to_python, to_term
from ..language.program import Program
from ..language.syntax import Atom, Rule, is_literal, source
from ..language.terms import ListTerm, Structure, Term
from ..runtime.host import Directory, Speech
from .agent import SituatedAgent

MAX_ASKED = 100


@dataclass
class Society:
    """The agents of one post that run AgentSpeak, and their directory."""

    agents: dict[str, SituatedAgent] = field(default_factory=dict)
    directory: Directory = field(default_factory=Directory)
    warned: set[str] = field(default_factory=set)
    create: Callable[[str, Program], str] | None = None
    """Adds an agent to the model, and returns its name. Only a Jason project has one."""
    status: int | None = None
    """What `.stopMAS` was given."""
    prints: bool = True

    @staticmethod
    def of(post: Post) -> Society:
        return vars(post).setdefault("_society", Society())


@dataclass
class _Asked:
    """A question to Python plans, which answer one ground formula at a time."""

    receiver: str
    speech: Speech
    open: dict[Formula, Structure]
    found: list[Structure] = field(default_factory=list)


class Talk:
    """One agent's messages. What is told about the world is a formula, as among Python agents."""

    def __init__(self, agent: SituatedAgent) -> None:
        self._agent, self._state, self._vocabulary = agent, agent.state, agent.world.vocabulary
        self._spelling = self._vocabulary.spelling
        self._communicator = Communicator(agent.state)
        self._society = Society.of(agent.state.post)
        self._asked: list[_Asked] = []

    def send(self, receiver: str, speech: Speech) -> bool:
        if not self._state.post.knows(receiver):
            return False
        program = self._society.agents.get(receiver)
        formula = self._vocabulary.formula(speech.content)
        if program and (receiver == self._state.name or speech.sender != self._state.name):
            program.mailbox.append(speech)
        elif speech.force == "tell" and formula is not None and speech.reply_to is None:
            self._communicator.send("tell", formula, receiver)
        elif program:
            self._communicator.send(cast(Kind, speech.force), speech, receiver)
        else:
            self._send_to_python(receiver, speech, formula)
        return True

    def _send_to_python(self, receiver: str, speech: Speech, formula: Formula | None) -> None:
        force, content = speech.force, speech.content
        if force == "tell":
            self._communicator.send("tell", _as_values(content), receiver)
        elif force == "achieve":
            self._communicator.send("request", content if formula is None else formula, receiver)
        elif force in ("askOne", "askAll"):
            about_world = is_literal(content) and self._agent.world.covers(content)
            instances = self._vocabulary.instances(content) if about_world else ()
            asked = {formula: literal for literal, formula in islice(instances, MAX_ASKED + 1)}
            if len(asked) > MAX_ASKED:
                raise InputError(f"{content} would be over {MAX_ASKED} questions for {receiver}")
            for question in asked:
                self._communicator.send("ask", question, receiver)
            self._asked.append(_Asked(receiver, speech, asked))
            self._answer_finished()
        else:
            self._agent.warn(f"{receiver} has Python plans, which do not understand {force}")

    def receive(self, message: Message) -> None:
        """Take a message that the communicator has already seen."""
        sender, content = message.sender, message.content
        if isinstance(content, Speech):
            self._agent.mailbox.append(content)
        elif isinstance(content, Formula):
            self._hear_formula(message)
        elif message.kind == "tell" and isinstance(content, Mapping):
            self.hold_values(content, sender)
        elif message.kind == "tell":
            self._agent.mailbox.append(Speech(sender, "tell", self.term(content)))

    def _hear_formula(self, message: Message) -> None:
        said = message.content
        for asked in self._asked if message.kind in ("tell", "unsure") else ():
            if asked.receiver == message.sender:
                literal = asked.open.pop(said, None)
                asked.open.pop(negate(said), None)
                asked.found += [literal] if literal and message.kind == "tell" else []
        self._answer_finished()
        # A literal that the world has no word for is one of the program's own.
        for part in conjuncts(said) if message.kind == "tell" else ():
            if not self._state.rules.speaks_of(part):
                for literal in self._vocabulary.literals(part):
                    self._agent.mailbox.append(Speech(message.sender, "tell", literal))

    def _answer_finished(self) -> None:
        for asked in [one for one in self._asked if not one.open]:
            self._asked.remove(asked)
            if asked.speech.force == "askAll":
                reply = "tell", ListTerm(asked.found)
            elif asked.found:
                reply = "tell", asked.found[0]
            else:
                reply = "untell", asked.speech.content
            self._agent.mailbox.append(Speech(asked.receiver, *reply, reply_to=asked.speech.id))

    def hold_values(self, values: Mapping[str, Any], who: str) -> None:
        """Believe `energy(5)` for the value 5 of `energy`, in place of this source's last."""
        agent, mark = self._agent, ListTerm([source(Atom(who))])
        for name, value in values.items():
            is_several = isinstance(value, tuple) and not hasattr(value, "_fields")
            parts = value if is_several else (value,)
            new = Structure(self._spelling.functor(str(name)), tuple(map(self.term, parts)), mark)
            for held in list(agent.beliefs.clauses(new.functor, len(new.args))):
                if type(held) is not Rule and held.args != new.args:
                    agent.disbelieve(Structure(held.functor, held.args, mark), {})
            agent.believe(new)

    def term(self, value: Any) -> Term:
        """A Python value as a term. An object such as `Bid("A", 3)` is `bid(a,3)`."""
        spelling = self._spelling
        if isinstance(value, Formula):
            for word in (word for atom in value.atoms for word in atom.args):
                spelling.suggest(word)
            return self._vocabulary.term(value)
        if isinstance(value, str) and spelling.is_name(value):
            spelling.suggest(value)
            return spelling.term(value)
        if hasattr(value, "_fields") or is_dataclass(type(value)):
            kind: Any = type(value)
            names = getattr(kind, "_fields", None) or [one.name for one in fields(kind)]
            parts = [getattr(value, name) for name in names]
            return Structure(spelling.functor(kind.__name__), tuple(map(self.term, parts)))
        value = getattr(value, "coordinate", value)
        if isinstance(value, list | tuple):
            return ListTerm(map(self.term, value))
        try:
            return to_term(value)
        except InputError:
            return Atom("none") if value is None else Structure(type(value).__name__.lower())


def _as_values(content: Term) -> Any:
    """`price(3)` is the value 3 of `price`. Several arguments are a tuple, and none is True."""
    if type(content) is ListTerm and all(map(is_literal, content.items)):
        return {name: value for one in content.items for name, value in _as_values(one).items()}
    if not is_literal(content):
        return to_python(content)
    args = tuple(map(to_python, content.args))
    return {content.functor: args[0] if len(args) == 1 else args or True}
