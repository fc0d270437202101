"""A resolution proof: in full for the checker, and in a readable form for people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from enum import StrEnum
from functools import cached_property
from html import escape
from typing import Any, NamedTuple, Protocol

from ..logic.clauses import Clause
from ..logic.formula import FALSE, Atom, Formula, any_of, labelled
from ..logic.laws import Law
from ..logic.totalizer import Subtotal

STEPS_SHOWN = 30
BELIEFS_CITED = 12
LARGEST_SHOWN = 80


class Rule(StrEnum):
    """Why a step's clause may be written down."""

    BELIEF = "belief"
    LAW = "law"
    NEGATED_CLAIM = "negated claim"
    DEFINITION = "definition"
    RESOLUTION = "resolution"


class Step(NamedTuple):
    """A clause taken from a source, or resolved from earlier steps, left to right."""

    clause: Clause
    rule: Rule
    premises: tuple[int, ...] = ()
    source: Formula | Law | None = None


class Refutation(NamedTuple):
    """Steps that end in the empty clause, and the formula that each variable stands for."""

    steps: tuple[Step, ...]
    meanings: Mapping[int, Formula]


class Trace(Protocol):
    """What a search recorded, from which a proof of anything that it derived can be built."""

    @property
    def helpers(self) -> Set[Atom]:
        """The laws' own atoms, which are never shown."""
        ...

    def refute(self, goal: Any) -> Refutation: ...

    def beliefs_used(self, goal: Any) -> tuple[Formula, ...]: ...


class Proof:
    """Why a claim follows from the laws and beliefs. It is worked out when first read.

    `str(proof)` is the readable form.

    Attributes:
        claim: The question if that was proved, its negation if it was refuted, and `FALSE` if the
            beliefs are inconsistent.
    """

    def __init__(self, claim: Formula, trace: Trace, goal: Any) -> None:
        self.claim = claim
        self._trace = trace
        self._goal = goal
        self._cached_json: dict[int, dict[str, Any]] = {}

    @cached_property
    def refutation(self) -> Refutation:
        """Every clause and resolution step, as `check_proof` reads them."""
        return self._trace.refute(self._goal)

    @cached_property
    def beliefs(self) -> tuple[Formula, ...]:
        """The beliefs used. This costs much less than the rest of the proof."""
        return self._trace.beliefs_used(self._goal)

    @cached_property
    def laws(self) -> tuple[Law, ...]:
        """The laws used, in order of first use."""
        return tuple(source for source in self._sources if isinstance(source, Law))

    @cached_property
    def _sources(self) -> tuple[Formula | Law, ...]:
        sources = (step.source for step in self.refutation.steps)
        return tuple(dict.fromkeys(source for source in sources if source is not None))

    def to_json(
        self, limit: int = STEPS_SHOWN, texts: Mapping[Formula, str] | None = None
    ) -> dict[str, Any]:
        """The readable form, as plain data.

        Args:
            limit: How many of the last steps to show. A step that would cite a hidden step cites
                what that one rests on instead.
            texts: How to write a belief or the claim: as the quantified formula that it came from,
                say.

        Returns:
            `claim`, `beliefs`, `laws`, `steps` and the number `left_out`. Each step has its `text`
            and what it follows `from`: earlier steps by number (from 1), beliefs and laws as text.
        """
        if texts:
            return self._readable(limit, texts)
        if limit not in self._cached_json:
            self._cached_json[limit] = self._readable(limit, {})
        return dict(self._cached_json[limit])

    def _readable(self, limit: int, texts: Mapping[Formula, str]) -> dict[str, Any]:
        readable = self._readable_steps()
        shown = readable[-max(limit, 1) :]
        return {
            "claim": texts.get(self.claim) or str(self.claim),
            "beliefs": [texts.get(belief) or str(belief) for belief in self.beliefs],
            "laws": [law.name for law in self.laws],
            "steps": list(self._numbered_steps(shown, texts)),
            "left_out": len(readable) - len(shown),
        }

    def _readable_steps(self) -> list[int]:
        """The derived steps that are short and free of helper atoms, ending with the claim."""
        steps, meanings = self.refutation
        sizes = {
            variable: formula.size if self._may_show(formula) else LARGEST_SHOWN + 1
            for variable, formula in meanings.items()
        }
        last = len(steps) - 1 if self.claim is FALSE else steps[-1].premises[0]
        return [
            number
            for number, step in enumerate(steps[:last])
            if step.premises and sum(sizes[each >> 1] for each in step.clause) <= LARGEST_SHOWN
        ] + [last]

    def _may_show(self, formula: Formula) -> bool:
        if formula.size > LARGEST_SHOWN or type(formula) is Subtotal:
            return False
        return self._trace.helpers.isdisjoint(formula.atoms)

    def _numbered_steps(
        self, shown: list[int], texts: Mapping[Formula, str]
    ) -> Iterator[dict[str, Any]]:
        steps, meanings = self.refutation
        # What a step rests on is a set of bits: one for each shown step, then one for each source.
        bits = {source: bit for bit, source in enumerate(self._sources, len(shown))}
        places = {number: place for place, number in enumerate(shown)}
        grounds: list[int] = []
        for number, step in enumerate(steps[: shown[-1] + 1]):
            ground = 0 if step.source is None else 1 << bits[step.source]
            for premise in step.premises:
                ground |= grounds[premise]
            if number in places:
                parts = (labelled(meanings[each >> 1], not each & 1) for each in step.clause)
                formula = self.claim if number == shown[-1] else any_of(parts)
                earlier = [place + 1 for place in range(len(shown)) if ground >> place & 1]
                cited = earlier + self._cite(ground >> len(shown), texts)
                yield {"text": texts.get(formula) or str(formula), "from": cited}
                ground = 1 << places[number]
            grounds.append(ground)

    def _cite(self, ground: int, texts: Mapping[Formula, str]) -> list[str]:
        marks = reversed(f"{ground:b}")
        sources = [
            source for source, mark in zip(self._sources, marks, strict=False) if mark == "1"
        ]
        beliefs = [source for source in sources if isinstance(source, Formula)]
        laws = [f"law: {source.name}" for source in sources if isinstance(source, Law)]
        too_long = any(each.size > LARGEST_SHOWN and each not in texts for each in beliefs)
        if len(beliefs) > BELIEFS_CITED or too_long:
            return [f"{len(beliefs)} of the beliefs used", *laws]
        return [f"belief: {texts.get(belief, belief)}" for belief in beliefs] + laws

    def __str__(self) -> str:
        return "\n".join(proof_lines(self.to_json()))

    def __repr__(self) -> str:
        return f"<Proof of {self.claim}>"

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(str(self))}</pre>'


def proof_lines(proof: Mapping[str, Any]) -> list[str]:
    """The form that `Proof.to_json` gives, as lines of plain text."""
    claim = proof["claim"]
    lines = ["Proof that the beliefs conflict" if claim == str(FALSE) else f"Proof of {claim}"]
    if proof["beliefs"]:
        lines.append(f"  Beliefs used: {'; '.join(proof['beliefs'])}")
    if proof["laws"]:
        lines.append(f"  Laws used: {'; '.join(proof['laws'])}")
    if left_out := proof.get("left_out"):
        lines.append(f"  ({left_out:,} earlier {'step' if left_out == 1 else 'steps'} left out)")
    for number, step in enumerate(proof["steps"], 1):
        cited = [f"step {each}" if isinstance(each, int) else each for each in step["from"]]
        lines.append(f"  {number}. {step['text']}    [{'; '.join(cited) or 'logic alone'}]")
    return lines
