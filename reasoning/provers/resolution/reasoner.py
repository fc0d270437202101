"""The bounded resolution reasoner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from ... import work
from ...logic.clauses import ClauseForm
from ...logic.evaluation import evaluate
from ...logic.formula import FALSE, TRUE, Atom, Formula, labelled
from ...logic.laws import NO_LAWS, Laws
from ..limits import UNLIMITED, Limits
from ..proofs import Proof
from ..verdicts import Consistency, Outcome, Reasoner, Verdict
from .derivation import SearchTrace
from .premises import Premises
from .propagation import LawIndex
from .search import Search

FIRST_TURN = 32


class ResolutionReasoner(Reasoner):
    """Decides questions by refutation, within an exact budget.

    After `load`, a verdict depends only on the laws, the beliefs and the questions asked since.
    The one exception saves work: once the beliefs settle every atom, true news is not indexed.

    Args:
        laws: What holds in every state.

    Example:
        >>> from mesa_hunch.reasoning import Laws, parse
        >>> reasoner = ResolutionReasoner(Laws(["rain -> wet"]))
        >>> work = reasoner.load([parse("rain")])
        >>> print(reasoner.ask(parse("wet"), budget=100).proof)
        Proof of wet
          Beliefs used: rain
          Laws used: rain -> wet
          1. wet    [belief: rain; law: rain -> wet]
    """

    def __init__(self, laws: Laws = NO_LAWS) -> None:
        self.laws = laws
        self._session: _Session | None = None

    def load(self, beliefs: Sequence[Formula]) -> int:
        beliefs = tuple(beliefs)
        last = self._session and self._session.premises
        if last and (last.beliefs == beliefs or last.absorb(beliefs)):
            self._session = _Session(last)
            return 0
        self._session = _Session(Premises(self.laws.shared(LawIndex), beliefs, last))
        propagated = self._session.premises.root.work * work.LOADED_LITERAL
        return ceil(work.LOAD + len(beliefs) * work.LOADED_BELIEF + propagated)

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        session = self._loaded()
        indexed = session.upkeep
        verdict = session.ask(question, Limits(budget, deadline))
        return verdict if session.upkeep == indexed else replace(verdict, upkeep=session.upkeep)

    def check(self, budget: int | None = None, deadline: float | None = None) -> Consistency:
        return self._loaded().check(Limits(budget, deadline))

    def _loaded(self) -> _Session:
        if self._session is None:
            self._session = _Session(Premises(self.laws.shared(LawIndex), ()))
        return self._session


class _Session:
    """The state between two loads: the learned clauses and the models found."""

    def __init__(self, premises: Premises) -> None:
        self.premises = premises
        self.upkeep = 0
        """The work of indexing the clauses, which waits until a question needs a search."""
        self._form = ClauseForm(premises.form)
        self._search: Search | None = None
        self._question: Formula | None = None
        root = premises.root
        self._trace = SearchTrace(
            root.index.laws, premises.sources, self._form.meaning, root.reason, {}
        )

    def ask(self, question: Formula, limits: Limits) -> Verdict:
        if (proof := self._inconsistency()) is not None:
            return Verdict(Outcome.INCONSISTENT, 0, proof)
        if limits.exhausted():
            return Verdict(Outcome.TIMEOUT, 0)
        literal = self.premises.form.find(question)
        if literal is not None and (self._search or self.premises.root).value[literal] is not None:
            return self._decided(question, literal, 1)
        search = self._searcher()
        witnessed = self._values_in_models(question, literal)
        if len(witnessed) == 2:
            return Verdict(Outcome.UNDETERMINED, 0)
        literal = self._set_question(question)
        # The order of the sides must not depend on whether φ or ¬φ was asked.
        sides = [side for side in (literal & -2, literal | 1) if (side == literal) not in witnessed]
        found = limits.interleave(sides, search.solve, FIRST_TURN)
        if (proof := self._inconsistency()) is not None:
            return Verdict(Outcome.INCONSISTENT, limits.spent, proof)
        if search.value[literal] is not None:
            return self._decided(question, literal, max(limits.spent, 1))
        shown = len(found) == len(sides)
        return Verdict(Outcome.UNDETERMINED if shown else Outcome.TIMEOUT, limits.spent)

    def check(self, limits: Limits) -> Consistency:
        if self._inconsistency() is None and not self._searcher().models:
            self._searcher().solve(self._set_question(TRUE), limits, UNLIMITED)
        if (proof := self._inconsistency()) is not None:
            return Consistency(False, work=limits.spent, proof=proof)
        if not self._searcher().models:
            return Consistency(None, work=limits.spent)
        form, holds = self.premises.form, self._searcher().models[0]
        own_atoms = [formula for formula in form.literals if type(formula) is Atom]
        atoms = [*self.premises.root.index.laws.vocabulary, *own_atoms]
        model = {atom: holds[form.literal(atom)] == 1 for atom in atoms}
        return Consistency(True, model, work=limits.spent)

    def _searcher(self) -> Search:
        if self._search is None:
            self._search = search = Search(self.premises.root, self.premises.first_law)
            self._trace = self._trace._replace(reasons=search.reason, chains=search.chains)
            self.upkeep = ceil(work.LOAD + sum(map(len, search.clauses)) * work.INDEXED_LITERAL)
        return self._search

    def _set_question(self, question: Formula) -> int:
        if question is self._question:
            return self._form.literal(question)
        self._question = question
        self._form.literals.clear()
        literal = self._form.literal(question)
        self._searcher().set_question(self._form.definitions(), self._form.variables)
        return literal

    def _values_in_models(self, question: Formula, literal: int | None) -> set[bool]:
        """The values that the question takes in the models found so far."""
        models = self._searcher().models
        if literal is not None or not models:
            return {model[literal] == 1 for model in models if literal is not None}
        everywhere = (1 << len(models)) - 1
        bits = evaluate(question, {atom: self._column(atom) for atom in question.atoms}, everywhere)
        return {truth for truth, absent in ((True, 0), (False, everywhere)) if bits != absent}

    def _column(self, atom: Atom) -> int:
        """The atom's value in each model, a bit for each. An unknown atom is taken as false."""
        literal = self.premises.form.find(atom)
        if literal is None:
            return 0
        return sum(model[literal] << bit for bit, model in enumerate(self._searcher().models))

    def _decided(self, question: Formula, literal: int, steps: int) -> Verdict:
        truth = (self._search or self.premises.root).value[literal] is True
        proof = Proof(labelled(question, truth), self._trace, literal ^ truth)
        return Verdict(Outcome.PROVED if truth else Outcome.REFUTED, steps, proof)

    def _inconsistency(self) -> Proof | None:
        contradiction = (self._search or self.premises.root).contradiction
        return None if contradiction is None else Proof(FALSE, self._trace, contradiction)
