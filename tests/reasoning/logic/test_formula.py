import copy
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import FALSE, TRUE, Atom, InputError, all_of, any_of, parse
from mesa_hunch.reasoning.logic.formula import (
    MAX_NESTING,
    And,
    Not,
    argument_value,
    as_literal,
    conjuncts,
    negate,
)

p, q, r = map(Atom, "pqr")


def test_operators_build_what_the_parser_reads():
    assert (~p & q | r) >> (p ^ q).iff(r) is parse("~p & q | r -> (p ^ q <-> r)")


def test_chains_are_flat_and_keep_their_order():
    assert ((p & q) & (r & p)).parts == (p, q, r, p)
    assert p & q is not q & p
    assert conjuncts(p | q) == (p | q,)


def test_empty_and_single_chains():
    assert (all_of([]), any_of([]), all_of([p]), any_of([p])) == (TRUE, FALSE, p, p)


def test_atoms_come_in_order_of_first_appearance():
    assert parse("r & (p -> r) | on(A,B)").atoms == (r, p, Atom("on", "A", "B"))


def test_literals():
    assert [as_literal(f) for f in (p, ~p, ~~p, p & q)] == [(p, True), (p, False), None, None]


@given(formulas())
def test_negation_is_the_opposite_everywhere(formula):
    for state in interpretations(formula.atoms):
        assert truth(negate(formula), state) != truth(formula, state)


@given(formulas())
def test_copies_are_the_same_object(formula):
    assert copy.deepcopy(formula) is formula
    assert pickle.loads(pickle.dumps(formula)) is formula  # noqa: S301


def test_misuse_is_explained():
    with pytest.raises(TypeError, match="no truth value"):
        bool(p)
    with pytest.raises(TypeError, match="use parse"):
        And(p, "q")
    with pytest.raises(AttributeError, match="immutable"):
        p.name = "q"


@pytest.mark.parametrize("names", [("",), ("1p",), ("AND",), ("p q",), ("on", object())])
def test_names_that_could_not_be_read_back_are_refused(names):
    with pytest.raises(InputError):
        Atom(*names)


@given(st.lists(st.text(max_size=6) | st.integers() | st.floats(), max_size=3))
def test_any_arguments_are_written_so_that_they_parse_back(arguments):
    atom = Atom("p", *arguments)
    assert parse(f"q & {atom}").parts[1] is atom
    for given_as, text in zip(arguments, atom.args, strict=True):
        if not isinstance(given_as, str) and math.isfinite(given_as) and abs(given_as) < 1e15:
            assert argument_value(text) == given_as


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("p('New York', “São Paulo”)", ["New York", "São Paulo"]),
        ("p(-3, +2.50, 2.0, -0.0)", [-3, 2.5, 2, 0]),
        ('p(007, 1e5, a-b, "2.50")', ["007", "1e5", "a-b", "2.50"]),
    ],
)
def test_spellings_of_arguments(text, arguments):
    assert parse(text) is Atom("p", *arguments)
    assert list(map(argument_value, parse(text).args)) == arguments


def test_nesting_is_limited():
    formula = p
    for _ in range(MAX_NESTING - 1):
        formula = Not(formula)
    assert parse(str(formula)) is formula
    with pytest.raises(InputError, match="nested"):
        Not(formula)


def test_size_is_limited_though_parts_are_shared():
    formula = p
    with pytest.raises(InputError, match="more than 1,000,000"):
        for _ in range(30):
            formula = formula >> formula
