"""Formulas, and the ways to answer a question about them: by proof or by guess."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .evaluation import holds
from .formula import FALSE, TRUE, Atom, Formula, all_of, any_of
from .guesses import Evidence, Guess, Guesser
from .laws import Law, Laws
from .parser import parse
from .priors import Prior
from .verdicts import Outcome, Reasoner, Verdict

if TYPE_CHECKING:
    from .kernel.estimators import SimilarityClassifier, SimilarityKernel
    from .kernel.measures import similarity, similarity_matrix

# These need NumPy or scikit-learn, which are slow to import.
_LAZY = {
    "SimilarityClassifier": ".kernel.estimators",
    "SimilarityKernel": ".kernel.estimators",
    "similarity": ".kernel.measures",
    "similarity_matrix": ".kernel.measures",
}

__all__ = [
    "FALSE",
    "TRUE",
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
    "SimilarityClassifier",
    "SimilarityKernel",
    "Verdict",
    "all_of",
    "any_of",
    "holds",
    "parse",
    "similarity",
    "similarity_matrix",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
