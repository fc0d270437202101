"""Formulas, and the ways to answer a question about them: by proof or by guess."""

from .errors import InputError
from .evaluation import holds
from .formula import FALSE, TRUE, Atom, Formula, all_of, any_of
from .guesses import Evidence, Guess, Guesser
from .laws import Law, Laws
from .parser import parse
from .verdicts import Outcome, Reasoner, Verdict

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
    "Reasoner",
    "Verdict",
    "all_of",
    "any_of",
    "holds",
    "parse",
]
