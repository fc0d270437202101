import pickle
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.solvers import Minisat22
from support import counting_formulas, interpretations, truth

from mesa_hunch.reasoning import (
    FALSE,
    TRUE,
    Atom,
    InputError,
    at_least,
    at_most,
    exactly,
    holds,
    parse,
)
from mesa_hunch.reasoning.logic.clauses import ClauseForm
from mesa_hunch.reasoning.logic.evaluation import evaluate, substitute

CELLS = [Atom("mine", number) for number in range(256)]


def solver_for(formula):
    """MiniSat with the formula's clauses, and the signed literal of any atom."""
    form, solver = ClauseForm(), Minisat22()

    def signed(literal):
        return (literal // 2 + 1) * (-1 if literal % 2 else 1)

    for clause in [(0,), *form.clauses(formula), *form.definitions()]:
        solver.add_clause([*map(signed, clause)])
    return solver, lambda atom: signed(form.literal(atom))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("exactly 4 of (a,b,c,d,e,f,g,h)", "exactly 4 of (a, b, c, d, e, f, g, h)"),
        ("AT  Most 01 OF [on(A,B), not q]", "at most 1 of (on(A,B), ~q)"),
        ("p & at least 1 of (a -> b, (c)) | q", "p & at least 1 of (a -> b, c) | q"),
        ("exactly 1 of(at most 0 of (a), exactly)", "exactly 1 of (at most 0 of (a), exactly)"),
    ],
)
def test_a_count_is_printed_as_a_count(text, printed):
    assert str(parse(text)) == printed


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("exactly(2,a,b)", "exactly(2,a,b)"),
        ("exactly (2, a, b)", "exactly(2,a,b)"),
        ("exactly and at or of", "exactly & at | of"),
        ("exactly ->least", "exactly -> least"),
        (
            "forall implies exists(x) IFF exists xor forall",
            "forall -> exists(x) <-> exists ^ forall",
        ),
        ("exactly2 | forallx", "exactly2 | forallx"),
    ],
)
def test_the_new_words_still_name_atoms(text, printed):
    assert str(parse(text)) == printed


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("exactly two of (a, b)", 9, "a whole number in digits, found 'two'"),
        (f"exactly {'9' * 5000} of (a)", 9, "a whole number"),
        ("at most 1 (a, b)", 11, "expected 'of'"),
        ("at most 1 of a, b", 14, "a list of formulas in brackets"),
        ("at most 1 of ()", 15, "expected a formula"),
        ("at most 1 of (a b)", 17, "',' or ')'"),
        ("a, b", 2, "expected a connective"),
    ],
    ids=range(7),
)
def test_errors_point_at_their_column(text, column, cause):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert (caught.value.column, cause in caught.value.cause) == (column, True)


@given(counting_formulas())
def test_a_count_survives_printing_and_copying(formula):
    assert parse(str(formula)) is formula
    assert pickle.loads(pickle.dumps(formula)) is formula  # noqa: S301


@given(counting_formulas())
def test_values_agree_with_the_truth_table(formula):
    states = list(interpretations(formula.atoms))
    columns = {
        atom: sum((atom in state) << row for row, state in enumerate(states))
        for atom in formula.atoms
    }
    bits = evaluate(formula, columns, (1 << len(states)) - 1)
    assert bits == sum(truth(formula, state) << row for row, state in enumerate(states))
    assert all(holds(formula, state) == truth(formula, state) for state in states)


@given(counting_formulas(), st.dictionaries(st.sampled_from("pqrst").map(Atom), st.booleans()))
def test_fixing_atoms_keeps_the_value(formula, fixed):
    rest = substitute(formula, {atom: TRUE if value else FALSE for atom, value in fixed.items()})
    assert fixed.keys().isdisjoint(rest.atoms)
    true = {atom for atom, value in fixed.items() if value}
    for state in interpretations([atom for atom in formula.atoms if atom not in fixed]):
        assert truth(rest, state) == truth(formula, state | true)


@given(counting_formulas())
def test_the_clauses_have_a_model_in_just_the_states_where_the_formula_holds(formula):
    solver, literal = solver_for(formula)
    for state in interpretations(formula.atoms):
        assumed = [literal(atom) if atom in state else -literal(atom) for atom in formula.atoms]
        assert solver.solve(assumed) == truth(formula, state)


@pytest.mark.parametrize("make", [exactly, at_most, at_least])
def test_unit_propagation_draws_every_consequence_of_a_count(make):
    atoms = CELLS[:5]
    for bound in range(1, 5):
        formula = make(bound, atoms)
        solver, literal = solver_for(formula)
        models = [state for state in interpretations(atoms) if truth(formula, state)]
        for values in product([None, True, False], repeat=len(atoms)):
            known = {a: value for a, value in zip(atoms, values, strict=True) if value is not None}
            left = [m for m in models if all((a in m) == value for a, value in known.items())]
            fits, drawn = solver.propagate([literal(a) * (2 * v - 1) for a, v in known.items()])
            assert fits == bool(left)
            for atom in atoms if left else ():
                settled = len({atom in model for model in left}) == 1
                assert (abs(literal(atom)) in map(abs, drawn)) == settled


def test_forty_of_256_stays_small():
    total = exactly(40, CELLS)
    assert total.size == 257
    assert str(total) == f"exactly 40 of ({', '.join(map(str, CELLS))})"
    assert [holds(total, CELLS[:count]) for count in (39, 40, 41)] == [False, True, False]
    form = ClauseForm()
    assert len(form.clauses(total) + form.definitions()) < 2 * 256 * 41


def test_a_count_of_nothing_is_a_constant():
    counts = [exactly(0, []), exactly(1, []), at_most(1, []), at_least(0, []), at_least(1, [])]
    assert counts == [TRUE, FALSE, TRUE, TRUE, FALSE]


@pytest.mark.parametrize("bound", [-1, 1.5, "2", None])
def test_a_bound_is_a_whole_number(bound):
    with pytest.raises(InputError, match="whole number, 0 or more"):
        exactly(bound, CELLS)


def test_a_count_past_the_limit_is_refused():
    atoms = [Atom("x", number) for number in range(1000)]
    assert at_most(249, atoms).size == at_least(999, atoms).size == 1001
    with pytest.raises(InputError, match="at most 250 of 1,000 formulas is too large"):
        at_most(250, atoms)


def test_the_deepest_count_can_be_printed_evaluated_and_put_in_clauses():
    formula = parse("exactly 1 of (q, " * 199 + "p" + ")" * 199)
    assert parse(str(formula)) is formula
    assert holds(formula, {Atom("p")})
    assert substitute(formula, {Atom("q"): FALSE}) is Atom("p")
    assert solver_for(formula)[0].solve()
