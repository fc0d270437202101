import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, interpretations, truth

from mesa_hunch.reasoning import FALSE, TRUE, Atom, all_of, holds, parse
from mesa_hunch.reasoning.logic.evaluation import evaluate, substitute

ATOMS = tuple(map(Atom, "pqrst"))
STATES = list(interpretations(ATOMS))


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("p & q", "0001"),
        ("p | q", "0111"),
        ("p ^ q", "0110"),
        ("p -> q", "1101"),
        ("p <-> q", "1001"),
    ],
)
def test_truth_tables(text, table):
    assert "".join(str(int(holds(parse(text), s))) for s in interpretations(ATOMS[:2])) == table


@given(formulas())
def test_all_states_at_once_agree_with_one_at_a_time(formula):
    columns = {atom: sum((atom in s) << bit for bit, s in enumerate(STATES)) for atom in ATOMS}
    expected = [truth(formula, state) for state in STATES]
    bits = evaluate(formula, columns, (1 << len(STATES)) - 1)
    assert bits == sum(value << bit for bit, value in enumerate(expected))
    assert [holds(formula, state) for state in STATES] == expected


@given(formulas(), st.dictionaries(st.sampled_from(ATOMS), formulas(max_leaves=3)))
def test_substitution_is_simultaneous(formula, values):
    result = substitute(formula, values)
    for state in STATES:
        inner = {atom for atom in ATOMS if truth(values.get(atom, atom), state)}
        assert truth(result, state) == truth(formula, inner)


@given(formulas(), st.dictionaries(st.sampled_from(ATOMS), st.sampled_from([TRUE, FALSE])))
def test_constants_are_folded_away(formula, values):
    result = substitute(formula, values)
    assert not set(values) & set(result.atoms)
    assert result in (TRUE, FALSE) or not any(word in str(result) for word in ("true", "false"))


def test_a_long_chain_needs_no_deep_recursion():
    atoms = [Atom(f"x{index}") for index in range(10_000)]
    assert holds(all_of(atoms), set(atoms))
    assert substitute(all_of(atoms), dict.fromkeys(atoms[1:], TRUE)) is atoms[0]
