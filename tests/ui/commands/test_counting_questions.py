import json
from pathlib import Path

import pytest

GREEKS = "forall x: man(x) -> mortal(x)\nman(socrates)\n~mortal(zeus)\n"


def answers(hunch, text, *arguments, name="kb.txt"):
    Path(name).write_text(text, encoding="utf-8")
    finished = hunch("ask", name, *arguments, "--json")
    assert finished.code == 0, finished.err
    return [json.loads(line) for line in finished.out.splitlines()]


@pytest.mark.parametrize("reasoner", ["resolution", "sat"])
def test_quantifiers_range_over_what_the_beliefs_name(hunch, reasoner):
    questions = ["mortal(socrates)", "forall x: man(x)", "exists x: ~man(x)"]
    found = answers(hunch, GREEKS, *questions, "--reasoner", reasoner)
    assert [each["formula"] for each in found] == questions
    assert [each["outcome"] for each in found] == ["proved", "refuted", "proved"]


def test_a_proof_keeps_the_quantifiers_as_they_were_written(hunch):
    (found,) = answers(hunch, GREEKS, "forall y: man(y)", "--proof")
    assert found["proof"]["claim"] == found["proof"]["steps"][-1]["text"] == "~(forall y: man(y))"
    assert found["proof"]["beliefs"] == ["forall x: man(x) -> mortal(x)", "~mortal(zeus)"]
    assert found["proof"]["lines"] == [1, 3]


def test_the_objects_can_be_listed(hunch):
    (closed,) = answers(hunch, "p(a)\n", "forall x: p(x)")
    (wider,) = answers(hunch, "p(a)\n", "forall x: p(x)", "--objects", "a,b")
    assert (closed["source"], wider["outcome"]) == ("belief", "undetermined")
    assert "range over a\n" in hunch("ask", "kb.txt", "forall x: p(x)").err


def test_an_object_that_only_a_question_names_is_one_of_all(hunch, tmp_path):
    (tmp_path / "asked.txt").write_text("mortal(plato)\n")
    found = answers(hunch, "forall x: mortal(x)\n", "mortal(zeno)", "--questions", "asked.txt")
    assert [(one["answer"], one["confidence"]) for one in found] == [(True, 1.0)] * 2


def test_with_blocks_they_range_over_the_blocks(hunch):
    text = (
        "forall x: clear(x) | x = B\nat most 2 of (ontable(a), AonTbl, BonTbl)\nCcovered | BonTbl"
    )
    found = answers(hunch, text, "on(A,B)", "exists x: on(B,x)", "--blocks", "3")
    assert [each["outcome"] for each in found] == ["proved", "refuted"]


@pytest.mark.parametrize(
    "text",
    [
        "{0}\n{1}\n",
        "{0},true\n{1},yes\n",
        "true;{0}\n1;{1}\n",
        "formula,truth,note\n{0},true,(first\n{1},true,second)\n",
        'truth,formula\ntrue,"{0}"\ntrue,"{1}"\n',
    ],
)
def test_commas_in_counts_and_quantifiers_need_no_quotes(hunch, text):
    count = "on(a,b) & exactly 1 of (t, f, [y | on(a,b)], value)"
    text = text.format(count, "forall x, y, n: on(x,y) -> ~on(y,n)")
    found = answers(hunch, text, "t", "on(b,a)", name="kb.csv")
    assert [each["outcome"] for each in found] == ["refuted", "refuted"]


def test_a_conflict_shows_a_quantified_line_as_it_was_written(hunch):
    Path("kb.txt").write_text(GREEKS + "man(zeus)\n")
    assert "line 1: forall x: man(x) -> mortal(x)" in hunch("check", "kb.txt").out


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("q\nforall x: p(x)", [], "kb.txt, line 2: forall and exists need objects"),
        ("q", ["--blocks", "3", "--objects", "a"], "leave out --objects"),
        ("q\nforall x: on(x,Z)", ["--blocks", "3"], "line 2: there is no block 'Z'"),
        ("forall x: p(x)\nformula,truth\nq,true", [], "line 1: a formula stands above"),
        ("forall x, y, z: p(x,y,z)\n" * 3, ["--blocks", "99"], "line 3: over 99 objects"),
    ],
)
def test_what_cannot_be_grounded_is_refused_with_its_line(hunch, text, options, message):
    Path("kb.txt").write_text(text)
    finished = hunch("ask", "kb.txt", "q", *options)
    assert (finished.code, message in finished.err) == (2, True), finished.err
