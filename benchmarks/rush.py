"""What `rush` costs with and without guessing, at other paces, and at 30 blocks."""

from common.costs import against, mean, runs
from common.rivals import NamedMostOften, OneModel

from mesa_hunch.scenarios import Observer, load_scenario

PACE = load_scenario("rush").agent.pace
NEVER_GUESSING = {
    # On the seeds for tuning, no other budget did clearly better than the default of 50.
    "reason": {"strategy": "reason"},
    "reason, sat": {"strategy": "reason", "reasoner": "sat"},
    "reason, sat, no budget": {"strategy": "reason", "reasoner": "sat", "budget": None},
}
NO_GUESSER = {"even": {"guesser": "even"}, "the laws alone": {"guesser": "prior"}}
CHEAP_RIVALS = {
    "the fact named most often": {"guesser": NamedMostOften},
    "one model, in a step": {"guesser": OneModel, "effort": PACE},
    "one model, in 10 steps": {"guesser": OneModel, "effort": 10 * PACE},
}
OURS = {"hybrid": {}, "adaptive": {"strategy": "adaptive"}, "hybrid, effort 0": {"effort": 0}}


class Spending(Observer):
    def __init__(self):
        self.upkeep = 0

    def scored(self, report):
        self.upkeep += report.journal.spent.upkeep_work


def study(title, seeds, ways, **settings):
    print(f"\n{title}, {seeds} seeds: cost, steps spent thinking, and hybrid against it")
    hybrid = runs("rush", seeds, **settings)
    for name, way in ways.items():
        table = runs("rush", seeds, **way, **settings) if way else hybrid
        gain = against(hybrid.cost, table.cost) if way else ""
        print(f"{name:28}{mean(table):>20}{table.waiting.mean():7.1f}  {gain}", flush=True)


def upkeep(seeds):
    spending = Spending()
    table = runs("rush", seeds, observers=[spending])
    share = spending.upkeep / PACE / table.cost.sum()
    print(f"Upkeep, at a step for each share of work, is {share:.1%} of hybrid's cost.")


if __name__ == "__main__":
    everything = OURS | NEVER_GUESSING | NO_GUESSER | CHEAP_RIVALS
    study("rush", 100, everything)
    upkeep(30)
    unbounded = {"reason, no budget": {"strategy": "reason", "budget": None}}
    study("Resolution with no budget", 6, unbounded, steps=100)
    swept = (
        "hybrid",
        "reason",
        "reason, sat",
        "reason, sat, no budget",
        "the fact named most often",
    )
    for pace in (PACE // 10, PACE * 10, PACE * 100):
        ways = {name: everything[name] for name in swept}
        study(f"A pace of {pace}", 20, ways, pace=pace, steps=1_000)
    # With no budget at all, MiniSat takes minutes over a run of this size.
    del everything["reason, sat, no budget"]
    everything["reason, sat, 10 steps"] = NEVER_GUESSING["reason, sat"] | {"budget": 10 * PACE}
    study("30 blocks, 450 clues", 20, everything, blocks=30, clues=450, steps=400)
