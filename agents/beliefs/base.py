"""What an agent holds true. The world is open: what is not believed is not thereby false."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from ...reasoning.logic.formula import Atom, Formula, Not, as_literal

NOTE = "self"
"""The source of an agent's own notes, which neither fade nor age."""
BACKGROUND = "background"
STALE = 0.5
"""Below this freshness, what was believed has more likely changed than been left alone."""


class Belief(NamedTuple):
    """A formula held true.

    Attributes:
        formula: What is believed.
        source: The sense or the agent that it came from.
        step: When it was last sensed or heard.
        trust: How far it is trusted, from 0 to 1.
    """

    formula: Formula
    source: str = BACKGROUND
    step: int = 0
    trust: float = 1.0


@lru_cache(maxsize=4096)
def _decay(age: int, half_life: float) -> float:
    # The floor keeps a weight above zero, however old the belief.
    return max(0.5 ** (age / half_life), 1e-9)


class Beliefs:
    """A belief base, in order of arrival. An agent changes its own through its `Reviser`.

    Args:
        formulas: Background beliefs to start with.
        half_life: The steps in which a belief loses half its weight. None keeps weights whole.
        closed: The predicates whose atoms are false unless they are believed.

    Attributes:
        held: Each belief, by its formula. Only read it.
        now: The step from which ages are counted.
        half_lives: Those that are given for some predicates.
        learned_half_lives: Those that the agent has learned for others.

    Example:
        >>> from mesa_hunch.reasoning import parse
        >>> beliefs = Beliefs([parse("~p")])
        >>> beliefs.value(parse("p")), beliefs.value(parse("q"))
        (False, None)
    """

    def __init__(
        self,
        formulas: Iterable[Formula] = (),
        half_life: float | None = None,
        closed: Container[str] = (),
    ) -> None:
        self._closed = closed
        self._held: dict[Formula, Belief] = {}
        self.held: Mapping[Formula, Belief] = self._held
        self._ranks: dict[Formula, int] = {}
        self._sources: dict[Formula, dict[str, Belief]] = {}
        """Only for the formulas that have had more than one source."""
        self._compounds: dict[Atom, dict[Formula, None]] | None = None
        self._earliest = 0
        """No belief but a note is from before this step."""
        # Each held negation, by what it denies, so that `value` need not build one.
        self._negated: dict[Formula, Formula] = {}
        self.half_life = half_life
        self.half_lives: Mapping[str, float] = {}
        self.learned_half_lives: dict[str, float] = {}
        self.now = 0
        self.version = 0
        """Rises whenever a formula is gained or lost."""
        self.edits = 0
        """Rises with `version`, and also when a formula's trust changes."""
        self.doubted = 0
        """How many of the beliefs are not fully trusted."""
        for formula in formulas:
            self.put(Belief(formula))
        self.version = self.edits = 0

    def __contains__(self, formula: object) -> bool:
        return formula in self._held

    def __iter__(self) -> Iterator[Belief]:
        return iter(self._held.values())

    def __len__(self) -> int:
        return len(self._held)

    def formulas(self) -> list[Formula]:
        """The believed formulas, in order of arrival."""
        return list(self._held)

    def get(self, formula: Formula) -> Belief | None:
        """The belief in exactly this formula, or None."""
        return self._held.get(formula)

    def about(self, formula: Formula) -> Belief | None:
        """The belief in this formula or else in its negation, or None."""
        held = self._held
        if formula in held:
            return held[formula]
        denial = formula.parts[0] if type(formula) is Not else self._negated.get(formula)
        return None if denial is None else held.get(denial)

    def sources(self, formula: Formula) -> dict[str, Belief]:
        """Every sense and agent that the formula has come from, each with its latest report."""
        held = self._held.get(formula)
        return dict(self._sources.get(formula) or ({held.source: held} if held else {}))

    def rank(self, formula: Formula) -> int:
        """A number by which the held formulas sort into their order of arrival."""
        return self._ranks.get(formula, 0)

    def compounds_about(self, atom: Atom) -> Collection[Formula]:
        """The held formulas that mention the atom and are not literals, in order of arrival."""
        if self._compounds is None:
            self._compounds = {}
            for formula in self._held:
                self._index(formula)
        return self._compounds.get(atom, ())

    def older_than(self, age: int) -> list[Belief]:
        """The beliefs, other than notes, that were last sensed or heard over `age` steps ago."""
        limit = self.now - age
        if self._earliest >= limit:
            return []
        old = [one for one in self._held.values() if one.step < limit and not self._is_note(one)]
        self._earliest = min((one.step for one in old), default=limit)
        return old

    def value(self, formula: Formula) -> bool | None:
        """True or false if the formula or its negation is stored as it stands; otherwise None.

        An atom of a closed predicate that is not stored counts as denied.
        """
        if formula in self._held:
            return True
        denied = (
            formula.parts[0] in self._held if type(formula) is Not else formula in self._negated
        )
        if denied:
            return False
        return type(formula) is Not if self._closed and self.is_closed(formula) else None

    def holds(self, formula: Formula) -> bool:
        """Whether the formula is stored, or denies a closed atom that is not."""
        return formula in self._held or (self.is_closed(formula) and bool(self.value(formula)))

    def is_closed(self, formula: Formula) -> bool:
        """Whether it is a literal of a predicate that is sensed in full."""
        return as_literal(formula) is not None and formula.atoms[0].name in self._closed

    def freshness(self, belief: Belief, disputed: bool = False) -> float:
        """The share of its weight that a belief has kept: 1 when new, halved every half-life.

        Learned half-lives are those of beliefs that nobody has spoken against. So one that is
        `disputed` gains nothing from a long one, or old sight would shout down news of a change.
        """
        age = self.now - belief.step
        if age <= 0 or belief.source == NOTE:
            return 1.0
        usual, given, learned = self.half_life or inf, self.half_lives, self.learned_half_lives
        if not disputed and (literal := belief.formula.literal):
            name = literal[0].name
            return _decay(age, given.get(name) or learned.get(name, usual))
        shortest, longest = inf, usual if disputed else inf
        for atom in belief.formula.atoms:
            life = given.get(atom.name) or min(learned.get(atom.name, usual), longest)
            shortest = min(shortest, life)
        return _decay(age, shortest)

    @property
    def fade(self) -> bool:
        """Whether any beliefs lose weight with age."""
        return self.half_life is not None or bool(self.half_lives)

    def is_stale(self, formula: Formula) -> bool:
        """Whether the formula or its negation is stored, and older than its half-life."""
        held = self.about(formula)
        return held is not None and self.fade and self.freshness(held) < STALE

    def without_stale(self) -> Container[Formula]:
        """The believed formulas, but for those that are worth sensing again."""
        return _NotStale(self) if self.fade else self

    def weight(self, belief: Belief, disputed: bool = False) -> float:
        """How much the belief counts now: its trust, faded by age."""
        return belief.trust * self.freshness(belief, disputed)

    def heaviest_first(self, among: Iterable[Belief] | None = None) -> list[Belief]:
        """The beliefs, or some, as they would stand in a dispute. Of equals, the latest first."""
        held = self if among is None else among
        return sorted(held, key=lambda one: (self.weight(one, disputed=True), one.step))[::-1]

    def put(self, belief: Belief) -> None:
        """Store a belief, replacing any in the same formula. Consistency is not checked."""
        formula = belief.formula
        held = self._held.get(formula)
        if held is None:
            self.edits += 1
            self.doubted += belief.trust != 1
            self._ranks[formula] = self.version = self.version + 1
            if type(formula) is Not:
                self._negated[formula.parts[0]] = formula
            if formula.literal is None:
                self._index(formula)
        else:
            if held.trust != belief.trust:
                self.edits += 1
                self.doubted += (belief.trust != 1) - (held.trust != 1)
            if held.source != belief.source or self._sources:
                self.add_source(belief)
        self._held[formula] = belief
        if belief.step < self._earliest:
            self._earliest = belief.step

    def add_source(self, belief: Belief) -> None:
        """Record another report of a held formula, and leave its weight as it is."""
        formula, held = belief.formula, self._held[belief.formula]
        if held.source != belief.source or formula in self._sources:
            self._sources.setdefault(formula, {held.source: held})[belief.source] = belief

    def remove(self, formula: Formula) -> None:
        """Remove the belief in this formula, or raise `KeyError` if there is none."""
        self.doubted -= self._held.pop(formula).trust != 1
        del self._ranks[formula]
        self._sources.pop(formula, None)
        if self._compounds and not as_literal(formula):
            for atom in formula.atoms:
                del self._compounds[atom][formula]
                if not self._compounds[atom]:
                    del self._compounds[atom]
        if type(formula) is Not:
            del self._negated[formula.parts[0]]
        self.version += 1
        self.edits += 1

    def _index(self, formula: Formula) -> None:
        if self._compounds is not None and not as_literal(formula):
            for atom in formula.atoms:
                self._compounds.setdefault(atom, {})[formula] = None

    def _is_note(self, belief: Belief) -> bool:
        return belief.source == NOTE or NOTE in self._sources.get(belief.formula, ())


class _NotStale:
    def __init__(self, beliefs: Beliefs) -> None:
        self.beliefs = beliefs

    def __contains__(self, formula: Any) -> bool:
        return formula in self.beliefs and not self.beliefs.is_stale(formula)
