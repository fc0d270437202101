"""A tiny world of switches, for testing agents apart from blocks."""

from dataclasses import dataclass

import mesa

from mesa_hunch.agents import BDIAgent
from mesa_hunch.reasoning import Atom, Laws, Outcome, Verdict
from mesa_hunch.worlds import Action, Percept, Result, Rules, World

p, q, r, s = ATOMS = tuple(map(Atom, "pqrs"))


@dataclass(frozen=True)
class Do(Action):
    """Changes nothing. It fails if its name starts with "bad"."""

    name: str


@dataclass(frozen=True)
class SwitchOn(Action):
    atom: Atom


@dataclass(frozen=True)
class Peek(Action):
    atom: Atom
    kind = "look"


@dataclass(frozen=True)
class Job:
    """A goal with no condition."""

    round: int = 0


class SwitchRules(Rules):
    def where_to_look(self, question, beliefs, tried):
        return next((Peek(atom) for atom in question.atoms if Peek(atom) not in tried), None)


class Switches(World):
    def setup(self):
        self.rules = SwitchRules(Laws((), ATOMS), self.costs, ATOMS)
        self.state = frozenset()
        self.visible = {}
        self.done = []

    def fact(self, atom):
        return atom if atom in self.state else ~atom

    def sense(self, agent):
        return [Percept(self.fact(atom)) for atom in self.visible.get(agent, ())]

    def perform(self, agent, action):
        self.done.append(action.name if isinstance(action, Do) else str(action))
        if isinstance(action, Do):
            return Result(not action.name.startswith("bad"))
        before = (Percept(self.fact(action.atom), "look"),)
        if isinstance(action, Peek) or action.atom in self.state:
            return Result(percepts=before)
        self.state |= {action.atom}
        return Result(percepts=before, changes={action.atom: True})


class Slow:
    """A reasoner of a user's own, which reports 25 units for each question."""

    def __init__(self, laws):
        pass

    def load(self, beliefs):
        return 0

    def ask(self, question, budget=None, deadline=None):
        return Verdict(Outcome.PROVED, 25)


class Room(mesa.Model):
    def __init__(self, true=(), costs=None):
        super().__init__(rng=0)
        self.world = Switches(costs=costs)
        self.world.state = frozenset(true)
        self.notes = []
        self.asked = []

    def add(self, plans, goals=(), name="a", sees=(), **settings):
        self.world.visible[name] = sees
        return BDIAgent(self, self.world, plans, goals, name=name, **settings)

    def go(self, steps):
        """Run some steps, and return every action so far."""
        for _ in range(steps):
            for agent in self.agents:
                agent.step()
                self.notes += agent.journal.notes
                self.asked += [one.answer for one in agent.journal.asked.values()]
        return self.world.done

    def noted(self, event):
        return [note for note in self.notes if note.event == event]
