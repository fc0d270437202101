"""What an agent holds true. The world is open: what is not believed is not thereby false."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...reasoning.logic.formula import Formula, Not


class Belief(NamedTuple):
    """A formula held true.

    Attributes:
        formula: What is believed.
        source: The sense or the agent that it came from.
        step: When it was last sensed or heard.
        trust: How far it is trusted, from 0 to 1.
    """

    formula: Formula
    source: str = "background"
    step: int = 0
    trust: float = 1.0


@lru_cache(maxsize=4096)
def _decay(age: int, half_life: float | None) -> float:
    if half_life is None:
        return 1.0
    # The floor keeps a weight above zero, however old the belief.
    return max(0.5 ** (max(age, 0) / half_life), 1e-9)


class Beliefs:
    """A belief base, in order of arrival. An agent changes its own through its `Reviser`.

    Args:
        formulas: Background beliefs to start with.
        half_life: The steps in which a belief loses half its weight. None keeps weights whole.

    Attributes:
        now: The step from which ages are counted.

    Example:
        >>> from mesa_hunch.reasoning import parse
        >>> beliefs = Beliefs([parse("~p")])
        >>> beliefs.value(parse("p")), beliefs.value(parse("q"))
        (False, None)
    """

    def __init__(self, formulas: Iterable[Formula] = (), half_life: float | None = None) -> None:
        self._held = {formula: Belief(formula) for formula in formulas}
        # The formulas whose negation is held, so that `value` need not build a negation.
        self._negated = {formula.parts[0] for formula in self._held if type(formula) is Not}
        self.half_life = half_life
        self.now = 0
        self.version = 0
        """Rises whenever a formula is gained or lost."""
        self.edits = 0
        """Rises with `version`, and also when a formula's trust changes."""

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

    def value(self, formula: Formula) -> bool | None:
        """True or false if the formula or its negation is stored as it stands; otherwise None."""
        if formula in self._held:
            return True
        denied = (
            formula.parts[0] in self._held if type(formula) is Not else formula in self._negated
        )
        return False if denied else None

    def freshness(self, belief: Belief) -> float:
        """The share of its weight that a belief has kept: 1 when new, halved every half-life."""
        return _decay(self.now - belief.step, self.half_life)

    def weight(self, belief: Belief) -> float:
        """How much the belief counts now: its trust, faded by age."""
        return belief.trust * self.freshness(belief)

    def heaviest_first(self) -> list[Belief]:
        """The beliefs by falling weight. Among equals, the latest comes first."""
        held = list(self)
        fresh = {
            step: _decay(self.now - step, self.half_life) for step in {one.step for one in held}
        }
        held.sort(key=lambda one: (one.trust * fresh[one.step], one.step))
        return held[::-1]

    def put(self, belief: Belief) -> None:
        """Store a belief, replacing any in the same formula. Consistency is not checked."""
        formula = belief.formula
        held = self._held.get(formula)
        self.edits += held is None or held.trust != belief.trust
        if held is None:
            self.version += 1
            if type(formula) is Not:
                self._negated.add(formula.parts[0])
        self._held[formula] = belief

    def remove(self, formula: Formula) -> None:
        """Remove the belief in this formula, or raise `KeyError` if there is none."""
        del self._held[formula]
        if type(formula) is Not:
            self._negated.remove(formula.parts[0])
        self.version += 1
        self.edits += 1
