"""Whole states that obey the laws and fit the beliefs, for those who plan in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernel.models import some_models
from ..kernel.states import coin_flips, unpack
from ..logic.evaluation import State
from ..logic.formula import Atom, Formula, atoms_of, labelled
from ..logic.laws import NO_LAWS, Laws
from ..provers.consistency import ConsistencyChecker
from ..randomness import stream
from .constraints import law_clauses
from .distributions import Distribution
from .experience import NO_EXPERIENCE, Experience
from .first_guess import FirstGuess
from .guesses import weighted
from .kernel_guesser import KernelGuesser


def sample_states(
    beliefs: Iterable[Formula | str],
    count: int,
    laws: Laws = NO_LAWS,
    *,
    weights: Sequence[float] | None = None,
    experience: Experience = NO_EXPERIENCE,
    effort: int | None = None,
    seed: int = 0,
) -> list[State]:
    """Draw states that obey the laws and keep every belief of full weight.

    They come from the states of the guesser `world`, each about as often as it is likely. Where
    none of those fits, a SAT solver finds some, which are varied but no fair sample.

    Args:
        beliefs: Formulas, or their texts.
        count: How many states to draw. A state may come more than once.
        laws: What holds in every state.
        weights: For each belief, the chance that it is sound. By default, 1.
        experience: Earlier states to lean towards, such as an agent's `history.experience`.
        effort: The most work on the guesser's states. By default there is no limit.
        seed: Seeds the draw.

    Returns:
        The true atoms of each state, among those of the laws, the beliefs and the experience.

    Raises:
        InputError: If no state fits.

    Example:
        >>> states = sample_states(["wet", "~hose"], 3, Laws(["wet -> rain | hose"]))
        >>> [sorted(map(str, state)) for state in states]
        [['rain', 'wet'], ['rain', 'wet'], ['rain', 'wet']]
    """
    if count < 0:
        raise InputError(f"a count of states is 0 or more, not {count}")
    held = weighted(list(map(laws.formula, beliefs)), weights)
    guesser, rng = KernelGuesser(laws, seed), stream(seed, "sampled states")
    guesser.effort = effort
    guesser.remember(experience)
    guesser.fit(list(held), list(held.values()))
    atoms = atoms_of([*laws.atoms, *held, *experience.atoms])
    firm = [belief for belief, weight in held.items() if weight == 1]
    best = guesser.distribution()
    is_at_hand = isinstance(best, FirstGuess)
    if is_at_hand:
        # Its own states have the known atoms written over them, and may then break the laws.
        best = Distribution(best.at_hand, best, weights=best.weights)
    rows, shares = _fitting(best, atoms, [*firm, *laws.shared(law_clauses)], rng)
    if is_at_hand and laws.prior and len(experience):
        shares = shares * _are_lawful(rows, atoms, laws)
    if not shares.any():
        rows = some_models(Laws([*laws, *firm], atoms), max(count, 1), rng)
        shares = np.ones(len(rows))
    if not len(rows):
        raise InputError("no state obeys the laws and keeps the beliefs")
    chosen = rng.choice(len(rows), count, p=shares / shares.sum())
    return [frozenset(atoms[at] for at in np.flatnonzero(row)) for row in rows[chosen]]


def _fitting(
    source: Distribution, atoms: Sequence[Atom], firm: Sequence[Formula], rng: np.random.Generator
) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """The states that keep these formulas, as rows over the atoms, and their weights."""
    states, mask, weights = source.states, source.mask, source.weights
    for formula in firm:
        for case in source.cases(formula):
            mask &= case
    fitting = np.flatnonzero(unpack([mask], states.count)[0])
    toss = int(rng.integers(2**32))
    columns = [
        states[atom] if atom in source.atoms else coin_flips(atom, states.count, toss)
        for atom in atoms
    ]
    rows = np.array([unpack([bits], states.count)[0][fitting] for bits in columns], bool)
    shares = np.ones(len(fitting)) if weights is None else weights[fitting].clip(min=0)
    return rows.reshape(len(atoms), len(fitting)).T, shares.astype(float)


def _are_lawful(rows: NDArray[np.bool_], atoms: Sequence[Atom], laws: Laws) -> list[bool]:
    """A remembered state may break the laws, above all where its gaps were filled."""
    checker = ConsistencyChecker(laws)
    spelt_out = ([*map(labelled, atoms, row.tolist())] for row in rows)
    return [not checker.plainly_conflict(literals) for literals in spelt_out]
