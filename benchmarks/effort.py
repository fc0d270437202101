"""How good the guesser is at each effort, and how fast, against baselines in the same run."""

from functools import partial
from time import process_time

import numpy as np
from common.release import RELEASE, in_release
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from mesa_hunch.reasoning import make_guesser
from mesa_hunch.reasoning.guessers.paper_guesser import paper_classifier
from mesa_hunch.worlds.blocks import TABLE, block_laws, on
from mesa_hunch.worlds.blocks.clues import vague_clue
from mesa_hunch.worlds.blocks.prior import random_supports
from mesa_hunch.worlds.blocks.vocabulary import block_names, state_of

EFFORTS = (0, 2_500, 10_000, None)
SIZES = ((20, 30, 100), (12, 18, 30), (20, 60, 30), (40, 80, 10))
"""Blocks, clues and worlds."""


def worlds(blocks, clues, count):
    """The laws, some true clues, and what each block rests on."""
    names = block_names(blocks)
    for seed in range(count):
        rng = np.random.default_rng([blocks, clues, seed])
        supports = random_supports(names, rng)
        yield block_laws(names), [vague_clue(supports, rng) for _ in range(clues)], supports


def marks(guess, supports):
    """For what a block rests on: whether the likeliest support is right, and the squared error."""
    for block, support in supports.items():
        places = [one for one in (*supports, TABLE) if one != block]
        chances = np.array([guess(on(block, one)).chance for one in places])
        true, likeliest = np.equal(places, support), chances == chances.max()
        yield true[likeliest].mean(), np.square(chances - true).sum()


def scored(size, kind="world", options=None, plain=False):
    """Accuracy, Brier score, and the median milliseconds from new beliefs to a first answer."""
    found, seconds = [], []
    for laws, told, supports in worlds(*size):
        guesser = make_guesser(kind, laws, **options or {})
        guesser.fit([])
        guesser.guess(laws.atoms[0])  # So that the states are already drawn.
        started = process_time()
        guesser.fit(told)
        guesser.guess(laws.atoms[0])
        seconds.append(process_time() - started)
        found += marks((guesser.unclassified() if plain else guesser).guess, supports)
    return [*np.mean(found, axis=0), 1e3 * np.median(seconds)]


def by_effort(size):
    print("\n{} blocks, {} clues, {} worlds".format(*size))
    print(f"{'':24}accuracy  Brier       ms | a plain vote of the same states")
    row = "{:24}{:8.3f}{:7.3f}{:9.2f}".format
    laws, release = scored(size, "prior"), in_release(scored, size)
    print(row("The laws alone", *laws), row(f"The release {RELEASE}", *release), sep="\n")
    found = {}
    for effort in EFFORTS:
        score = partial(scored, size, options={"effort": effort})
        found[effort], plain = score(), score(plain=True)
        print(row(f"Effort {effort}", *found[effort]), f"|{plain[0]:8.3f}{plain[1]:7.3f}")
    accuracy, _, milliseconds = found[0]
    print(
        f"At effort 0 a fit is {release[2] / milliseconds:.0f} times faster than the release's, "
        f"and {(accuracy - laws[0]) / (release[0] - laws[0]):.0%} of the way to its accuracy."
    )


def classifiers():
    print("\nBalanced accuracy on atoms, at 20 blocks and 30 clues, with no limit on effort")
    kinds = {name: name for name in ("world", "paper", "prior", "coin")}
    kinds |= {"SVC": paper_classifier(), "logistic": LogisticRegression()}
    for name, kind in (kinds | {"forest": RandomForestClassifier(20, random_state=0)}).items():
        right = []
        for laws, told, supports in worlds(20, 30, 20):
            guesser, state = make_guesser(kind, laws), state_of(supports)
            guesser.fit(told)
            true = [atom for atom in laws.atoms if atom in state]
            false = [atom for atom in laws.atoms if atom not in state][::10]
            right.append(np.mean([guesser.guess(atom).answer for atom in true]))
            right.append(np.mean([not guesser.guess(atom).answer for atom in false]))
        print(f"{name:10}{np.mean(right):.3f}")


if __name__ == "__main__":
    for one in SIZES:
        by_effort(one)
    classifiers()
