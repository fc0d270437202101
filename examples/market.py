"""Wine merchants learn, cask by cask, which buyer wants what.

    hunch run examples/market.py:WiseMarket --steps 50
    hunch compare examples/market.py:WiseMarket --metric sold --steps 50 --strategies hybrid

docs/learning.md builds this step by step. The casks are the 178 wines that scikit-learn ships.
"""

from functools import partial

import mesa
from sklearn.datasets import load_wine

from mesa_hunch.agents import BDIAgent, Plans, SharedExperience
from mesa_hunch.worlds import Do, Environment, Predicate

WINE = load_wine(as_frame=True)
TRAITS = (WINE.data > WINE.data.median()).to_dict("index")  # For each cask, what it is high in.
GRAPES = WINE.target.tolist()  # For each cask: 0, 1 or 2.


class Merchant(mesa.Agent):
    def sell(self, buyer):
        self.model.sold += buyer == GRAPES[self.cask]

    def step(self):
        self.sell(1)  # The commonest grape.


class Market(mesa.Model):
    """Each merchant gets a cask a day, and offers it to one of three buyers."""

    def __init__(self, merchants=3, rng=None):
        super().__init__(rng=rng)
        self.sold, self.cellar = 0, self.rng.permutation(len(GRAPES)).tolist()
        self.datacollector = mesa.DataCollector({"sold": "sold"})
        self.hire(merchants)

    def hire(self, n):
        Merchant.create_agents(self, n)

    def step(self):
        for merchant in self.agents:
            merchant.cask = self.cellar.pop()
        self.agents.shuffle_do("step")
        self.datacollector.collect(self)
        self.running = len(self.cellar) >= len(self.agents)


high, grape, plans = Predicate("high"), Predicate("grape"), Plans()


class Trade: ...  # The goal of selling each cask.


@plans.achieve(Trade)
def trade(mind, goal):
    while True:
        cask = mind.values["cask"]
        buyer = yield mind.which(partial(grape, cask), range(3))
        yield Do("sell", 1 if buyer is None else buyer)
        mind.remember(cask)


class Taster(BDIAgent, Merchant):
    def sense(self):
        yield {"cask": self.cask}
        for trait, is_high in TRAITS[self.cask].items():
            yield high(self.cask, trait) if is_high else ~high(self.cask, trait)

    def sell(self, buyer):
        super().sell(buyer)
        return grape(self.cask, GRAPES[self.cask])  # The buyer tastes it, and says what it is.


class WiseMarket(Market):
    def hire(self, n):
        truth = {grape: lambda cask, kind: GRAPES[cask] == kind}
        world = Environment(self, truth=truth, one_valued=[grape], rates={grape: 1 / 3})
        Taster.create_agents(self, n, world, plans, {Trade()}, experience=SharedExperience())
