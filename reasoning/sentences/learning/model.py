"""A scorer of sentence pairs, trained on pairs that people have scored."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from ...errors import InputError
from ...files.text_files import read_text
from ...files.writing import unused, write_whole
from ..features.description import Description, Group, describe, feature_matrix
from ..pair_files import TOP_SCORE, Pair, ScoredPair
from ..words.parsing import BATCH_PAIRS, parse_in_batches
from .learners import Fitted, Inputs, KernelRegression, SetGuesser, TreeSum

MIN_TRAINING_PAIRS = 10
MAX_TRAINING_PAIRS = 15_000

Learner = Literal["kernel", "boosting", "m5p"]


@dataclass(frozen=True)
class Recipe:
    """Which features to use, and which learners to average.

    With `by_set`, the learners know each training pair's set, and guess it for a new pair.
    """

    groups: tuple[Group, ...]
    learners: tuple[Learner, ...]
    by_set: bool = False


RECIPES = {
    "extended": Recipe((Group.SCORES, Group.WORDNET, Group.PLAIN), ("kernel",), True),
    "paper": Recipe((Group.SCORES, Group.PROOFS, Group.WORDNET), ("m5p",)),
}


class Example(NamedTuple):
    """A pair, its description, its score, and the name of its set."""

    pair: Pair
    description: Description
    score: float
    source: str


def check_training(sets: Mapping[str, Sequence[ScoredPair]]) -> None:
    scores = [pair[2] for pairs in sets.values() for pair in pairs]
    if not MIN_TRAINING_PAIRS <= len(scores) <= MAX_TRAINING_PAIRS:
        raise InputError(
            f"training takes {MIN_TRAINING_PAIRS} to {MAX_TRAINING_PAIRS:,} pairs, "
            f"and there are {len(scores):,}"
        )
    if not all(0 <= score <= TOP_SCORE for score in scores):
        raise InputError(f"training scores must be from 0 to {TOP_SCORE}")


def describe_pairs(
    pairs: Sequence[Pair | ScoredPair], advance: Callable[[], object] = lambda: None
) -> Iterator[Description]:
    for first, second in parse_in_batches(pairs):
        yield describe(first, second)
        advance()


def describe_sets(
    sets: Mapping[str, Sequence[ScoredPair]], advance: Callable[[], object] = lambda: None
) -> list[Example]:
    return [
        Example((pair[0], pair[1]), description, pair[2], name)
        for name, pairs in sets.items()
        for pair, description in zip(pairs, describe_pairs(pairs, advance), strict=True)
    ]


class SentenceModel(Fitted):
    """Scores pairs of sentences from 0 to 5. Make one with `train` or `load`.

    Attributes:
        format: The version of the saved form.
        groups: The families of feature that it uses.
        set_guesser: Estimates which training set a new pair resembles.
        members: The fitted regressors, whose predictions are averaged.
    """

    format: Literal[1]
    groups: tuple[Group, ...]
    set_guesser: SetGuesser
    members: Annotated[list[KernelRegression | TreeSum], Field(min_length=1)]

    @classmethod
    def train(
        cls,
        sets: Mapping[str, Sequence[ScoredPair]],
        recipe: str = "extended",
        seed: int = 0,
        advance: Callable[[], object] = lambda: None,
    ) -> Self:
        """Fit a model to pairs that people have scored.

        Args:
            sets: Named lists of (sentence, sentence, score), as `read_scored_sets` gives. Scores
                run from 0 to 5, and there are 10 to 15,000 pairs in all.
            recipe: "paper" for the paper's features and learner, or "extended" for ours.
            seed: The seed of the learners that draw random samples.
            advance: Called once for each pair, to show progress.

        Returns:
            The fitted model.
        """
        if recipe not in RECIPES:
            raise InputError(f"unknown recipe {recipe!r}: choose {' or '.join(RECIPES)}")
        check_training(sets)
        return cls._fit(describe_sets(sets, advance), RECIPES[recipe], seed)

    def score(
        self, pairs: Sequence[Pair], advance: Callable[[], object] = lambda: None
    ) -> list[float]:
        """Score pairs of sentences.

        Args:
            pairs: The pairs. The order within a pair does not matter.
            advance: Called once for each pair, to show progress.

        Returns:
            A score from 0 to 5 for each pair.
        """
        described, scores = describe_pairs(pairs, advance), []
        while batch := list(islice(described, BATCH_PAIRS)):
            scores += self._predict(batch)
        return scores

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, to a file that does not exist yet."""
        write_whole(unused(path), self.model_dump_json())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read what `save` wrote."""
        text = read_text(path)
        trial = list(describe_pairs([("A man walks.", "A woman runs.")]))
        try:
            model = cls.model_validate_json(text)
            with np.errstate(all="raise", under="ignore"):
                (_,) = model._predict(trial)
        except (ValueError, IndexError, TypeError, FloatingPointError):
            raise InputError("this is not a sentence model of format 1", path) from None
        return model

    @classmethod
    def _fit(cls, examples: Sequence[Example], recipe: Recipe, seed: int) -> Self:
        pairs = [example.description for example in examples]
        scores = np.array([example.score for example in examples], dtype=float)
        names = [example.source if recipe.by_set else "" for example in examples]
        distinct, sets = np.unique(names, return_inverse=True)
        inputs = _inputs(pairs, recipe.groups, np.eye(len(distinct))[sets])
        learners = {
            "kernel": lambda: KernelRegression.fit(inputs, scores),
            "boosting": lambda: TreeSum.boosted(inputs, scores, seed),
            "m5p": lambda: TreeSum.bagged(inputs, scores, seed),
        }
        return cls(
            format=1,
            groups=recipe.groups,
            set_guesser=SetGuesser.fit([pair.lemmas for pair in pairs], sets),
            members=[learners[name]() for name in recipe.learners],
        )

    def _predict(self, pairs: Sequence[Description]) -> list[float]:
        sets = self.set_guesser.predict([pair.lemmas for pair in pairs])
        inputs = _inputs(pairs, self.groups, sets)
        scores = np.mean([member.predict(inputs) for member in self.members], axis=0)
        return scores.clip(0, TOP_SCORE).tolist()


def _inputs(pairs: Sequence[Description], groups: Sequence[Group], sets: np.ndarray) -> Inputs:
    words = [pair.words if Group.PLAIN in groups else {} for pair in pairs]
    return Inputs(feature_matrix(pairs, groups), sets, words)
