"""python-sat behind the reasoner's interface. It gives verdicts but no proofs."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress, filterfalse
from math import ceil
from typing import Any

from .. import work
from ..clock import setting_up
from ..logic.clauses import Clause, ClauseForm, LawClauses
from ..logic.formula import Atom, Formula, atoms_of, labelled
from ..logic.laws import NO_LAWS, Laws
from .limits import UNLIMITED, Limits
from .verdicts import Consistency, Outcome, Reasoner, Verdict

FIRST_TURN = 40
# Python sees the clock and Ctrl-C only between calls, which start at this many propagations.
FIRST_CALL = 10_000
SPARE_VARIABLES = 1_000


class WarmSolver:
    """An incremental MiniSat that holds the laws.

    Any other formula gets a literal with defining clauses, which a call may then assume.

    Attributes:
        work: All that it has done but hold the laws, in resolution steps.
    """

    def __init__(self, laws: Laws) -> None:
        self._laws, self.work = laws.shared(LawClauses), 0.0
        with setting_up():
            self._start()
        self.work = 0.0

    def _start(self) -> None:
        from pysat.solvers import Minisat22

        self._solver: Any = Minisat22()
        self._form = ClauseForm(self._laws.form)
        self._literals: dict[Formula, int] = {}
        self._add(self._laws.clauses)
        self._max_variables: int | None = None
        self._propagations = self._conflicts = 0

    @property
    def variables(self) -> int:
        return self._form.variables

    def _add(self, clauses: Collection[Clause]) -> None:
        self.work += len(clauses) * work.SAT_CLAUSE
        for clause in clauses:
            self._solver.add_clause([_signed(literal) for literal in clause])

    def literals(self, formulas: Sequence[Formula]) -> list[int]:
        """A literal for each formula. Those from earlier calls are no longer valid."""
        if self._max_variables is not None and self._form.variables > self._max_variables:
            # A solver cannot drop a definition, so a new one replaces it when many are stale.
            self._solver.delete()
            self._start()
        known = self._literals
        for formula in filterfalse(known.__contains__, formulas):
            known[formula] = _signed(self._form.literal(formula))
        self._add(self._form.definitions())
        self.work += len(formulas) * work.CHECKED_BELIEF
        if self._max_variables is None:
            self._max_variables = 2 * self._form.variables + SPARE_VARIABLES
        return [known[formula] for formula in formulas]

    def propagate(self, assumptions: list[int]) -> tuple[bool, int]:
        """Whether unit propagation from the assumptions meets no conflict, and the propagations."""
        fits, before = self._propagate(assumptions)[0], self._propagations
        self._count_call()
        return fits, self._propagations - before

    def implied(self, literals: Mapping[Atom, bool], atoms: Iterable[Atom]) -> dict[Atom, bool]:
        """The values that unit propagation gives these atoms. After a conflict, there are none."""
        fits, signed = self._propagate(self.literals([labelled(*one) for one in literals.items()]))
        values = {abs(one) - 1: one > 0 for one in signed} if fits else {}
        found = ((atom, self._form.find(atom)) for atom in atoms)
        return {atom: values[at >> 1] for atom, at in found if at is not None and at >> 1 in values}

    def _propagate(self, assumptions: list[int]) -> tuple[bool, list[int]]:
        from pysolvers import minisat22_propagate  # pyright: ignore[reportMissingImports]

        # In the main thread, `Minisat22.propagate` takes over Ctrl-C, raises an error of its own
        # and leaves the signal blocked. The last 0 leaves signals to Python.
        fits, signed = minisat22_propagate(self._solver.minisat, assumptions, 0, 0)
        return bool(fits), signed or []

    def solve(
        self, assumptions: list[int], limits: Limits, turn: int = UNLIMITED, free: int = 0
    ) -> bool | None:
        """Whether a model fits the assumptions. Each call gets `free` propagations on top."""
        stop = limits.spent + min(turn, limits.left)
        longest = max(FIRST_CALL, 4 * self._form.variables)
        while limits.spent < stop and not limits.past_deadline():
            left = stop - limits.spent
            self._solver.prop_budget(int(min(left / work.SAT_PROPAGATION, longest)) + free)
            self._solver.conf_budget(ceil(min(left / work.SAT_CONFLICT, longest)))
            # `expect_interrupt` leaves Ctrl-C to Python.
            possible = self._solver.solve_limited(assumptions, expect_interrupt=True)
            limits.spend(max(ceil(self._count_call() - free * work.SAT_PROPAGATION), 1))
            if possible is not None:
                return possible
            longest += longest // 20
        return None

    def _count_call(self) -> float:
        """Add the latest call to the work, and return the part of that which was search."""
        counts = self._solver.accum_stats()
        search = (counts["propagations"] - self._propagations) * work.SAT_PROPAGATION
        search += (counts["conflicts"] - self._conflicts) * work.SAT_CONFLICT
        self._propagations, self._conflicts = counts["propagations"], counts["conflicts"]
        self.work += work.SAT_CALL + search
        return search

    def core(self) -> set[int]:
        """After `solve` gave False: assumptions that cannot all be true."""
        return set(self._solver.get_core() or ())

    def model(self) -> Container[Atom]:
        """After `solve` gave True: the atoms that are true in the model found."""
        return _Model(self._form, self._solver.get_model())


class _Model:
    """The true atoms of a model, looked up on demand. An unknown atom is false."""

    def __init__(self, form: ClauseForm, signed: list[int]) -> None:
        self._find, self._signed = form.find, signed

    def __contains__(self, atom: Any) -> bool:
        literal, signed = self._find(atom), self._signed
        return literal is not None and literal >> 1 < len(signed) and signed[literal >> 1] > 0


def _signed(literal: int) -> int:
    return -(literal >> 1) - 1 if literal & 1 else (literal >> 1) + 1


class SatReasoner(Reasoner):
    """Decides questions with MiniSat. It gives no proofs.

    Its propagations and conflicts are converted to resolution steps, and may overshoot the budget.
    The solver keeps what it learns across loads, so work and timeouts depend on earlier calls. The
    same calls in the same order give the same verdicts.

    Args:
        laws: What holds in every state.

    Example:
        >>> from mesa_hunch.reasoning import Laws, parse
        >>> reasoner = SatReasoner(Laws(["rain -> wet"]))
        >>> work = reasoner.load([parse("~wet")])
        >>> reasoner.ask(parse("rain")).answer
        False
    """

    def __init__(self, laws: Laws = NO_LAWS) -> None:
        self.laws = laws
        self._beliefs: tuple[Formula, ...] | None = None
        self._from_beliefs = 0
        self._inconsistent = False

    @cached_property
    def _solver(self) -> WarmSolver:
        return WarmSolver(self.laws)

    def load(self, beliefs: Sequence[Formula]) -> int:
        beliefs = tuple(beliefs)
        if beliefs == self._beliefs:
            return 0
        self._beliefs, before = beliefs, self._solver.work
        fits, self._from_beliefs = self._solver.propagate(self._solver.literals(beliefs))
        self._inconsistent = not fits
        return ceil(self._solver.work - before)

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        before = self._solver.work
        *assumed, literal = self._solver.literals((*self._loaded(), question))
        limits, core = Limits(budget, deadline), set[int]()

        def solve(side: int, limits: Limits, turn: int) -> bool | None:
            # Each call propagates the beliefs again, which is upkeep.
            possible = self._solver.solve([*assumed, side], limits, turn, self._from_beliefs)
            if possible is False:
                core.update(self._solver.core())
                self._inconsistent = side not in core
            return possible

        sides = [] if self._inconsistent else [abs(literal), -abs(literal)]
        found = limits.interleave(sides, solve, FIRST_TURN)
        if self._inconsistent:
            outcome = Outcome.INCONSISTENT
        elif not all(found.values()):
            outcome = Outcome.REFUTED if found.get(literal) is False else Outcome.PROVED
        else:
            outcome = Outcome.UNDETERMINED if len(found) == 2 else Outcome.TIMEOUT
        again = max(round(self._solver.work - before) - limits.spent, 0)
        used = tuple(compress(self._loaded(), map(core.__contains__, assumed))) if core else ()
        return Verdict(outcome, limits.spent, upkeep=again, core=used)

    def check(self, budget: int | None = None, deadline: float | None = None) -> Consistency:
        beliefs = self._loaded()
        assumed = self._solver.literals(beliefs)
        limits = Limits(budget, deadline)
        consistent = self._solver.solve(assumed, limits, free=self._from_beliefs)
        if consistent is None:
            return Consistency(None, work=limits.spent)
        if consistent:
            true = self._solver.model()
            model = {atom: atom in true for atom in self.laws.atoms + atoms_of(beliefs)}
            return Consistency(True, model, work=limits.spent)
        self._inconsistent = True
        core = self._solver.core()
        conflict = {
            lit: belief for lit, belief in zip(assumed, beliefs, strict=True) if lit in core
        }
        return Consistency(False, None, tuple(conflict.values()), limits.spent)

    def _loaded(self) -> tuple[Formula, ...]:
        if self._beliefs is None:
            self.load(())
        return self._beliefs or ()
