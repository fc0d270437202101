"""Compares two sentences by proving each from the other, in every mode."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from ...provers.verdicts import Outcome
from ..words.parsing import Sentence, parse_in_batches
from .forms import Mode, logic_forms
from .prover import DEFAULT_BUDGET, PartialProof, prove


@dataclass(frozen=True, slots=True)
class Comparison:
    """For each mode, the proof of the first sentence from the second, and the reverse."""

    proofs: dict[Mode, tuple[PartialProof, PartialProof]]

    def score(self, mode: Mode) -> float:
        """The paper's "LFT score": the mean of the two directions."""
        return fmean(proof.score for proof in self.proofs[mode])

    @property
    def timed_out(self) -> bool:
        return any(p.outcome is Outcome.TIMEOUT for both in self.proofs.values() for p in both)

    @property
    def similarity(self) -> float:
        """The mean score, from 0 to 1, over the modes in which there is anything to prove."""
        modes = [mode for mode, both in self.proofs.items() if any(p.goal for p in both)]
        return fmean(map(self.score, modes)) if modes else 0.0


def compare(first: Sentence, second: Sentence, budget: int | None = DEFAULT_BUDGET) -> Comparison:
    """Find all six proofs, each within `budget` resolution steps."""
    one, other = logic_forms(first), logic_forms(second)
    return Comparison(
        {
            mode: (prove(one[mode], other[mode], budget), prove(other[mode], one[mode], budget))
            for mode in Mode
        }
    )


def sentence_similarity(a: str, b: str) -> float:
    """How much of each sentence can be proved from the other. It needs no training.

    Args:
        a: An English sentence of at most 2,000 characters.
        b: Another. Their order does not matter.

    Returns:
        A score from 0 to 1.

    Raises:
        InputError: If a sentence is empty or too long, or the `text` extra is missing.

    Example:
        >>> sentence_similarity("A man plays a guitar.", "The man is playing the guitar.")
        1.0
    """
    return next(sentence_similarities([(a, b)]))


def sentence_similarities(pairs: Sequence[tuple[str, str]]) -> Iterator[float]:
    """`sentence_similarity` for many pairs, which is much faster than one at a time.

    Args:
        pairs: Pairs of sentences.

    Returns:
        An iterator over their scores, in order.
    """
    return (compare(a, b).similarity for a, b in parse_in_batches(pairs))
