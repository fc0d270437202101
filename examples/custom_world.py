"""A custom world: a row of lamps in the dark, to be switched on. See lamps.toml."""

from dataclasses import dataclass

from mesa_hunch.agents import Achieve, Plans
from mesa_hunch.reasoning import Atom, Law, Laws, all_of
from mesa_hunch.worlds import Action, Percept, Result, Rules, Settings, World


def lit(lamp):
    return Atom("lit", lamp)


@dataclass(frozen=True)
class Light(Action):
    lamp: int


@dataclass(frozen=True)
class Peek(Action):
    lamp: int
    kind = "look"


class LampSettings(Settings):
    lamps: int = 8
    """How many lamps are in the row."""


class LampRules(Rules):
    def where_to_look(self, question, beliefs, tried):
        peeks = (Peek(int(atom.args[0])) for atom in question.atoms)
        return next((peek for peek in peeks if peek not in tried), None)


class Lamps(World):
    """The lamps are wired in a chain: one can be lit only if the one before it is."""

    settings_type = LampSettings

    def setup(self):
        lamps = range(1, self.settings.lamps + 1)
        wiring = [Law(f"lamp {n} needs lamp {n - 1}", lit(n) >> lit(n - 1)) for n in lamps[1:]]
        self.rules = LampRules(Laws(wiring, map(lit, lamps)), self.costs, lamps)
        self.state = frozenset(map(lit, lamps[: self.stream("start").integers(len(lamps))]))
        self.goal = all_of(map(lit, lamps))

    def sense(self, agent):
        return []

    def perform(self, agent, action):
        lamp, before = lit(action.lamp), lit(action.lamp - 1)
        if isinstance(action, Peek):
            return Result(percepts=(Percept(lamp if lamp in self.state else ~lamp, "look"),))
        if lamp in self.state:
            return Result(False, (Percept(lamp, "action"),), note="it was lit already")
        if action.lamp > 1 and before not in self.state:
            return Result(False, (Percept(~before, "action"),), note="it has no power")
        self.state |= {lamp}
        return Result(percepts=(Percept(~lamp, "action"),), changes={lamp: True})


plans = Plans()


@plans.achieve(Achieve)
def light_in_order(mind, goal):
    for lamp in mind.rules.objects:
        if not (yield mind.ask(lit(lamp))):
            yield Light(lamp)
