"""How good the population's guesses are and how fast they come, each against a baseline."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from mesa_hunch.reasoning import make_guesser
from mesa_hunch.reasoning.guessers.paper_guesser import paper_classifier
from mesa_hunch.reasoning.guessers.population import STATES_WITH_MOVES
from mesa_hunch.worlds.blocks import TABLE, block_laws, on
from mesa_hunch.worlds.blocks.clues import vague_clue
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import block_names, state_of

RELEASE = "7e459a7"
FOG = """
import time
from mesa_hunch.scenarios import run_scenario
run_scenario("fog", blocks=20, seed=99)
started = time.process_time()
for seed in range(20):
    run_scenario("fog", blocks=20, seed=seed)
print((time.process_time() - started) / 20)
"""


def worlds(blocks, clues, count):
    """The laws, some true clues, and what each block rests on."""
    names = block_names(blocks)
    for seed in range(count):
        rng = np.random.default_rng([blocks, clues, seed])
        supports = random_supports(names, rng)
        yield block_laws(names), [vague_clue(supports, rng) for _ in range(clues)], supports


def fitted(kind, laws, beliefs, samples=None):
    guesser = make_guesser(kind, laws, samples=samples)
    guesser.fit(beliefs)
    return guesser


def brier(guess, supports):
    """The squared error, summed over what a block may rest on, and averaged over the blocks."""
    pairs = [(block, at) for block in supports for at in (*supports, TABLE) if at != block]
    errors = (guess(on(block, at)).chance - (supports[block] == at) for block, at in pairs)
    return sum(error**2 for error in errors) / len(supports)


def against_a_long_run():
    for blocks, clues, count in ((12, 18, 30), (20, 30, 20), (20, 60, 10), (40, 80, 4)):
        scores = []
        for laws, told, supports in worlds(blocks, clues, count):
            ours = fitted("world", laws, told)
            long = fitted("world", laws, told, 100 * STATES_WITH_MOVES)
            guessers = (ours, long, ours.unclassified(), fitted("prior", laws, told))
            scores.append([brier(guesser.guess, supports) for guesser in guessers])
        ours, long, plain, prior = np.mean(scores, axis=0)
        print(
            f"Brier at {blocks} blocks, {clues} clues, {count} worlds: {ours:.3f}; a hundred times "
            f"the states {long:.3f}; a plain vote {plain:.3f}; the laws alone {prior:.3f}"
        )


def classifiers():
    kinds = {name: name for name in ("world", "paper", "prior", "coin")}
    kinds |= {"SVC": paper_classifier(), "logistic": LogisticRegression()}
    for name, kind in (kinds | {"forest": RandomForestClassifier(20)}).items():
        right = []
        for laws, told, supports in worlds(20, 30, 20):
            guesser, state = fitted(kind, laws, told), state_of(supports)
            true = [atom for atom in laws.atoms if atom in state]
            false = [atom for atom in laws.atoms if atom not in state][::10]
            right.append(np.mean([guesser.guess(atom).answer for atom in true]))
            right.append(np.mean([not guesser.guess(atom).answer for atom in false]))
        print(f"Balanced accuracy at 20 blocks, 30 clues: {name} {np.mean(right):.3f}")


def next_guess_seconds(guesser, laws, beliefs):
    started = process_time()
    guesser.fit(beliefs)
    guesser.guess(laws.atoms[0])
    return process_time() - started


def one_new_belief():
    for clues in (30, 60):
        warm, cold = [], []
        for laws, told, _ in worlds(20, clues + 10, 10):
            guesser = make_guesser("world", laws)
            next_guess_seconds(guesser, laws, told[:clues])
            for count in range(clues + 1, clues + 11):
                warm.append(next_guess_seconds(guesser, laws, told[:count]))
                cold.append(next_guess_seconds(make_guesser("world", laws), laws, told[:count]))
        print(
            f"One new clue after {clues}, at 20 blocks: {np.mean(warm) * 1e3:.1f} ms, "
            f"{np.mean(cold) / np.mean(warm):.1f} times faster than from cold; "
            f"{np.median(cold) / np.median(warm):.1f} times at the medians"
        )


def against_the_release():
    root = Path(__file__).parents[1]
    archive = subprocess.run(["git", "archive", RELEASE], cwd=root, capture_output=True)
    if archive.returncode:
        print("The first release is not in this clone's history, so it is not timed.")
        return
    with TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(Path(folder, "mesa_hunch"), filter="data")
        Path(folder, "mesa_hunch", "__init__.py").touch()
        runs = [
            float(subprocess.check_output([sys.executable, "-c", FOG], env=os.environ | extra))
            for _ in range(3)
            for extra in ({}, {"PYTHONPATH": folder})
        ]
    ours, theirs = min(runs[::2]), min(runs[1::2])
    print(
        f"fog at 20 blocks: {ours * 1e3:.0f} ms a run, {ours / theirs:.2f} of the first release's"
    )


if __name__ == "__main__":
    against_a_long_run()
    classifiers()
    one_new_belief()
    against_the_release()
