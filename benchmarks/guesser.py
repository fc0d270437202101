"""The speed of similarity and of guessing, as ratios to baselines timed in the same run."""

import tracemalloc
from itertools import product
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from mesa_hunch.reasoning import similarity_matrix
from mesa_hunch.reasoning.guessers.factory import make_guesser
from mesa_hunch.reasoning.guessers.paper_guesser import paper_classifier
from mesa_hunch.reasoning.kernel.exact import narrow_spectrum
from mesa_hunch.reasoning.logic.formula import And, Atom, Not, atoms_of
from mesa_hunch.reasoning.logic.random_formulas import random_formulas
from mesa_hunch.reasoning.reasoners import ResolutionReasoner
from mesa_hunch.scenarios.formula_study.fresh_worlds import draw_trial
from mesa_hunch.worlds.blocks.laws import block_laws
from mesa_hunch.worlds.blocks.vocabulary import block_names, covered, on

WORLDS = 20


def seconds(work, *arguments):
    started = process_time()
    work(*arguments)
    return process_time() - started


def trials(blocks, kind, size, count=WORLDS):
    rng = np.random.default_rng([blocks, size])
    return [draw_trial(blocks, kind, size, rng) for _ in range(count)]


def fitted(trial, beliefs):
    guesser = make_guesser("world", trial.laws)
    guesser.fit(beliefs)
    guesser.distribution()
    return guesser


def value(formula, state):
    if type(formula) is Atom:
        return state[formula]
    if type(formula) is Not:
        return not value(formula.parts[0], state)
    return (all if type(formula) is And else any)(value(part, state) for part in formula.parts)


def enumerated_similarity(first, second):
    """Equation 3 as the paper computes it."""
    atoms = atoms_of([first, second])
    states = (dict(zip(atoms, row, strict=True)) for row in product((0, 1), repeat=len(atoms)))
    return sum(value(first, state) == value(second, state) for state in states) / 2 ** len(atoms)


def matrix_seconds(formulas):
    narrow_spectrum.cache_clear()
    return seconds(similarity_matrix, formulas)


def exact_matrices():
    rng = np.random.default_rng(0)
    formulas = random_formulas(block_laws("ABC").atoms, 500, rng)
    ours = np.median([matrix_seconds(formulas) for _ in range(5)])
    pairs = rng.integers(500, size=(5000, 2))
    each = np.mean([seconds(enumerated_similarity, formulas[a], formulas[b]) for a, b in pairs])
    theirs = each * 500 * 499 / 2
    print(
        f"Exact Ω12 matrix: {ours * 1e3:.0f} ms, {theirs / ours:,.0f} times faster than pairwise "
        f"enumeration ({theirs:.0f} s, scaled up from 5,000 random pairs)"
    )
    formulas = random_formulas(block_laws("ABCDE").atoms, 5000, rng)
    few = np.mean([matrix_seconds(formulas[start : start + 500]) for start in range(0, 5000, 500)])
    many = matrix_seconds(formulas)
    tracemalloc.start()
    matrix_seconds(formulas)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"5,000 formulas of Ω30: {many:.2f} s, {many / few / 100:.2f} of the time per pair of 500, "
        f"with {peak / 1e6:.0f} MB allocated at the peak"
    )


def ask_all(ask, questions):
    for question in questions:
        ask(question)


def single_guesses():
    ours = {100: [], 1000: []}
    theirs = []
    for trial in trials(20, "formulas", 1000, 5):
        beliefs, questions = trial.beliefs, trial.questions
        for count, times in ours.items():
            guesser = fitted(trial, beliefs[:count])
            times.append(seconds(ask_all, guesser.guess, questions) / len(questions))
        features = similarity_matrix(trial.formulas[:100], samples=1000)
        model = paper_classifier().fit(features, trial.truths[:100])
        theirs.append(seconds(ask_all, model.predict, features[:, None]) / len(features))
    few, many, predict = np.mean(ours[100]), np.mean(ours[1000]), np.mean(theirs)
    print(
        f"A fitted guess at 20 blocks and 100 beliefs: {few * 1e6:.1f} µs, {predict / few:.0f} "
        f"times faster than SVC.predict on ready features ({predict * 1e6:.0f} µs)"
    )
    print(f"At 1,000 beliefs it takes {many / few:.2f} of that time")


def what_is_on(trial, blocks):
    """A plan's questions about a block that is out of sight: is it covered, and by which?"""
    seen = set(trial.formulas[: trial.known])
    block = next(block for block in blocks if covered(block) not in seen)
    return [covered(block), *(on(other, block) for other in blocks if other != block)]


def whole_steps(blocks):
    names = block_names(blocks)
    reasoner = ResolutionReasoner(block_laws(names))
    for kind, size in (("sight", blocks), ("formulas", 100)):
        guessing, reasoning = [], []
        for trial in trials(blocks, kind, size, 1 + min(WORLDS, 200 // blocks)):
            beliefs = trial.beliefs
            questions = what_is_on(trial, names) if kind == "sight" else trial.questions[:20]
            guesser = make_guesser("world", trial.laws)
            guessing.append(
                seconds(guesser.fit, beliefs) + seconds(ask_all, guesser.guess, questions)
            )
            reasoning.append(
                seconds(reasoner.load, beliefs) + seconds(ask_all, reasoner.ask, questions)
            )
        # The first world pays for the work on the laws that all later ones share.
        ours, theirs = np.mean(guessing[1:]), np.mean(reasoning[1:])
        print(
            f"A step at {blocks} blocks ({kind}, {len(questions)} questions): fit and guesses "
            f"{ours * 1e3:.1f} ms, {ours / theirs:.1f} times that of loading the beliefs and "
            f"reasoning to the end ({theirs * 1e3:.1f} ms)"
        )


def warm_up():
    """Build the tables that a process makes once, and that a long run hardly notices."""
    for blocks, kind, size in product((8, 20, 50), ("sight", "formulas"), (5, 20)):
        for trial in trials(blocks, kind, size, 2):
            ask_all(fitted(trial, trial.beliefs).guess, trial.questions[:20])


def main():
    with threadpool_limits(1):
        exact_matrices()
        warm_up()
        single_guesses()
        for blocks in (8, 20, 50):
            whole_steps(blocks)


if __name__ == "__main__":
    main()
