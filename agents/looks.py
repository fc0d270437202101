"""Which of the looks that bear on a question is worth most."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import islice

from ..reasoning.logic.formula import Formula
from ..worlds.actions import Action
from ..worlds.rules import Rules

_MOST_LOOKS_FOR_ONE = 8


def best_look(
    chances: Mapping[Formula, float],
    rules: Rules,
    beliefs: Container[Formula],
    tried: Sequence[Action],
) -> Action | None:
    """The look that bears on the most doubt, given the chance of each formula that is in doubt.

    A formula's doubt is its variance, so a look at what is nearly certain is worth little.
    """
    worth: dict[Action, float] = defaultdict(float)
    for formula, chance in chances.items():
        for look in islice(_looks(formula, rules, beliefs, tried), _MOST_LOOKS_FOR_ONE):
            worth[look] += chance * (1 - chance)
    best = max(worth, key=worth.__getitem__, default=None)
    return best if best is not None and worth[best] > 0 else None


def _looks(
    formula: Formula, rules: Rules, beliefs: Container[Formula], tried: Sequence[Action]
) -> Iterator[Action]:
    passed = list(tried)
    while (look := rules.where_to_look(formula, beliefs, passed)) and look not in passed:
        passed.append(look)
        yield look
