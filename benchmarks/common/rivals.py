"""Cheap ways to guess about blocks, which need no kernel. Each reports its work."""

import numpy as np

from mesa_hunch.reasoning import Guess, Guesser
from mesa_hunch.reasoning.logic.evaluation import holds
from mesa_hunch.reasoning.logic.formula import Atom, Not, as_literal
from mesa_hunch.reasoning.provers.limits import Limits
from mesa_hunch.reasoning.provers.sat import WarmSolver


class NamedMostOften(Guesser):
    """A block rests on what the clues most often say that it may.

    Each mention multiplies a support's odds. Then two blocks are kept from sharing a support.
    """

    method = "names"
    log_odds_of_a_mention = 0.5  # The best of 0.5, 1 and 2 on the seeds for tuning.

    def __init__(self, laws, seed):
        super().__init__(laws, seed)
        blocks = [atom.args[0] for atom in laws.atoms if atom.name == "covered"]
        self._at = {name: place for place, name in enumerate([*blocks, "Table"])}
        self._facts = [atom for atom in laws.atoms if atom.name == "on"]
        self._cells = {atom: self._cell(*atom.args) for atom in self._facts}

    def _cell(self, block, support):
        return self._at[block] * len(self._at) + self._at[support]

    def fit(self, beliefs, weights=None):
        size, cells = len(self._at), self._cells
        clues = [belief for belief in beliefs if not as_literal(belief)]
        named = [cells[atom] for clue in clues for atom in clue.atoms if atom in cells]
        counts = np.bincount(named, minlength=size * (size - 1)).reshape(-1, size)
        odds = np.exp(self.log_odds_of_a_mention * counts)
        np.fill_diagonal(odds, 0)
        for atom, value in filter(None, map(as_literal, beliefs)):
            self._allow_for(odds, [self._at[name] for name in atom.args], value)
        for _ in range(5):
            odds /= odds.sum(axis=1, keepdims=True) + 1e-300
            odds[:, :-1] /= np.maximum(odds[:, :-1].sum(axis=0), 1)
        self._chances = odds
        self.work += 25 + 0.6 * len(beliefs)

    def _allow_for(self, odds, places, value):
        if len(places) == 1:
            odds[:, places[0]] *= value
        elif not value:
            odds[tuple(places)] = 0
        else:
            block, support = places
            odds[:, support] *= support == len(self._at) - 1
            odds[block], odds[block, support] = 0, 1

    def guess(self, question):
        self.work += 1
        return Guess.of(self._chance(question))

    def _chance(self, formula):
        if type(formula) is Not:
            return 1 - self._chance(formula.parts[0])
        if type(formula) is not Atom:
            return float(holds(formula, {one for one in formula.atoms if self._chance(one) > 0.5}))
        if formula.name == "on":
            return self._chances.item(self._cells[formula])
        return min(float(self._chances[:, self._at[formula.args[0]]].sum()), 1.0)


class OneModel(Guesser):
    """MiniSat looks for one state that fits, within the effort. Until it has one, this is `even`.

    It keeps what it has learned, and the state for as long as that fits.
    """

    method = "one model"

    def __init__(self, laws, seed):
        super().__init__(laws, seed)
        self._solver, self._state = WarmSolver(laws), None

    def follow(self, changes):
        if self._state is not None:
            self._state = (self._state - changes.keys()) | {one for one in changes if changes[one]}

    def fit(self, beliefs, weights=None):
        if self._state is not None:
            self.work += 0.3 * len(beliefs)
            if all(holds(belief, self._state) for belief in beliefs):
                return
        before, self._state = self._solver.work, None
        if self._solver.solve(self._solver.literals(beliefs), Limits(self.effort, None)):
            model = self._solver.model()
            self._state = {atom for atom in self.laws.atoms if atom in model}
        self.work += self._solver.work - before

    def guess(self, question):
        if self._state is None:
            return Guess(holds(question, ()), 0.5)
        return Guess(holds(question, self._state), 0.99)
