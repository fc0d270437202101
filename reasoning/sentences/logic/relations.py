"""Reads semantic relations, such as AGENT and THEME, off a dependency parse."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..words.parsing import Sentence

_BY_ROLE = {
    "nsubj": "AGENT",
    "csubj": "AGENT",
    "nsubjpass": "THEME",
    "csubjpass": "THEME",
    "dobj": "THEME",
    "ccomp": "THEME",
    "xcomp": "THEME",
    "dative": "RECIPIENT",
    "amod": "VALUE",
    "acomp": "VALUE",
    "oprd": "VALUE",
    "attr": "ISA",
    "appos": "ISA",
    "nummod": "QUANTITY",
    "poss": "POSSESSION",
    "compound": "ASSOCIATION",
    "nmod": "ASSOCIATION",
}
_PREPOSITIONS = {
    "LOCATION": "in on at inside outside under underneath beneath below above over atop upon near "
    "beside behind between among around across along through against within up down",
    "DESTINATION": "to into onto toward towards",
    "SOURCE": "from off out",
    "TIME": "during before after since until till",
    "INSTRUMENT": "with by via",
    "PURPOSE": "for",
    "PART_WHOLE": "of",
    "TOPIC": "about regarding concerning",
}
_BY_PREPOSITION = {word: name for name, words in _PREPOSITIONS.items() for word in words.split()}
_SUBJECTS = ("nsubj", "nsubjpass")
_TIMES = ("DATE", "TIME")


class Relation(NamedTuple):
    """`AGENT(head, dependent)` reads "head has agent dependent". Both are places of words."""

    name: str
    head: int
    dependent: int


def semantic_relations(words: Sentence) -> list[Relation]:
    """The relations of a sentence. A passive gives the same ones as its active form."""
    tree = _Tree(words)
    found = (
        Relation(name, head, member)
        for place in range(len(words))
        for name, governor, dependent in tree.links(place)
        for head in tree.meant_by(governor)
        for member in tree.with_conjuncts(tree.antecedent(dependent))
        if head != member
    )
    return list(dict.fromkeys(found))


class _Tree:
    def __init__(self, words: Sentence) -> None:
        self.words = words
        self._below: list[list[int]] = [[] for _ in words]
        for place, word in enumerate(words):
            if word.head != place:
                self._below[word.head].append(place)

    def children(self, place: int, *roles: str) -> list[int]:
        return [child for child in self._below[place] if self.words[child].role in roles]

    def links(self, place: int) -> Iterator[Relation]:
        """The relations that one word's attachment stands for."""
        word = self.words[place]
        head = self.words[word.head]
        if word.role in ("pobj", "pcomp"):
            yield Relation(self._prepositional(place), head.head, place)
        elif word.role in _BY_ROLE and not (word.role in _SUBJECTS and head.lemma == "be"):
            yield Relation(_BY_ROLE[word.role], word.head, place)
        elif word.role == "advmod" and word.lemma.endswith("ly"):
            yield Relation("MANNER", word.head, place)
        elif word.role == "npadvmod" and word.entity in _TIMES:
            yield Relation("TIME", word.head, place)
        if word.pos == "VERB" and not self.children(place, *_SUBJECTS):
            name = "THEME" if self._is_passive(place) else "AGENT"
            yield from (Relation(name, place, subject) for subject in self._subjects(place))

    def meant_by(self, place: int) -> list[int]:
        """The words that a relation attaches to: for a form of "be", its subjects."""
        if self.words[place].lemma != "be":
            return [place]
        subjects = map(self.antecedent, self._subjects(place))
        return [member for subject in subjects for member in self.with_conjuncts(subject)]

    def antecedent(self, place: int) -> int:
        """The noun that a relative pronoun stands for; any other word stands for itself."""
        clause = self.words[self.words[place].head]
        is_relative = self.words[place].tag in ("WP", "WDT") and clause.role == "relcl"
        return clause.head if is_relative else place

    def with_conjuncts(self, place: int) -> list[int]:
        members = [place]
        for member in members:
            members += self.children(member, "conj")
        return members

    def _prepositional(self, place: int) -> str:
        preposition = self.words[self.words[place].head]
        if preposition.role == "agent":
            return "AGENT"
        if preposition.role == "dative":
            return "RECIPIENT"
        if self.words[place].entity in _TIMES:
            return "TIME"
        return _BY_PREPOSITION.get(preposition.lemma, "ASSOCIATION")

    def _subjects(self, verb: int) -> list[int]:
        """A verb's own subjects, or those that it borrows, as in "sits and eats"."""
        while not (own := self.children(verb, *_SUBJECTS)):
            word = self.words[verb]
            if word.role == "acl":
                return [word.head]
            if word.role not in ("conj", "xcomp", "advcl") or word.head == verb:
                return self.children(verb, "attr") if self.children(verb, "expl") else []
            verb = word.head
        return own

    def _is_passive(self, verb: int) -> bool:
        word = self.words[verb]
        if self.children(verb, "auxpass", "agent"):
            return True
        shares_passive = word.role == "conj" and bool(self.children(word.head, "auxpass"))
        return word.tag == "VBN" and (word.role == "acl" or shares_passive)
