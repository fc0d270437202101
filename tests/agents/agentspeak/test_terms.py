from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from mesa_hunch.agents.agentspeak.language.terms import ListTerm, Structure, Var, substitute
from mesa_hunch.agents.agentspeak.language.unification import unify

X, Y = Var("X"), Var("Y")
terms = st.recursive(
    st.sampled_from([X, Y, 1.0, "a"]),
    lambda parts: st.lists(parts, max_size=2).flatmap(
        lambda some: st.sampled_from([Structure("f", tuple(some)), ListTerm(some)])
    ),
    max_leaves=4,
)


@given(terms, terms)
def test_unification_makes_terms_equal_and_misses_no_solution(left, right):
    bindings = {}
    if unify(left, right, bindings):
        assert substitute(left, bindings) == substitute(right, bindings)
        return
    assert bindings == {}
    for x, y in product([1.0, "a", Structure("f"), ListTerm()], repeat=2):
        assert substitute(left, {X: x, Y: y}) != substitute(right, {X: x, Y: y})


def test_the_tails_of_a_list_share_its_items():
    items, bindings = ListTerm([1.0, 2.0, 3.0]), {}
    assert unify(ListTerm([1.0], X), items, bindings)
    assert unify(ListTerm([2.0], Y), X, bindings)
    assert bindings[Y] == ListTerm([3.0])
    assert bindings[Y]._all is items._all
