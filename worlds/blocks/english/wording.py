"""Words a literal, or a disjunction of literals, in plain English."""

from collections.abc import Sequence

from numpy.random import Generator

from ....reasoning.errors import InputError
from ....reasoning.logic.formula import Atom, Formula, Or, as_literal
from ..clues import pick
from ..vocabulary import TABLE
from .lexicon import PLAIN_WORDS

# A block that is named by one of these is always called "block ...".
_WORDS = PLAIN_WORDS - {"a", "i", "table"}

# For each kind of literal, the forms that say it. {0} is the upper block, or the only one.
_FORMS = {
    ("on", True): (
        *("{0} is on {1}", "{0} is on top of {1}", "{0} rests on {1}", "{0} is sitting on {1}"),
        *("{1} is under {0}", "{1} supports {0}", "{1} has {0} on it"),
    ),
    ("on", False): (
        *("{0} is not on {1}", "{0} isn't on top of {1}", "{0} does not rest on {1}"),
        *("{1} is not under {0}", "{1} does not support {0}"),
    ),
    ("table", True): ("{0} is on the table", "{0} rests on the table", "{0} stands on the table"),
    ("table", False): ("{0} is not on the table", "{0} does not stand on the table"),
    ("covered", True): (
        *("{0} is covered", "something is on {0}", "there is something on {0}", "{0} is not clear"),
    ),
    ("covered", False): (
        *("{0} is clear", "nothing is on {0}", "there is nothing on {0}", "{0} has nothing on it"),
    ),
}


def worded(formula: Formula, rng: Generator) -> str:
    """One of the plain sentences that say the formula."""
    literals = [_literal(part) for part in (formula.parts if type(formula) is Or else [formula])]
    like_words = any(name.lower() in _WORDS for atom, _ in literals for name in atom.args)
    prefix = "block " if like_words else pick(("", "", "block "), rng)
    text = _shared_subject(literals, prefix) if rng.random() < 0.75 else None
    if text is None:
        text = ", or ".join(_clause(atom, truth, prefix, rng) for atom, truth in literals)
        text = f"either {text}" if len(literals) == 2 and rng.random() < 0.5 else text
    starts_with_name = any(text.split()[0] in atom.args for atom, _ in literals)
    return f"{text if starts_with_name else text[0].upper() + text[1:]}."


def _literal(formula: Formula) -> tuple[Atom, bool]:
    literal = as_literal(formula)
    if literal is None or (literal[0].name, len(literal[0].args)) not in (
        ("on", 2),
        ("covered", 1),
    ):
        raise InputError(f"cannot word {formula}: it is not a literal about blocks")
    return literal


def _clause(atom: Atom, truth: bool, prefix: str, rng: Generator) -> str:
    forms = _FORMS["table" if TABLE in atom.args else atom.name, truth]
    return pick(forms, rng).format(*(_named(name, prefix) for name in atom.args))


def _shared_subject(literals: Sequence[tuple[Atom, bool]], prefix: str) -> str | None:
    """Such as "A is on B or C", where all the literals speak of one block."""
    if len(literals) < 2 or not all(atom.name == "on" and truth for atom, truth in literals):
        return None
    uppers, lowers = zip(*(atom.args for atom, _ in literals), strict=True)
    for subjects, relation, others in ((uppers, "on", lowers), (lowers, "under", uppers)):
        if len(set(subjects)) == 1 and TABLE not in subjects:
            *some, last = (_named(name, prefix) for name in others)
            return f"{_named(subjects[0], prefix)} is {relation} {', '.join(some)} or {last}"
    return None


def _named(name: str, prefix: str) -> str:
    return "the table" if name == TABLE else prefix + name
