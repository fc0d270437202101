"""Formulas, and the ways to answer a question about them: by proof or by guess."""

from typing import TYPE_CHECKING

import lazy_loader

from .errors import InputError
from .guessers.guesses import Account, Evidence, Guess
from .logic.counts import at_least, at_most, exactly
from .logic.evaluation import holds
from .logic.formula import FALSE, TRUE, Atom, Formula, all_of, any_of
from .logic.laws import Law, Laws
from .logic.parser import parse
from .logic.priors import Prior
from .provers.verdicts import Outcome, Reasoner, Verdict

if TYPE_CHECKING:
    from .guessers.estimators import SimilarityClassifier, SimilarityKernel
    from .guessers.factory import make_guesser
    from .guessers.guesser import Guesser
    from .guessers.sampling import sample_states
    from .kernel.measures import (
        distance,
        samples_needed,
        similarity,
        similarity_matrix,
        wald_interval,
    )
    from .reasoners import ResolutionReasoner, SatReasoner, check_proof

__all__ = [
    "FALSE",
    "TRUE",
    "Account",
    "Atom",
    "Evidence",
    "Formula",
    "Guess",
    "Guesser",
    "InputError",
    "Law",
    "Laws",
    "Outcome",
    "Prior",
    "Reasoner",
    "ResolutionReasoner",
    "SatReasoner",
    "SimilarityClassifier",
    "SimilarityKernel",
    "Verdict",
    "all_of",
    "any_of",
    "at_least",
    "at_most",
    "check_proof",
    "distance",
    "exactly",
    "holds",
    "make_guesser",
    "parse",
    "sample_states",
    "samples_needed",
    "similarity",
    "similarity_matrix",
    "wald_interval",
]

# Loaded on first use, since NumPy and scikit-learn are slow to import.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "guessers.factory": ["make_guesser"],
        "guessers.sampling": ["sample_states"],
        "guessers.guesser": ["Guesser"],
        "guessers.estimators": ["SimilarityClassifier", "SimilarityKernel"],
        "kernel.measures": [
            "distance",
            "samples_needed",
            "similarity",
            "similarity_matrix",
            "wald_interval",
        ],
        "reasoners": ["ResolutionReasoner", "SatReasoner", "check_proof"],
    },
)
