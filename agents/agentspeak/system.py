"""Runs AgentSpeak programs with no world, in simulated time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

from ...reasoning.randomness import derive_seed
from .language.internal_actions import Failure, Runaway
from .language.program import Program
from .language.project import MAX_AGENTS, free_name, read_files
from .language.syntax import Atom, bare
from .language.terms import Structure, show
from .runtime.agent import Agent
from .runtime.host import Clock, Directory, Host, Speech, print_line, print_warning
from .runtime.intentions import Intention

MAX_CYCLES = 5_000_000
MAX_BACKLOG = 1_000_000
CYCLE_MILLISECONDS = 0.01
"""Thinking takes time too, so a busy agent does not hold up another's `.wait` for ever."""

Printer = Callable[[str, str], None]


def read_agents(*files: str | PathLike[str]) -> dict[str, Program]:
    """Read the agents of `.asl` and `.mas2j` files.

    Args:
        *files: An `.asl` file is one agent, named after it. A `.mas2j` file names its own.

    Returns:
        Each agent's program, by name.
    """
    agents = read_files(files)
    agents.refuse_environment()
    return agents.programs


class System(Host):
    """A multi-agent system. In each round, every agent with work to do runs one cycle.

    Args:
        programs: Each agent's program, by name, as `read_agents` returns them.
        seed: Seeds `.random`, `.shuffle` and `math.random`.
        say: Called with an agent's name and a line that it prints.
        warn: Called with an agent's name and a warning, such as that a goal failed for good.
        overhear: Called with the receiver's name and each message.

    Attributes:
        agents: The living agents, by name.
        cycles: How many reasoning cycles have run, over all agents.
        status: The exit status given to `.stopMAS`, or None if that has not run.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("hello.asl").write_text('!greet. +!greet <- .print("Hello, world").')
        >>> System(read_agents("hello.asl")).run()
        [hello] Hello, world
    """

    def __init__(
        self,
        programs: Mapping[str, Program],
        seed: int = 0,
        say: Printer = print_line,
        warn: Printer = print_warning,
        overhear: Callable[[str, Speech], None] | None = None,
    ) -> None:
        self.clock, self.directory, self.warned = Clock(), Directory(), set()
        self.say, self.warn = say, warn  # pyright: ignore[reportAttributeAccessIssue]
        self.agents: dict[str, Agent] = {}
        self.cycles = 0
        self.status: int | None = None
        self._seed, self._overhear = seed, overhear
        self._awake: list[Agent] = []
        for name, program in programs.items():
            self.create(name, program)

    def run(self, max_cycles: int = MAX_CYCLES) -> None:
        """Run until nothing is left to do, or until `.stopMAS`.

        Args:
            max_cycles: The most reasoning cycles, over all agents.

        Raises:
            InputError: If the program meets that limit or another, with the line that it was at.
        """
        clock, agents = self.clock, self.agents
        while self.status is None and (self._awake or clock.timers):
            turns, self._awake = self._awake, []
            for agent in turns:
                if agents.get(agent.name) is not agent or self.status is not None:
                    continue
                if self.cycles >= max_cycles:
                    cause = f"{agent.name} is still running after {max_cycles:,} reasoning cycles"
                    raise Runaway(f"{cause}: --steps raises this limit", *agent.place())
                self.cycles += 1
                if agent.cycle():
                    self._awake.append(agent)
                else:
                    agent.asleep = True
                if not self.cycles % 4096:
                    self._check_backlog(agent)
            clock.now += CYCLE_MILLISECONDS
            if clock.timers and (not self._awake or clock.timers[0][0] <= clock.now):
                clock.advance_to(max(clock.now, clock.timers[0][0]))

    def beliefs(self, name: str) -> list[str]:
        """An agent's beliefs and rules, as they are written."""
        return [show(clause) for clause in self.agents[name].beliefs]

    def waiting(self, name: str) -> list[str]:
        """The goal and source line of each intention that an agent has not finished."""
        stacks = (one.stack for one in self.agents[name].intentions.values() if one.stack)
        return [
            f"{stack[-1].operator}{bare(stack[-1].literal)} at {stack[-1].place}"
            for stack in stacks
        ]

    def _check_backlog(self, running: Agent) -> None:
        waiting = (
            len(one.mailbox) + len(one.events) + len(one.intentions) for one in self.agents.values()
        )
        if sum(waiting) > MAX_BACKLOG:
            cause = f"more than {MAX_BACKLOG:,} messages, events and intentions are waiting"
            raise Runaway(cause, *running.place())

    def names(self) -> list[str]:
        return list(self.agents)

    def wake(self, agent: Any) -> None:
        self._awake.append(agent)

    def send(self, receiver: str, speech: Speech) -> bool:
        if (agent := self.agents.get(receiver)) is None:
            return False
        agent.mailbox.append(speech)
        agent.wake()
        if self._overhear:
            self._overhear(receiver, speech)
        return True

    def act(self, agent: Any, intention: Intention, action: Structure) -> None:
        raise Failure("action_failed", "no environment configured!", Atom("noenv"))

    def create(self, name: str, program: Program) -> str:
        if len(self.agents) >= MAX_AGENTS:
            raise Runaway(f"there may be at most {MAX_AGENTS:,} agents")
        name = free_name(name, self.agents)
        agent = self.agents[name] = Agent(name, self, derive_seed(self._seed, "agent", name))
        agent.start(program)
        return name

    def kill(self, name: str) -> bool:
        self.directory.forget(name)
        return self.agents.pop(name, None) is not None

    def stop(self, status: int) -> None:
        self.status = status
