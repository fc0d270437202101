"""Words: a sentence parsed by spaCy, and what WordNet knows of each word."""
