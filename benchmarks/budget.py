"""The share of entailed questions that each round budget decides, in `fog` and in `depot`.

The questions are those that plans put to the reasoner. python-sat says which are entailed.
"""

from collections import Counter
from itertools import product

from mesa_hunch.reasoning.reasoners import SatReasoner
from mesa_hunch.scenarios import Observer, load_scenario, run_scenario

BUDGETS, SEEDS = (10, 20, 50, 100, 200, 500), {"fog": 200, "depot": 50}


class Entailed(Observer):
    def __init__(self):
        self.decided_by_agent = Counter()

    def decided(self, model):
        (report,) = model.reports
        reasoned = [scored.answer for scored in report.questions if scored.answer.verdict]
        if any(answer.outcome == "timeout" for answer in reasoned):
            oracle = SatReasoner(model.world.rules.laws)
            oracle.load(report.state.beliefs.formulas())
        for answer in reasoned:
            if answer.source == "proof":
                self.decided_by_agent[True] += 1
            elif answer.outcome == "timeout" and oracle.ask(answer.formula).answer is not None:
                self.decided_by_agent[False] += 1


def main():
    for (name, seeds), budget in product(SEEDS.items(), BUDGETS):
        entailed = Entailed()
        for seed in range(seeds):
            run_scenario(name, seed=seed, budget=budget, probes=0, observers=[entailed])
        counts = entailed.decided_by_agent
        mark = " (in use)" if budget == load_scenario(name).agent.budget else ""
        print(f"{name}, {budget}: {counts[True] / counts.total():.2%} of {counts.total()}{mark}")


if __name__ == "__main__":
    main()
