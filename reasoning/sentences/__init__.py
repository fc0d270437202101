"""How alike two sentences are, by the logic prover of Blanco and Moldovan (2013).

Importing this is light. spaCy and WordNet, the `text` extra, load on first use.
"""

from typing import TYPE_CHECKING

import lazy_loader

from .logic.comparison import sentence_similarities, sentence_similarity
from .pair_files import read_pairs, read_scored_sets
from .resources import text_available

if TYPE_CHECKING:
    from .learning.model import SentenceModel
    from .learning.model_trees import M5PRegressor

__all__ = [
    "M5PRegressor",
    "SentenceModel",
    "read_pairs",
    "read_scored_sets",
    "sentence_similarities",
    "sentence_similarity",
    "text_available",
]

# Loaded on first use, since scikit-learn is slow to import.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={"learning.model": ["SentenceModel"], "learning.model_trees": ["M5PRegressor"]},
)
