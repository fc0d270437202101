"""How alike two sentences are, by the logic prover of Blanco and Moldovan (2013).

Importing this is light. spaCy and WordNet, the `text` extra, load on first use.
"""

import lazy_loader

# The names in __init__.pyi load on first use, since scikit-learn is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
