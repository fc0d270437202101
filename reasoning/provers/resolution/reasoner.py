"""Questions in, verdicts out: the bounded resolution reasoner."""

from __future__ import annotations

from collections.abc import Sequence

from ...logic.clauses import ClauseForm
from ...logic.evaluation import evaluate
from ...logic.formula import FALSE, TRUE, Atom, Formula, labelled
from ...logic.laws import NO_LAWS, Laws
from ..allowance import UNLIMITED, Allowance
from ..proofs import Proof
from ..verdicts import Consistency, Outcome, Verdict
from .derivation import Record
from .premises import Premises
from .propagation import LawIndex
from .search import Search

FIRST_TURN = 32


class ResolutionReasoner:
    """Decides questions by refutation, within an exact budget, and gives its proofs.

    After `load`, every verdict depends only on the laws, the beliefs and the questions since.
    """

    def __init__(self, laws: Laws = NO_LAWS) -> None:
        self.laws = laws
        self._session: _Session | None = None

    def load(self, beliefs: Sequence[Formula]) -> int:
        """Replace the beliefs, forget what earlier questions taught, and return the work done."""
        beliefs = tuple(beliefs)
        last = self._session and self._session.premises
        if last and last.beliefs == beliefs:
            self._session = _Session(last)
            return 0
        self._session = _Session(Premises(self.laws.shared(LawIndex), beliefs, last))
        return self._session.premises.root.work

    def ask(
        self, question: Formula, budget: int | None = None, deadline: float | None = None
    ) -> Verdict:
        """Decide the question within `budget` steps and `deadline` seconds; None is no limit."""
        return self._loaded().ask(question, Allowance(budget, deadline))

    def check(self, budget: int | None = None, deadline: float | None = None) -> Consistency:
        """Find a model of the laws and beliefs, or a proof that there is none."""
        return self._loaded().check(Allowance(budget, deadline))

    def _loaded(self) -> _Session:
        if self._session is None:
            self._session = _Session(Premises(self.laws.shared(LawIndex), ()))
        return self._session


class _Session:
    """The questions since one `load`, and what they have taught."""

    def __init__(self, premises: Premises) -> None:
        self.premises = premises
        self._form = ClauseForm(premises.form)
        self._search: Search | None = None
        self._question: Formula | None = None
        root = premises.root
        self._record = Record(
            root.index.laws, premises.sources, self._form.meaning, root.reason, {}
        )

    def ask(self, question: Formula, allowance: Allowance) -> Verdict:
        if (proof := self._inconsistency()) is not None:
            return Verdict(Outcome.INCONSISTENT, 0, proof)
        if allowance.used_up():
            return Verdict(Outcome.TIMEOUT, 0)
        literal = self.premises.form.find(question)
        if literal is not None and (self._search or self.premises.root).value[literal] is not None:
            return self._decided(question, literal, 1)
        search = self._started()
        witnessed = self._values_in_models(question, literal)
        if len(witnessed) == 2:
            return Verdict(Outcome.UNDETERMINED, 0)
        literal = self._turn_to(question)
        # The order of the sides must not depend on whether φ or ¬φ was asked.
        sides = [side for side in (literal & -2, literal | 1) if (side == literal) not in witnessed]
        found = allowance.share(sides, search.solve, FIRST_TURN)
        if (proof := self._inconsistency()) is not None:
            return Verdict(Outcome.INCONSISTENT, allowance.spent, proof)
        if search.value[literal] is not None:
            return self._decided(question, literal, max(allowance.spent, 1))
        shown = len(found) == len(sides)
        return Verdict(Outcome.UNDETERMINED if shown else Outcome.TIMEOUT, allowance.spent)

    def check(self, allowance: Allowance) -> Consistency:
        if self._inconsistency() is None and not self._started().models:
            self._started().solve(self._turn_to(TRUE), allowance, UNLIMITED)
        if (proof := self._inconsistency()) is not None:
            return Consistency(False, work=allowance.spent, proof=proof)
        if not self._started().models:
            return Consistency(None, work=allowance.spent)
        form, holds = self.premises.form, self._started().models[0]
        own_atoms = [formula for formula in form.literals if type(formula) is Atom]
        atoms = [*self.premises.root.index.laws.vocabulary, *own_atoms]
        model = {atom: holds[form.literal(atom)] == 1 for atom in atoms}
        return Consistency(True, model, work=allowance.spent)

    def _started(self) -> Search:
        if self._search is None:
            self._search = search = Search(self.premises.root, self.premises.first_law)
            self._record = self._record._replace(reasons=search.reason, chains=search.chains)
        return self._search

    def _turn_to(self, question: Formula) -> int:
        if question is self._question:
            return self._form.literal(question)
        self._question = question
        self._form.literals.clear()
        literal = self._form.literal(question)
        self._started().turn_to(self._form.definitions(), self._form.variables)
        return literal

    def _values_in_models(self, question: Formula, literal: int | None) -> set[bool]:
        """The values that the question takes in the models found so far."""
        models = self._started().models
        if literal is not None or not models:
            return {model[literal] == 1 for model in models if literal is not None}
        everywhere = (1 << len(models)) - 1
        bits = evaluate(question, {atom: self._column(atom) for atom in question.atoms}, everywhere)
        return {truth for truth, absent in ((True, 0), (False, everywhere)) if bits != absent}

    def _column(self, atom: Atom) -> int:
        """The atom's value in each model, a bit for each. False will do for an unknown atom."""
        literal = self.premises.form.find(atom)
        if literal is None:
            return 0
        return sum(model[literal] << bit for bit, model in enumerate(self._started().models))

    def _decided(self, question: Formula, literal: int, work: int) -> Verdict:
        truth = (self._search or self.premises.root).value[literal] is True
        proof = Proof(labelled(question, truth), self._record, literal ^ truth)
        return Verdict(Outcome.PROVED if truth else Outcome.REFUTED, work, proof)

    def _inconsistency(self) -> Proof | None:
        contradiction = (self._search or self.premises.root).contradiction
        return None if contradiction is None else Proof(FALSE, self._record, contradiction)
