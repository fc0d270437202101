"""Accuracy against time, on the questions that time out in `rush`. It draws the README's figure.

    python benchmarks/timeouts.py [FIGURE]

Each method is taken through the same runs, with the same beliefs, and keeps what it has worked out
from step to step. Its time includes taking in the beliefs. Where a prover has no answer, the laws
alone give one.
"""

import sys
from functools import partial
from time import process_time
from typing import NamedTuple

import matplotlib
import numpy as np
from common.costs import FIRST_SEED
from common.rivals import NamedMostOften
from matplotlib.figure import Figure

from mesa_hunch.reasoning import ResolutionReasoner, SatReasoner, make_guesser
from mesa_hunch.scenarios import Observer, run_scenario
from mesa_hunch.ui.report import drawing

SEEDS, ROUNDS = 30, 9
BUDGETS = (50, 1_000, 10_000, 100_000)
EFFORTS = (0, 2_500, 10_000, None)
LABELS = {
    0: ("effort 0", (-6, -3), "right"),
    2_500: ("2,500, the default", (2, 6), "right"),
    None: ("no limit", (0, 6), "center"),
}


class Step(NamedTuple):
    changes: list
    """The agent's actions since the last step that had a timeout."""
    beliefs: list
    questions: dict
    """Those that timed out, with the truth."""


class Timeouts(Observer):
    def __init__(self):
        self.steps, self._followed = [], 0

    def scored(self, report):
        state, asked = report.state, report.questions
        if late := {one.formula: truth for one, truth, *_ in asked if one.outcome == "timeout"}:
            changes = state.history.changes
            self.steps.append(Step(changes[self._followed :], state.beliefs.formulas(), late))
            self.laws, self._followed = state.rules.laws, len(changes)


def prover(kind, budget, laws):
    reasoner, fallback = kind(laws), make_guesser("prior", laws)
    reasoner.load([])

    def answers(step):
        reasoner.load(step.beliefs)
        proved = {one: reasoner.ask(one, budget).answer for one in step.questions}
        return [fallback.guess(one).answer if it is None else it for one, it in proved.items()]

    return answers


def guesser(kind, effort, laws, plain=False):
    made = make_guesser(kind, laws, effort=effort)

    def answers(step):
        for changes in step.changes:
            made.follow(changes)
        made.fit(step.beliefs)
        guess = made.unclassified().guess if plain else made.guess
        return [guess(one).answer for one in step.questions]

    return answers


def measure(method, runs):
    """The milliseconds for a question, and the share of right answers."""
    method(runs[0].laws)(runs[0].steps[0])  # What is done once from the laws is not timed.
    seconds, right = 0.0, []
    for run in runs:
        answers = method(run.laws)
        for step in run.steps:
            started = process_time()
            given = answers(step)
            seconds += process_time() - started
            right += np.equal(given, list(step.questions.values())).tolist()
    return 1e3 * seconds / len(right), np.mean(right)


METHODS = {
    "Kernel, by effort": {one: partial(guesser, "world", one) for one in EFFORTS},
    "MiniSat, by budget": {one: partial(prover, SatReasoner, one) for one in (*BUDGETS, None)},
    "Resolution, by budget": {one: partial(prover, ResolutionReasoner, one) for one in BUDGETS},
    "The fact named most often": {"": partial(guesser, NamedMostOften, None)},
    "The laws alone": {"": partial(guesser, "prior", None)},
    "A plain vote": {one: partial(guesser, "world", one, plain=True) for one in EFFORTS},
}


def draw(found, path):
    with matplotlib.rc_context(drawing.STYLE):
        figure = Figure(figsize=(6.4, 3.2), layout="constrained")
        axes = figure.subplots()
        for name, look in drawing.looks(name for name in found if name != "A plain vote").items():
            points = found[name]
            alone = {"linestyle": "none", "markersize": 6} if len(points) == 1 else {}
            axes.plot(*zip(*points.values(), strict=True), **look | alone)
            for limit, point in points.items() if name.startswith("Kernel") else ():
                if limit in LABELS:
                    text, offset, side = LABELS[limit]
                    axes.annotate(text, point, offset, textcoords="offset points", ha=side, size=7)
        axes.set(xscale="log", xlabel="CPU time for a question (ms)", ylabel="Right answers")
        axes.set(title="The questions that time out in rush", ymargin=0.1)
        drawing.plain_numbers(axes.xaxis)
        drawing.as_percent(axes.yaxis)
        figure.legend(loc="outside right center", frameon=False, handlelength=3)
        figure.savefig(path, dpi=160)


def headline(found, runs):
    """One timing varies by a third, so these two take turns, and their medians are kept."""
    pair = ("Kernel, by effort", 2_500), ("MiniSat, by budget", None)
    rounds = np.array(
        [[measure(METHODS[name][limit], runs)[0] for name, limit in pair] for _ in range(ROUNDS)]
    )
    for (name, limit), time in zip(pair, np.median(rounds, axis=0), strict=True):
        found[name][limit] = time, found[name][limit][1]
        print(f"{name:26}{limit!s:>7}{time:9.2f} ms, the median of {ROUNDS} rounds")
    low, middle, high = np.quantile(rounds[:, 1] / rounds[:, 0], [0, 0.5, 1])
    print(f"The guess is {middle:.1f} times faster than MiniSat ({low:.1f} to {high:.1f}).")


def main():
    runs = [Timeouts() for _ in range(SEEDS)]
    for seed, run in enumerate(runs, FIRST_SEED):
        run_scenario("rush", seed=seed, probes=0, observers=[run])
    steps = [step for run in runs for step in run.steps]
    print(f"{sum(len(one.questions) for one in steps)} timeouts, in {len(steps)} steps")
    found = {name: {} for name in METHODS}
    for name, methods in METHODS.items():
        for limit, method in methods.items():
            found[name][limit] = time, right = measure(method, runs)
            print(f"{name:26}{limit!s:>7}{time:9.2f} ms{right:8.1%} right", flush=True)
    headline(found, runs)
    if sys.argv[1:]:
        draw(found, sys.argv[1])


if __name__ == "__main__":
    main()
