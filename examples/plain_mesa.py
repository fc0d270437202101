"""One of our agents inside a plain Mesa model, beside an ordinary Mesa agent."""

import mesa

from mesa_hunch.agents import BDIAgent
from mesa_hunch.agents.blocks import plans
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld


class Timekeeper(mesa.Agent):
    ticks = 0

    def step(self):
        self.ticks += 1


class Workshop(mesa.Model):
    def __init__(self, seed=0):
        super().__init__(rng=seed)
        self.world = BlockWorld(BlockSettings(blocks=5, sight=0.4, clues=4), seed=seed)
        self.builder = BDIAgent(self, self.world, plans, [self.world.goal], strategy="hybrid")
        self.timekeeper = Timekeeper(self)
        self.datacollector = mesa.DataCollector(
            {"beliefs": lambda model: len(model.builder.beliefs)}
        )

    def step(self):
        self.agents.shuffle_do("step")
        self.datacollector.collect(self)
        self.running = not self.builder.done


if __name__ == "__main__":
    model = Workshop()
    model.run_model()
    print(model.datacollector.get_model_vars_dataframe().T)
    print(f"solved: {model.world.is_true(model.world.goal)}, in {model.timekeeper.ticks} steps")
