"""Accounts against exact Shapley values, and what it costs to log a run."""

from math import comb
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from effort import worlds

from mesa_hunch.reasoning import make_guesser
from mesa_hunch.reasoning.kernel.lawful import lawful_states
from mesa_hunch.reasoning.kernel.states import unpack
from mesa_hunch.scenarios import run_scenario

CLUES = 8
WORTH_NAMING = 0.05


def shapley_values(kept, true):
    """From the definition: `kept` has a row for each belief, and a column for each lawful state."""
    subsets = np.arange(1 << len(kept))
    keeps = (1 << np.arange(len(kept))) @ kept
    fits = (keeps & subsets[:, None]) == subsets[:, None]
    chances, sizes = fits @ true.astype(float) / fits.sum(axis=1), np.bitwise_count(subsets)
    for belief in range(len(kept)):
        before = subsets[subsets >> belief & 1 == 0]
        orders = [len(kept) * comb(len(kept) - 1, size) for size in sizes[before].tolist()]
        yield ((chances[before | 1 << belief] - chances[before]) / orders).sum()


def against_shapley(effort):
    signs, named_first, rests = [], [], []
    for laws, told, _ in worlds(6, CLUES, 40):
        beliefs, states = list(dict.fromkeys(told)), lawful_states(laws, {}, 1, 0)
        assert states.exhaustive
        kept = unpack([states.where(one) for one in beliefs], states.count)
        guesser = make_guesser("world", laws, effort=effort)
        guesser.fit(beliefs)
        for question in laws.atoms[::4]:
            values = shapley_values(kept, unpack([states[question]], states.count)[0])
            exact, account = dict(zip(beliefs, values, strict=True)), guesser.account(question)
            named = {one.belief: one.weight for one in account.beliefs}
            signs += [weight * exact[belief] > 0 for belief, weight in named.items()]
            weightiest = max(map(abs, exact.values()))
            if weightiest > WORTH_NAMING:
                named_first.append(any(abs(exact[one]) > weightiest - 1e-9 for one in named))
            rests.append(abs(account.rest) < 0.15)
    print(
        f"Effort {effort}: {np.mean(signs):.1%} of {len(signs)} named beliefs have the right sign; "
        f"the weightiest is named in {np.mean(named_first):.1%} of {len(named_first)} accounts; "
        f"the rest is under 0.15 in {np.mean(rests):.1%} of {len(rests)}"
    )


def logging(scenario, seeds):
    run_scenario(scenario, seed=99)
    seconds = {False: 0.0, True: 0.0}
    for seed in range(seeds):
        for is_logged in (seed % 2 == 0, seed % 2 == 1):
            with TemporaryDirectory() as folder:
                started = process_time()
                run_scenario(scenario, seed=seed, out=folder if is_logged else None)
                seconds[is_logged] += process_time() - started
    print(f"A logged run of {scenario} takes {seconds[True] / seconds[False]:.2f} times as long")


if __name__ == "__main__":
    print(f"6 blocks, {CLUES} clues, 40 worlds")
    for one in (0, 2_500, None):
        against_shapley(one)
    logging("team", 30)
    logging("apprentice", 4)
