"""Which beliefs weighed most in a guess of `world` or `uniform`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..kernel.states import States
from ..logic.evaluation import substitute
from ..logic.formula import FALSE, TRUE, Formula, as_literal
from .guesses import Evidence

# A shift must be this many standard errors, or the sample could have made it up.
SIGNIFICANT = 3.5


def heaviest(evidence: Iterable[Evidence], count: int) -> list[Evidence]:
    """The items that weigh most, without those that weigh nothing."""
    weighty = [item for item in evidence if item.weight]
    return sorted(weighty, key=lambda item: -abs(item.weight))[:count]


class Witnesses:
    """Weighs each belief by how far it alone moves the chance of a question.

    A clue is first reduced by the believed literals, so one that they satisfy weighs nothing.
    """

    def __init__(self, beliefs: Mapping[Formula, float], states: States) -> None:
        self._states = states
        literals = {belief: as_literal(belief) for belief in beliefs}
        values = {atom: TRUE if sign else FALSE for atom, sign in filter(None, literals.values())}
        self._beliefs: list[tuple[Formula, float, int, int]] = []
        for belief, trust in beliefs.items():
            reducible = not literals[belief] and not values.keys().isdisjoint(belief.atoms)
            bits = states.where(substitute(belief, values) if reducible else belief)
            if 0 != bits != states.everywhere:
                self._beliefs.append((belief, trust, bits, bits.bit_count()))

    def about(self, question: Formula, count: int) -> list[Evidence]:
        states, total = self._states, self._states.count
        asked = states.where(question)
        chance = asked.bit_count() / total
        noise = SIGNIFICANT**2 * chance * (1 - chance)
        subjects = _subjects(question)
        found: list[Evidence] = []
        for belief, trust, bits, size in self._beliefs:
            both = (asked & bits).bit_count()
            shift = both / size - chance
            # Two rare facts that exclude each other give too few cases to be significant.
            if shift * shift * size > noise * (1 - size / total) or (
                both in (0, size) and not subjects.isdisjoint(_subjects(belief))
            ):
                found.append(Evidence(belief, 0.0, trust * shift))
        return [
            item._replace(similarity=1 - (asked ^ states.where(item.belief)).bit_count() / total)
            for item in heaviest(found, count)
        ]


def _subjects(formula: Formula) -> set[str]:
    return {subject for atom in formula.atoms for subject in atom.args or [atom.name]}
