"""The guessers in random worlds, most of them larger than the paper's."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...reasoning.guessers.estimators import SimilarityClassifier
from ...reasoning.guessers.factory import GUESSERS
from ...reasoning.logic.evaluation import holds
from ...reasoning.logic.formula import Formula, labelled
from ...reasoning.logic.laws import Laws
from ...reasoning.logic.random_formulas import random_formulas
from ...reasoning.provers.sat import SatReasoner
from ...reasoning.randomness import derive_seed, stream
from ...reasoning.scores import calibration_error, reliability_bins
from ...worlds.blocks.clues import vague_clue
from ...worlds.blocks.laws import block_laws
from ...worlds.blocks.prior import random_supports
from ...worlds.blocks.vocabulary import block_names, covered, on, state_of
from .data import ceiling_scores, exact_chances, truth_table
from .published import Rows
from .results import estimate, mean, method_columns

# The number of believed formulas, by the number of blocks.
SMALL_WORLDS = {3: 10, 4: 20, 5: 30}
LARGE_WORLDS = {8: 40, 12: 60, 20: 100}
QUESTIONS = 200
IN_SIGHT = 1 / 3


class Trial(NamedTuple):
    """A world's labelled formulas. The first `known` are believed, and the rest are asked."""

    laws: Laws
    formulas: list[Formula]
    truths: NDArray[np.bool_]
    known: int

    @property
    def questions(self) -> list[Formula]:
        return self.formulas[self.known :]

    @property
    def beliefs(self) -> list[Formula]:
        return list(map(labelled, self.formulas[: self.known], self.truths.tolist()))

    def guessed(self, method: str, seed: int) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """Whether each guess was right, and its confidence."""
        guesser = SimilarityClassifier(method, self.laws, random_state=seed)
        guesser.fit(self.formulas[: self.known], self.truths[: self.known])
        answers, confidences = np.array(guesser.guesses(self.questions)).T
        return answers == self.truths[self.known :], confidences


def draw_trial(blocks: int, kind: str, size: int, rng: np.random.Generator) -> Trial:
    """`formulas` believes `size` random formulas and is asked others, as in the paper.

    `sight` is like an agent's lot: it sees a third of the blocks, has `size` vague clues, and is
    asked about single atoms.
    """
    names = block_names(blocks)
    laws, supports = block_laws(names), random_supports(names, rng)
    if kind == "formulas":
        known = random_formulas(laws.atoms, size, rng)
        asked = random_formulas(laws.atoms, QUESTIONS, rng)
    else:
        seen = [names[index] for index in rng.permutation(blocks)[: round(blocks * IN_SIGHT)]]
        known = [fact for block in seen for fact in (on(block, supports[block]), covered(block))]
        known += [vague_clue(supports, rng) for _ in range(size)]
        asked = [laws.atoms[index] for index in rng.permutation(len(laws.atoms))[:QUESTIONS]]
    state, formulas = state_of(supports), [*known, *asked]
    return Trial(laws, formulas, np.array([holds(each, state) for each in formulas]), len(known))


def small_worlds(blocks: int, worlds: int, seed: int) -> Rows:
    """Accuracy beside the ceiling, where the states can be counted."""
    found: defaultdict[str, list[float]] = defaultdict(list)
    for number in range(worlds):
        rng = stream(seed, "world", blocks, number)
        trial = draw_trial(blocks, "formulas", SMALL_WORLDS[blocks], rng)
        table = truth_table(trial.formulas, trial.laws)
        chances = exact_chances(table, trial.truths, np.arange(trial.known))
        found["ceiling"].append(ceiling_scores(chances, trial.truths)[trial.known :].mean())
        for method in GUESSERS:
            found[method].append(trial.guessed(method, derive_seed(seed, number))[0].mean())
    for method, scores in found.items():
        gaps = estimate("over_ceiling", np.subtract(scores, found["ceiling"]).tolist())
        case = {"blocks": blocks, **method_columns(method)}
        yield "small_worlds", case | {"accuracy": mean(scores)} | gaps


def large_worlds(blocks: int, kind: str, worlds: int, seed: int) -> Rows:
    """Accuracy and calibration on the questions that a complete solver leaves undetermined."""
    solver = SatReasoner(block_laws(block_names(blocks)))
    size = LARGE_WORLDS[blocks] if kind == "formulas" else blocks
    rights: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    confidences: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    for number in range(worlds):
        trial = draw_trial(blocks, kind, size, stream(seed, "world", blocks, kind, number))
        solver.load(trial.beliefs)
        undetermined = np.array([solver.ask(each).answer is None for each in trial.questions])
        for method in GUESSERS if undetermined.any() else ():
            right, confidence = trial.guessed(method, derive_seed(seed, number))
            rights[method].append(right[undetermined])
            confidences[method].append(confidence[undetermined])
    scores = {method: [right.mean() for right in each] for method, each in rights.items()}
    for method in scores:
        case = {"blocks": blocks, "beliefs": kind, **method_columns(method)}
        pooled = np.concatenate(confidences[method]), np.concatenate(rights[method])
        gains = estimate("over_prior", np.subtract(scores[method], scores["prior"]).tolist())
        row = {"accuracy": mean(scores[method]), **gains}
        yield "large_worlds", case | row | {"calibration_error": calibration_error(*pooled)}
        yield from (("reliability", case | each._asdict()) for each in reliability_bins(*pooled))
