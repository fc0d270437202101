"""Law-abiding states for a world that has no prior."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from math import ceil, inf, log
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .. import work
from ..errors import InputError
from ..logic.clauses import LawClauses
from ..logic.counts import has_count
from ..logic.formula import conjuncts
from ..logic.laws import Laws
from ..provers.limits import Limits
from .diagram import Diagram, TooLargeError
from .states import MAX_LISTED, States, WithFreeAtoms, coin_flips, unpack

MAX_MODELS = 4096
_TRIALS = 1 << 19
_MAX_TRIED_ATOMS = 200
_CONFLICTS = 200_000


def models_of(laws: Laws, rng: np.random.Generator) -> tuple[NDArray[np.bool_], bool]:
    """States as rows over `laws.atoms`, and whether these are all there are.

    They are listed if few, and drawn uniformly if coin flips often obey the laws or, under
    counts, from a decision diagram. Failing those, a SAT solver finds them from random starts,
    which is varied but not uniform.
    """
    if not laws.shared(LawClauses).helpers and len(laws.atoms) <= _MAX_TRIED_ATOMS:
        rows, exhaustive = _by_trial(laws, int(rng.integers(2**32)))
        if len(rows) >= (1 if exhaustive else MAX_MODELS):
            return rows, exhaustive
    if not laws.shared(LawClauses).helpers and (drawn := _by_diagram(laws, rng)) is not None:
        return drawn, False
    found = listed_models(laws)
    if found is None:
        return some_models(laws, MAX_MODELS, rng), False
    if not len(found):
        raise InputError("the laws contradict each other, so no state obeys them")
    return found, True


def listed_models(laws: Laws, limits: Limits | None = None) -> NDArray[np.bool_] | None:
    """All the models as rows over `laws.atoms`, or None past `MAX_MODELS` or the limits."""
    found = []
    for model in _by_solver(laws, limits):
        if model is None or len(found) == MAX_MODELS:
            return None
        found.append(model)
    return np.array(found)


def some_models(
    laws: Laws, count: int, rng: np.random.Generator, limits: Limits | None = None
) -> NDArray[np.bool_]:
    """Models near random interpretations: varied, but not uniform."""
    return np.array(
        [one for one in islice(_by_solver(laws, limits, rng), count) if one is not None]
    )


def _by_trial(laws: Laws, seed: int) -> tuple[NDArray[np.bool_], bool]:
    if 1 << len(laws.atoms) <= MAX_LISTED:
        trials = WithFreeAtoms(States(1), laws.atoms, {})
    else:
        trials = States(_TRIALS)
        trials.update({atom: coin_flips(atom, _TRIALS, seed) for atom in laws.atoms})
    obeying = trials.everywhere
    for law in laws:
        obeying &= trials.where(law.formula)
    indices = np.flatnonzero(unpack([obeying], trials.count))[:MAX_LISTED]
    kept = trials.select(indices, trials.exhaustive)
    return unpack([kept[atom] for atom in laws.atoms], kept.count).T.astype(bool), kept.exhaustive


def _by_diagram(laws: Laws, rng: np.random.Generator) -> NDArray[np.bool_] | None:
    """Uniform draws, if the laws have a count and too many models to list."""
    parts = [part for law in laws for part in conjuncts(law.formula)]
    if not any(map(has_count, parts)):
        return None
    try:
        diagram = Diagram([(part, inf) for part in parts])
    except TooLargeError:
        return None
    if diagram.log_weight + len(laws.atoms) * log(2) <= log(MAX_MODELS):
        return None
    drawn = diagram.draw(MAX_MODELS, rng)
    columns = [
        drawn[:, diagram.atoms[atom]] if atom in diagram.atoms else rng.random(MAX_MODELS) < 0.5
        for atom in laws.atoms
    ]
    return np.transpose(columns)


def _by_solver(
    laws: Laws, limits: Limits | None, rng: np.random.Generator | None = None
) -> Iterator[NDArray[np.bool_] | None]:
    """Each model once; or with `rng`, endless models near random interpretations.

    If the limits run out, the last is None.
    """
    from pysat.solvers import Minisat22

    clauses = laws.shared(LawClauses)
    variables = np.array([clauses.form.literals[atom] // 2 + 1 for atom in laws.atoms])
    with Minisat22() as solver:
        # This clause says nothing, but makes every atom part of each model.
        solver.add_clause([1, clauses.form.variables])
        for clause in clauses.clauses:
            solver.add_clause([(literal // 2 + 1) * (1 - 2 * (literal % 2)) for literal in clause])
        limits, counted = limits or Limits(None, None), 0
        limits.spend(int(len(clauses.clauses) * work.SAT_CLAUSE))
        while limits.take(work.LISTED_MODEL):
            if rng is not None:
                solver.set_phases((variables * rng.choice([-1, 1], len(variables))).tolist())
            solver.conf_budget(_CONFLICTS)
            solver.prop_budget(int(min(limits.left / work.SAT_PROPAGATION, 2**60)))
            solved = solver.solve_limited(expect_interrupt=True)  # Leaves Ctrl-C to Python.
            before, counted = counted, cast(Any, solver.accum_stats())["propagations"]
            limits.spend(ceil((counted - before) * work.SAT_PROPAGATION))
            if solved is None and limits.exhausted():
                break
            if solved is None:
                raise InputError("states that obey these laws are hard to find: give them a prior")
            if not solved:
                return
            literals = np.array(solver.get_model())[variables - 1]
            yield literals > 0
            if rng is None:
                solver.add_clause((-literals).tolist())
    yield None
