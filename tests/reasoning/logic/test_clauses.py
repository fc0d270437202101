from hypothesis import given
from support import formulas, interpretations, truth

from mesa_hunch.reasoning.logic.clauses import ClauseForm, LawClauses
from mesa_hunch.reasoning.logic.formula import Atom, Xor, any_of
from mesa_hunch.reasoning.logic.laws import Laws
from mesa_hunch.reasoning.logic.parser import parse


def satisfied(form, clauses, state):
    return all(
        any(truth(form.meaning(literal >> 1), state) != literal & 1 for literal in clause)
        for clause in clauses
    )


@given(formulas())
def test_clauses_say_what_the_formula_says_and_definitions_say_nothing(formula):
    form = ClauseForm()
    clauses, definitions = form.clauses(formula), form.definitions()
    for state in interpretations(formula.atoms):
        assert satisfied(form, clauses, state) == truth(formula, state)
        assert satisfied(form, definitions, state)


def test_clause_form_is_linear():
    pairs = any_of(Atom("x", i) & Atom("y", i) for i in range(30))
    parity = Xor(*(Atom("x", i) for i in range(1000)))
    for formula in (pairs, parity):
        form = ClauseForm()
        clauses = form.clauses(formula) + form.definitions()
        assert sum(map(len, clauses)) <= 12 * formula.size


def test_a_formula_that_is_clauses_already_gets_no_new_variables():
    form = ClauseForm()
    assert len(form.clauses(parse("(a & b -> c | d) & ~(a | ~d)"))) == 3
    assert form.definitions() == []


def test_extending_a_form_leaves_its_base_alone():
    base = Laws(["p | q"]).shared(LawClauses).form
    before = dict(base.literals), base.variables
    form = ClauseForm(base)
    form.clauses(parse("~p ^ (q & r)"))
    form.definitions()
    assert (base.literals, base.variables) == before
    assert form.literal(Atom("p")) == base.literal(Atom("p"))
