"""The general planner on published problems: against SDR, with habits, and against our block plans.

Run `python benchmarks/contingent.py [DATA]`. DATA holds `contingent/`, with a folder for each
problem, and `pddl/ipc2000-typed/`. It is `../shared/data` by default.
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

from mesa_hunch.reasoning import Guess, Guesser, InputError, holds
from mesa_hunch.scenarios import HunchModel, load_scenario

SEEDS = range(50)
# Mean actions of SDR (Brafman and Shani) from a few starts each, so uncertain by a tenth or more.
SDR = {
    "doors5": 22.4,
    "doors9": 82.5,
    "colorballs4-1": 32.0,
    "unix2": 33.4,
    "wumpus05": 23.8,
    "wumpus10": 57.1,
    "medpks010": 8.2,
    "clog7": 20.0,
    "localize5": 12.8,
    "blocks7": 9.0,
}
WITH_HABITS = ["doors9", "colorballs4-2", "unix3", "medpks030"]
BLOCKS = {10: (19, 20, 21), 15: (31, 32), 20: (41, 42), 25: (51, 52)}


class Matching(Guesser):
    """The simple rival: a count of the remembered starts that fit all that has been seen."""

    def __init__(self, laws, seed):
        super().__init__(laws, seed)
        self._starts = self._fitting = []

    def remember(self, experience):
        rows = map(experience.state, range(len(experience)))
        self._starts = [frozenset(filter(row.get, row)) for row in rows]

    def fit(self, beliefs, weights=None):
        misses = [sum(not holds(one, start) for one in beliefs) for start in self._starts]
        # Where none fits, the nearest do.
        self._fitting = [
            start for start, miss in zip(self._starts, misses, strict=True) if miss == min(misses)
        ]
        self.work += len(beliefs) * len(self._starts) * 0.05

    def guess(self, question):
        true = sum(holds(question, start) for start in self._fitting)
        usual = sum(holds(question, start) for start in self._starts)
        chance = (true + (usual + 0.5) / (len(self._starts) + 1)) / (len(self._fitting) + 1)
        self.work += len(self._starts) * 0.1
        return Guess(chance > 0.5, max(chance, 1 - chance))


AGENTS = {
    "reason": {"strategy": "reason"},
    "even": {"strategy": "hybrid", "guesser": "even"},
    "matching": {"strategy": "hybrid", "guesser": Matching},
    "hybrid": {"strategy": "hybrid"},
    "adaptive": {"strategy": "adaptive"},
}


def scenario(domain, problem, **settings):
    world = {"kind": "pddl", "domain": domain, "problem": problem}
    return load_scenario({"world": world}, probes=0, **settings)


def run(spec, seed):
    """The seconds are those of the whole episode, with the world and the scoring."""
    model = HunchModel(spec, seed=seed, collect=False)
    started = process_time()
    model.run_model()
    seconds, summary = process_time() - started, model.summary()
    kinds = ("moves", "failed_moves", "looks")
    return {
        "solved": summary["solved"],
        "failed": summary["failed_moves"],
        "actions": sum(summary[kind] for kind in kinds),
        "acting": sum(summary["cost_by_kind"][kind] for kind in kinds),
        "cost": summary["cost"],
        "seconds": seconds,
    }


def runs(folder, **settings):
    spec = scenario(folder / "domain.pddl", folder / "problem.pddl", **settings)
    run(spec, 10_000)  # To leave set-up out of the times.
    return pd.DataFrame([run(spec, seed) for seed in SEEDS])


def against_sdr(data):
    rows = {}
    for folder in sorted((data / "contingent").iterdir()):
        try:
            table = runs(folder, strategy="reason")
        except InputError as error:
            print(f"{folder.name} is refused: {error.cause}")
            continue
        rows[folder.name] = {
            "solved": table.solved.sum(),
            "failed actions": table.failed.sum(),
            "actions": table.actions.mean(),
            "÷ SDR": table.actions.mean() / SDR.get(folder.name, np.nan),
            "mean s": table.seconds.mean(),
            "most s": table.seconds.max(),
        }
    print(pd.DataFrame(rows).T.round(2).to_string(na_rep="-"))


def with_experience(data, habits):
    print(f"\nHabits: {habits}. 30 remembered starts. Cost of actions (and with thinking).")
    for name in WITH_HABITS:
        folder, given = data / "contingent" / name, {"habits": habits, "experience": 30}
        tables = {agent: runs(folder, **given, **own) for agent, own in AGENTS.items()}
        assert all(table.solved.all() for table in tables.values())
        cells = (f"{a} {t.acting.mean():.1f} ({t.cost.mean():.1f})" for a, t in tables.items())
        rival = min((tables[one].acting for one in ("reason", "even")), key=np.mean)
        saved = (rival - tables["hybrid"].acting) / rival.mean()
        slowest = max(table.seconds.max() for table in tables.values())
        print(f"{name}: {', '.join(cells)}")
        print(f"  hybrid saves {saved.mean():.0%} ± {1.96 * saved.sem():.0%}; most {slowest:.2f} s")


def against_block_plans(data):
    print("\nMoves (two actions of the domain), and seconds, with the whole start in sight.")
    folder, rows = data / "pddl" / "ipc2000-typed", {}
    for size, numbers in BLOCKS.items():
        found = []
        for problem in (folder / f"instance-{number}.pddl" for number in numbers):
            general = run(scenario(folder / "domain.pddl", problem), 0)
            own = run(spec := load_scenario(problem, probes=0), 0)
            assert general["solved"] and own["solved"]
            fewest = HunchModel(spec).world.fewest_moves()
            moves = fewest, own["actions"], general["actions"] / 2
            found.append((*moves, own["seconds"], general["seconds"]))
        rows[size] = np.mean(found, axis=0)
    columns = ["fewest", "own plans", "general", "own s", "general s"]
    print(pd.DataFrame(rows, columns).T.round(2).to_string())


def main():
    data = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data"
    if not data.is_dir():
        return print(f"Skipped: there are no problems in {data}.")
    against_sdr(data)
    with_experience(data, habits=3)
    with_experience(data, habits=0)
    against_block_plans(data)


if __name__ == "__main__":
    main()
