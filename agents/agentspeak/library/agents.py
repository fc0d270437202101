"""Actions on agents: their names, births and deaths, and the directory of their services."""

from __future__ import annotations

from typing import Any

from ....reasoning.errors import InputError
from ..language.arithmetic import whole
from ..language.internal_actions import Failure, action
from ..language.program import Program, find_file, read_program
from ..language.syntax import Atom
from ..language.terms import Bindings, ListTerm, Structure, Term, Var
from ..language.unification import unify
from ..runtime.host import Speech
from .messages import name_in
from .printing import text_of


@action(".my_name")
def my_name(agent: Any, bindings: Bindings, name: Term) -> bool:
    return unify(name, Atom(agent.name), bindings)


@action(".all_names")
def all_names(agent: Any, bindings: Bindings, names: Term) -> bool:
    return unify(names, ListTerm(map(Atom, agent.host.names())), bindings)


@action(".create_agent")
def create_agent(
    agent: Any,
    bindings: Bindings,
    name: Term,
    file: str | None = None,
    java: ListTerm | None = None,
) -> bool:
    """An unbound name is made from the variable's own, and bound to it."""
    if java and java.items:
        raise InputError(f".create_agent: {java} names Java classes, and those are not supported")
    try:
        program = read_program(find_file(file, agent.folders), agent.folders) if file else Program()
    except InputError as error:
        if error.file is not None:
            raise
        raise Failure("internal_action", error.cause) from None
    if type(name) is not Var:
        return bool(agent.host.create(text_of(name), program))
    wanted = name.name.lstrip("_") or "agent"
    return unify(name, agent.host.create(wanted[0].lower() + wanted[1:], program), bindings)


def _give_notice(agent: Any, names: list[str], delay: float) -> None:
    for name in names:
        notice = Structure("jag_shutting_down", (delay,))
        agent.host.send(name, Speech(agent.name, "signal", notice))


@action(".kill_agent", in_context=False)
def kill_agent(agent: Any, bindings: Bindings, who: Term, delay: float = 0.0) -> bool:
    """After a delay in seconds, in which the agent can handle `+jag_shutting_down(T)`."""
    name = name_in(who)
    if delay > 0 and name in agent.host.names():
        _give_notice(agent, [name], delay)
        agent.clock.after(whole(delay) * 1000, lambda: agent.host.kill(name))
        return True
    return agent.host.kill(name)


@action(".stopMAS", in_context=False)
def stop_mas(agent: Any, bindings: Bindings, delay: Term = 0.0, status: Term = 0.0) -> bool:
    """After a delay in milliseconds, and with this exit status."""
    code = whole(status) if type(status) is float else 0
    if type(delay) is float and delay > 0:
        _give_notice(agent, agent.host.names(), delay)
        agent.clock.after(whole(delay), lambda: agent.host.stop(code))
    else:
        agent.host.stop(code)
    return True


def _introduce(agent: Any, provider: str, service: str, subscriber: str) -> None:
    news = Structure("provider", (Atom(provider), service))
    agent.host.send(subscriber, Speech("df", "tell", news))


@action(".df_register")
def df_register(agent: Any, bindings: Bindings, service: Term, kind: Term = None) -> bool:
    directory, name = agent.host.directory, text_of(service)
    directory.providers.setdefault(name, {})[agent.name] = None
    for subscriber in directory.subscribers.get(name, ()):
        _introduce(agent, agent.name, name, subscriber)
    return True


@action(".df_deregister")
def df_deregister(agent: Any, bindings: Bindings, service: Term, kind: Term = None) -> bool:
    agent.host.directory.providers.get(text_of(service), {}).pop(agent.name, None)
    return True


@action(".df_search")
def df_search(
    agent: Any, bindings: Bindings, service: Term, first: Term, second: Term = None
) -> bool:
    providers = agent.host.directory.providers.get(text_of(service), ())
    return unify(first if second is None else second, ListTerm(map(Atom, providers)), bindings)


@action(".df_subscribe")
def df_subscribe(agent: Any, bindings: Bindings, service: Term, kind: Term = None) -> bool:
    """The agent is told `provider(Name, "service")` of each, now and later."""
    directory, name = agent.host.directory, text_of(service)
    directory.subscribers.setdefault(name, {})[agent.name] = None
    for provider in directory.providers.get(name, ()):
        _introduce(agent, provider, name, agent.name)
    return True
