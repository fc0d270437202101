"""Reading programs and projects: mistakes, what is left out, and text that is nonsense."""

import re
from pathlib import Path

import pytest
from agentspeak_support import printed
from hypothesis import given, settings
from hypothesis import strategies as st

from mesa_hunch.agents.agentspeak import read_agents
from mesa_hunch.agents.agentspeak.language.internal_actions import ACTIONS
from mesa_hunch.agents.agentspeak.language.parser import parse_program, parse_term
from mesa_hunch.agents.agentspeak.language.terms import show
from mesa_hunch.reasoning import InputError

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.asl"))
TEXTS = [re.sub("//.*", "", path.read_text()) for path in PROGRAMS]
TOKENS = [re.findall(r'"[^"\n]*"|[\w.]*\w|<-|:-|\S', text) for text in TEXTS]
ODD = [*"{}[]()|&~@;:.!?+-^_'\"\\é", "::", "<:", "/*", "1e999", "not", "else", "include"]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("{ namespace(a, b) }", 3, r"write namespace\(name\)"),
        ('+!g <- .print("a").print("b").', 20, "is a ';' missing before .print"),
        ('+!g : ready .print("a").', 13, "'.print' is not expected"),
        ('+!g <- .print("a") +done.', 20, "is a ';' or a '.' missing before the"),
        ("+!g <- X != 1.", 10, r"\\=="),
        ("{ begin bc(g) } +!g. { end }", 1, "the directive begin"),
        ('{ register_function("my.f", "f") }', 1, "write register_function"),
        ("+!g <- !a |&| !b.", 11, "forks"),
        ("+!g <: done <- a.", 5, "goal conditions"),
        ("+!g <- a. { +!h <- b. }", 21, "plans inside a plan"),
        ("+!g <- .prnt(a).", 8, r"did you mean \.print"),
        ("+!g : .wait(1).", 1, "cannot be used in a context"),
        ("+!g <- .print(“a”).", 15, "typographic quote"),
        ('+!g <- .print("a).', 15, "string is never closed"),
        ("+!g : X != 1.", 9, r"\\=="),
        ("+!g <- a", 9, "ends too soon"),
        ("p /* q.", 3, "comment is never closed"),
        ("+!g <- X = a + 1.", 14, "needs numbers"),
        ("@l +!g. @l +!h.", 9, "already used"),
        ('{ include("a.asl") }', 1, "includes itself"),
        ('{ include("none.asl") }', 1, "there is no file"),
        ("p(" + "f(" * 300 + "a" + ")" * 301 + ".", None, "nested more than 200 deep"),
    ],
)
def test_a_mistake_or_what_is_left_out_is_named_with_its_place(text, column, cause, tmp_path):
    (tmp_path / "a.asl").write_text(f"fine.\n{text}", encoding="utf-8")
    with pytest.raises(InputError, match=cause) as raised:
        read_agents(tmp_path / "a.asl")
    error = raised.value
    assert (Path(error.file).name, error.line, column and error.column) == ("a.asl", 2, column)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("environment: my.World(1) agents: a;", "my.World is in Java.*--env env.py:World"),
        ("agents: a agentClass my.Agent;", "'agentClass' needs Java"),
        ('infrastructure: Jade(host("x"), port(1)) agents: a;', "infrastructure Jade"),
        ("agents: a [events=requeue];", "the option events"),
        ('agents: a [goals="1"];', "goals: each must be a literal"),
        ("agents: b;", "there is no file 'b.asl'"),
        ("agents: a #10001;", "at most 10,000 agents"),
        ("agents: a", "is not expected"),
    ],
)
def test_a_project_that_cannot_run_says_why(text, cause, tmp_path):
    (tmp_path / "a.asl").write_text("")
    (tmp_path / "p.mas2j").write_text(f"MAS p {{\n{text} }}")
    with pytest.raises(InputError, match=cause) as raised:
        read_agents(tmp_path / "p.mas2j")
    assert raised.value.line == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(encoding, tmp_path):
    (tmp_path / "a.asl").write_bytes('// é\r\np("café").\r\n'.encode(encoding))
    assert list(map(show, read_agents(tmp_path / "a.asl")["a"].beliefs)) == ['p("café")']


def test_a_plan_as_it_is_shown_reads_back_the_same():
    sentences = [one for path in PROGRAMS for one in parse_program(path.read_text())]
    plans = [show(one) for one in sentences if one.functor == "plan"]
    simple = [text for text in plans if not re.search(r"\.(if_then_else|foreach|loop)|\n", text)]
    assert len(simple) > 100
    assert [show(parse_term(text)) for text in simple if "<-" in text] == [
        text for text in simple if "<-" in text
    ]


@settings(max_examples=150)
@given(st.sampled_from(TOKENS), st.data())
def test_damaged_text_is_read_or_refused_with_a_place(tokens, data):
    start = data.draw(st.integers(0, len(tokens)))
    patch = data.draw(st.lists(st.sampled_from(ODD + tokens), max_size=3))
    text = " ".join([*tokens[:start], *patch, *tokens[start + data.draw(st.integers(0, 2)) :]])
    try:
        parse_program(text, "a.asl")
    except InputError as error:
        assert error.line >= 1
        assert error.column >= 1


TERMS = """X _ -1 1e999 0/0 a main askOne "" "(" [] [a,1] [X|Y] f(X)[k|T] ~X {+!g} {+X} {} {a;b}
{p:-q} {@L+!T:C<-B} (a&b) X+1 .print(a)""".split()  # noqa: SIM905


@settings(max_examples=250)
@given(
    st.sampled_from(sorted(name for name in ACTIONS if name[0] == ".")),
    st.lists(st.sampled_from(TERMS), min_size=1, max_size=4),
)
def test_a_misused_action_never_crashes_the_interpreter(tmp_path_factory, name, arguments):
    text = f"p(1). !g. +!g <- {name}({','.join(arguments)}); .print(on). -!g <- .print(failed)."
    try:
        printed(tmp_path_factory.getbasetemp(), 200, main=text)
    except InputError as error:
        assert error.line == 1


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('Z =.. [X,"+!g",{X},{}]; .add_plan(Z)', "failed"),
        ("!h[hard_deadline(0/0)]; .print(on)", "on"),
        (".print(1 div 0)", "failed"),
        ("{ H; _ } = { .print(on); b }; H", "on"),
    ],
)
def test_what_fuzzing_found(body, expected, tmp_path):
    text = f"!g. +!g <- {body}. +!h <- .wait(1). -!g <- .print(failed)."
    assert printed(tmp_path, a=text) == [expected]
