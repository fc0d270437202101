"""How alike two sentences are, by the logic prover of Blanco and Moldovan (2013).

Importing this is light. spaCy and WordNet, the `text` extra, load on first use.
"""

from .comparison import sentence_similarity
from .resources import text_available

__all__ = ["sentence_similarity", "text_available"]
