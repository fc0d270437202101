"""The share of fog's entailed questions that each round budget decides. It sets the default.

The questions are those that plans put to the reasoner. python-sat says which are entailed.
"""

from collections import Counter

from mesa_hunch.agents.settings import DEFAULT_BUDGET
from mesa_hunch.reasoning.reasoners import SatReasoner
from mesa_hunch.scenarios import Observer, run_scenario

BUDGETS, SEEDS = (2, 5, 10, 20, 50, 100, 200), 200


class Entailed(Observer):
    def __init__(self):
        self.decided_by_agent = Counter()

    def decided(self, model):
        (report,) = model.reports
        reasoned = [scored.answer for scored in report.questions if scored.answer.verdict]
        if any(answer.outcome == "timeout" for answer in reasoned):
            oracle = SatReasoner(model.world.rules.laws)
            oracle.load(report.agent.beliefs.formulas())
        for answer in reasoned:
            if answer.source == "proof":
                self.decided_by_agent[True] += 1
            elif answer.outcome == "timeout" and oracle.ask(answer.formula).answer is not None:
                self.decided_by_agent[False] += 1


def main():
    for budget in BUDGETS:
        entailed = Entailed()
        for seed in range(SEEDS):
            run_scenario("fog", seed=seed, budget=budget, probes=0, observers=[entailed])
        counts = entailed.decided_by_agent
        mark = " (the default)" if budget == DEFAULT_BUDGET else ""
        print(f"budget {budget}: {counts[True] / counts.total():.2%} of {counts.total()}{mark}")


if __name__ == "__main__":
    main()
