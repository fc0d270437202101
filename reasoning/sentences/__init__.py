"""How alike two sentences are, by the logic prover of Blanco and Moldovan (2013).

Importing this is light. spaCy and WordNet, the `text` extra, load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .comparison import sentence_similarities, sentence_similarity
from .pair_files import read_pairs, read_scored_sets
from .resources import text_available

if TYPE_CHECKING:
    from .model import SentenceModel
    from .model_trees import M5PRegressor

__all__ = [
    "M5PRegressor",
    "SentenceModel",
    "read_pairs",
    "read_scored_sets",
    "sentence_similarities",
    "sentence_similarity",
    "text_available",
]

_NEED_SCIKIT_LEARN = {"M5PRegressor": ".model_trees", "SentenceModel": ".model"}


def __getattr__(name: str) -> Any:
    if name not in _NEED_SCIKIT_LEARN:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_NEED_SCIKIT_LEARN[name], __name__), name)
