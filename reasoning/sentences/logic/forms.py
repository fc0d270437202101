"""Logic forms: a sentence as a conjunction of predicates (section 3.1 of the paper)."""

from __future__ import annotations

from collections import defaultdict
from enum import StrEnum
from typing import NamedTuple

from ..words.parsing import Sentence, Word
from .entities import entity_types
from .relations import semantic_relations


class Kind(StrEnum):
    """The six kinds of predicate."""

    NOUN = "N"
    VERB = "V"
    MODIFIER = "M"
    OTHER = "O"
    ENTITY = "NE"
    RELATION = "SR"

    @property
    def is_concept(self) -> bool:
        """A concept brings in a variable, which entities and relations then describe."""
        return self not in (Kind.ENTITY, Kind.RELATION)


class Mode(StrEnum):
    """How much of a sentence its form keeps."""

    BASIC = "Basic"
    SEMRELS = "SemRels"
    FULL = "Full"


class Predicate(NamedTuple):
    """Such as `AGENT_SR(x2,x1)`. Its arguments are the numbers of its variables."""

    name: str
    kind: Kind
    arguments: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.name}_{self.kind}({','.join(f'x{n}' for n in self.arguments)})"


LogicForm = tuple[Predicate, ...]

_KIND_OF_POS = {
    "NOUN": Kind.NOUN,
    "PROPN": Kind.NOUN,
    "VERB": Kind.VERB,
    "ADJ": Kind.MODIFIER,
    "ADV": Kind.MODIFIER,
    "PRON": Kind.OTHER,
    "NUM": Kind.OTHER,
    "X": Kind.OTHER,
}
NEGATIONS = frozenset(
    ["no", "not", "n't", "never", "none", "nothing", "nobody", "neither", "nor", "without"]
)


def show_form(form: LogicForm) -> str:
    return " & ".join(map(str, form))


def logic_forms(words: Sentence) -> dict[Mode, LogicForm]:
    """The sentence's form in each mode."""
    full = _full_form(words)
    content = {
        p.arguments[0] for p in full if p.kind in (Kind.NOUN, Kind.VERB, Kind.MODIFIER, Kind.ENTITY)
    }
    related = {variable for p in full if not p.kind.is_concept for variable in p.arguments}
    basic = tuple(p for p in full if p.kind is not Kind.RELATION and p.arguments[0] in content)
    semrels = tuple(p for p in full if p.arguments[0] in related)
    has_relations = any(p.kind is Kind.RELATION for p in full)
    return {Mode.BASIC: basic, Mode.SEMRELS: semrels if has_relations else basic, Mode.FULL: full}


def _full_form(words: Sentence) -> LogicForm:
    """Concepts in the order of their words. An entity or relation follows its last argument."""
    concepts = {place: kind for place, word in enumerate(words) if (kind := _concept_kind(word))}
    variable = {place: number for number, place in enumerate(concepts, 1)}
    after: defaultdict[int, list[Predicate]] = defaultdict(list)
    for place, name in entity_types(words).items():
        if place in concepts:
            after[place].append(Predicate(name, Kind.ENTITY, (variable[place],)))
    for name, head, dependent in semantic_relations(words):
        if head in concepts and dependent in concepts:
            arguments = (variable[head], variable[dependent])
            after[max(head, dependent)].append(Predicate(name, Kind.RELATION, arguments))
    return tuple(
        predicate
        for place, kind in concepts.items()
        for predicate in (Predicate(words[place].lemma, kind, (variable[place],)), *after[place])
    )


def _concept_kind(word: Word) -> Kind | None:
    """None for words of grammar alone: articles, auxiliaries, prepositions and the like."""
    if word.lemma in NEGATIONS:
        return Kind.OTHER
    if word.tag in ("EX", "WP", "WDT"):
        return None
    return _KIND_OF_POS.get(word.pos)
