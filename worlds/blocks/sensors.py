"""One agent's partial view of the blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...reasoning.logic.evaluation import holds
from ...reasoning.logic.formula import Formula, labelled
from ...reasoning.logic.random_formulas import random_formula
from ..actions import Percept
from .clues import count_clue, pick, riddle_clues, vague_clue
from .settings import BlockSettings
from .vocabulary import TABLE, Supports, block_atoms, covered, on, state_of


class Sensors:
    """Sight of some blocks at every step, clues now and then, and a look on request."""

    def __init__(
        self,
        blocks: Sequence[str],
        in_sight: Sequence[str],
        settings: BlockSettings,
        stream: Callable[[str], np.random.Generator],
    ) -> None:
        self._blocks = blocks
        self._clue_rng, self._noise_rng = stream("clues"), stream("noise")
        self._is_first_step = True
        self.adjust(in_sight, settings)

    def adjust(self, in_sight: Sequence[str], settings: BlockSettings) -> None:
        self._in_sight, self._settings, self._trust = in_sight, settings, 1.0 - settings.noise

    def sense(self, supports: Supports, loads: Mapping[str, str]) -> list[Percept]:
        facts: list[Formula] = []
        for block in self._in_sight:
            facts += self._support(block, supports), self._cover(block, loads)
        seen = [Percept(fact, "sight", self._trust) for fact in facts]
        return seen + [Percept(clue, "clue") for clue in self._clues(supports)]

    def look(self, block: str, supports: Supports, loads: Mapping[str, str]) -> list[Percept]:
        load = loads.get(block)
        if self._errs():
            wrong = [other for other in (*self._blocks, None) if other not in (block, load)]
            load = pick(wrong or [load], self._noise_rng)
        facts = [self._support(block, supports)]
        facts += [covered(block), on(load, block)] if load else [~covered(block)]
        return [Percept(fact, "look", self._trust) for fact in facts]

    def _support(self, block: str, supports: Supports) -> Formula:
        support = supports[block]
        if self._errs():
            wrong = [other for other in (*self._blocks, TABLE) if other not in (block, support)]
            support = pick(wrong or [support], self._noise_rng)
        return on(block, support)

    def _cover(self, block: str, loads: Mapping[str, str]) -> Formula:
        return labelled(covered(block), (block in loads) != self._errs())

    def _errs(self) -> bool:
        return self._trust < 1 and self._noise_rng.random() < self._settings.noise

    def _clues(self, supports: Supports) -> list[Formula]:
        settings, rng = self._settings, self._clue_rng
        count = int(settings.clue_rate + rng.random()) if settings.clue_rate else 0
        clues: list[Formula] = []
        if self._is_first_step:
            self._is_first_step = False
            count += settings.clues
            clues = riddle_clues(supports, settings.riddle, rng) if settings.riddle else []
        return clues + [self._clue(supports) for _ in range(count)]

    def _clue(self, supports: Supports) -> Formula:
        if self._settings.clue_kind == "vague":
            return vague_clue(supports, self._clue_rng, self._settings.clue_width)
        if self._settings.clue_kind == "count":
            return count_clue(supports, self._clue_rng)
        formula = random_formula(block_atoms(self._blocks), self._clue_rng)
        return labelled(formula, holds(formula, state_of(supports)))
