from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import interpretations, truth

from mesa_hunch.reasoning import Atom, InputError, Laws, ResolutionReasoner, check_proof, parse
from mesa_hunch.reasoning.logic.parser import parse_as_written
from mesa_hunch.reasoning.logic.quantifiers import objects_named

# One object is named as a variable is, which must not confuse the two.
OBJECTS = ["a", "y"]
ATOMS = [Atom("r", *pair) for pair in product(OBJECTS, repeat=2)]


def sentences():
    """Pairs of a text and its meaning: a function of the true pairs and the variables' values."""

    def related(s, t):
        return f"r({s},{t})", lambda true, env: (env.get(s, s), env.get(t, t)) in true

    def quantify(universal, name, body):
        def meaning(true, env):
            cases = [
                body[1](true, env | {name: one}) != ((one, "a") in true and one != "a")
                for one in OBJECTS
            ]
            return all(cases) if universal else any(cases)

        word = "forall" if universal else "exists"
        return f"({word} {name}: ({body[0]}) ^ r({name},a) & {name} != a)", meaning

    def one_of(left, right):
        text = f"exactly 1 of ({left[0]}, ~{right[0]})"
        return text, lambda *given: left[1](*given) == right[1](*given)

    terms = st.sampled_from("xya")
    return st.recursive(
        st.builds(related, terms, terms),
        lambda inner: (
            st.builds(quantify, st.booleans(), st.sampled_from("xy"), inner)
            | st.builds(one_of, inner, inner)
        ),
        max_leaves=4,
    )


@given(sentences())
def test_grounding_keeps_the_first_order_meaning(sentence):
    text, meaning = sentence
    written = parse_as_written(text)
    assert parse_as_written(str(written)) is written
    formula = parse(text, OBJECTS)
    for state in interpretations(ATOMS):
        assert truth(formula, state) == meaning({atom.args for atom in state}, {})


@pytest.mark.parametrize(
    ("text", "grounded"),
    [
        ("forall x: p(x) -> q", "(p(A) -> q) & (p(B) -> q)"),
        ("(forall x: p(x)) -> q", "p(A) & p(B) -> q"),
        ("q & not EXISTS x: p(x) | r", "q & ~(p(A) | r | p(B))"),
        ("exists x, y: x ≠ y & r(x,y)", "r(A,B) | r(B,A)"),
        ("∀x: ∃y: x == y & r(x,y)", "r(A,A) & r(B,B)"),
        ("(forall x: p(x)) | q(x)", "p(A) & p(B) | q(x)"),
        ("at most 1 of (exists x: p(x), q)", "at most 1 of (p(A) | p(B), q)"),
    ],
)
def test_scope_and_spellings(text, grounded):
    assert str(parse(text, ["A", "B"])) == grounded


def test_objects_may_be_numbers_or_cells():
    assert str(parse("forall x: lit(x)", range(2))) == "lit(0) & lit(1)"
    assert str(parse("exists c: at(bo,c)", [(0, 1), (1, 1)])) == "at(bo,0,1) | at(bo,1,1)"


@pytest.mark.parametrize(
    ("text", "objects", "cause"),
    [
        ("forall x: p(x)", [], "need objects to range over"),
        ("forall x: p(x)", "A,B", "a list of objects"),
        ("forall x p(x)", ["A"], "expected ',' or ':'"),
        ("forall X: p(x)", ["A"], "X is never used"),
        ("forall x, x: p(x)", ["A"], "x is listed twice"),
        ("forall x: x != a -> p(x)", ["A"], "a is neither a variable nor an object"),
        ("p = q", ["p", "q"], "write <->"),
        ("forall x: p(x)", [object()], "cannot be an argument"),
        ("forall u, v, w, x, y, z: p(u,v,w,x,y,z)", range(100), "over 100 objects"),
    ],
)
def test_what_cannot_be_grounded_is_refused(text, objects, cause):
    with pytest.raises(InputError, match=cause):
        parse(text, objects)


def test_variables_are_not_objects():
    formulas = map(parse_as_written, ["forall x: r(x,b)", "p(x) & exists y: r(a,y)"])
    assert objects_named(formulas) == ["b", "x", "a"]


def test_a_proof_cites_a_quantified_law_as_it_was_written():
    laws = Laws(["forall x: man(x) -> mortal(x)"], objects=["socrates", "zeus"])
    beliefs, question = [parse("~mortal(zeus)")], parse("exists x: ~man(x)", laws.objects)
    reasoner = ResolutionReasoner(laws)
    reasoner.load(beliefs)
    proof = reasoner.ask(question).proof
    assert check_proof(proof, laws, beliefs, question)
    assert "law: forall x: man(x) -> mortal(x)" in str(proof)
