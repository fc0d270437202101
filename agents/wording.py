"""Reads a belief that a plan gives as text, which may be an agent's own note."""

from __future__ import annotations

from difflib import get_close_matches

from ..reasoning.errors import InputError
from ..reasoning.evaluation import substitute
from ..reasoning.formula import Atom, Formula
from ..reasoning.laws import Laws
from ..reasoning.parser import parse
from ..worlds.rules import Rules


def read_belief(text: Formula | str, rules: Rules) -> Formula:
    """The world's reading of the text. An atom that is nothing like the world's stands as it is."""
    if not isinstance(text, str):
        return text
    try:
        return rules.formula(text)
    except InputError as refusal:
        try:
            formula = parse(text)
        except InputError:
            raise refusal from None
    return substitute(formula, {atom: _read_atom(atom, rules) for atom in formula.atoms})


def _read_atom(atom: Atom, rules: Rules) -> Formula:
    try:
        return rules.formula(str(atom))
    except InputError:
        if get_close_matches(atom.name.lower(), rules.laws.shared(_predicates), cutoff=0.85):
            raise
        return atom


def _predicates(laws: Laws) -> list[str]:
    return sorted({atom.name.lower() for atom in laws.atoms})
