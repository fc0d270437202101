"""AgentSpeak in the forms that people publish. The programs are model-written."""

from pathlib import Path

import pytest
from agentspeak_support import printed

from mesa_hunch.agents.agentspeak import System, read_agents
from mesa_hunch.reasoning import InputError

PUBLISHED = Path(__file__).parent / "published"


def run(path):
    lines, warnings = [], []
    say, warn = (lambda _, text: lines.append(text)), (lambda _, text: warnings.append(text))
    System(read_agents(path), 0, say, warn).run()
    return lines, warnings


@pytest.mark.parametrize(
    ("name", "lines", "warned_of"),
    [
        ("missing-semicolon.asl", ["packing", "outside"], []),
        ("steps-without-semicolons.asl", ["dealt 1"], []),
        ("bracketed-steps.asl", ["hello", "again", "done"], []),
        ("qualified-action.asl", ["hello"], []),
        ("printf-boolean.asl", ["open: true"], []),
        ("unused-java-action.asl", ["hello"], ["asl:3: maps.shortest"]),
        ("template-includes.asl", ["hello"], ["common-cartago", "common-moise"]),
        ("options.mas2j", ["hello"], []),
        ("many-beliefs.asl", ["done"], []),
    ],
)
def test_a_published_form_runs(name, lines, warned_of):
    said, warnings = run(PUBLISHED / name)
    assert said == lines
    assert all(part in warning for part, warning in zip(warned_of, warnings, strict=True))


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("X = 7 mod 4\n.print(X) ?p(Y) !h(Y) .print(X -1)", ["3", "1", "2"]),
        (
            "!h(1) if (p(2)) { !h(2) } else if (p(1)) { !h(3) !h(4) } +p(5) ?p(X) !h(X)",
            list("1345"),
        ),
        ("(+p(2); (?p(X); !h(X))); (X + 1) * 2 > 5; !h(3)", ["2", "3"]),
        ("+p(2) // a comment\n.print(a) /* another */ .print(b)", ["a", "b"]),
        ('.printf("%b %B %S %5b", false, 0, a, true)', ["false TRUE A  true"]),
    ],
)
def test_steps_run_in_order_however_they_are_joined(body, lines, tmp_path):
    assert printed(tmp_path, a=f"p(1).q(2). !g. @g(1) +!g <- {body}. +!h(X) <- .print(X).") == lines


@pytest.mark.parametrize("step", ["my.act(X)", "X = my.f(1) + 1", "my.f(1) > 0", ".map.create(M)"])
def test_a_step_that_needs_java_fails_when_it_is_reached(step, tmp_path):
    text = f"!g. +!g <- .print(a); {step}; .print(b). -!g[error_msg(M)] <- .print(M)."
    warning, first, cause = printed(tmp_path, a=text)
    assert first == "a"
    assert cause in warning


def test_a_name_with_a_dot_can_be_data(tmp_path):
    text = "file(notes.txt). !g. +!g : file(F) & F == notes.txt <- .print(F)."
    assert printed(tmp_path, a=text)[1:] == ["notes.txt"]


def test_agents_that_share_a_program_are_warned_once(tmp_path):
    (tmp_path / "a.asl").write_text("+!g <- my.act.")
    (tmp_path / "p.mas2j").write_text("MAS p { agents: a [colour=red] #3; }")
    missing, option = run(tmp_path / "p.mas2j")[1]
    assert "my.act" in missing
    assert "the option colour" in option


def test_a_registered_function_is_computed_by_its_rule_in_included_files_too(tmp_path):
    (tmp_path / "use.asl").write_text("+!g : my.twice(2) > 3 <- .print(my.twice(4) + 1).")
    text = '{register_function("my.twice", 1, "twice")} twice(X, 2*X). !g. {include("use.asl")}'
    assert printed(tmp_path, a=text) == ["9"]


def test_an_include_is_found_anywhere_in_the_project_unless_two_files_fit(tmp_path):
    files = {"main/a.asl": '{ include("b.asl") }', "lib/b.asl": "!g. +!g <- .print(b)."}
    for name, text in files.items():
        (tmp_path / "src/asl" / name).parent.mkdir(parents=True)
        (tmp_path / "src/asl" / name).write_text(text)
    assert run(tmp_path / "src/asl/main/a.asl") == (["b"], [])
    (tmp_path / "src/asl/b.asl").write_text("")
    with pytest.raises(InputError, match="there is no file"):
        run(tmp_path / "src/asl/main/a.asl")


def test_a_module_has_its_own_beliefs_and_plans_in_each_namespace(tmp_path):
    (tmp_path / "src/asl/parts").mkdir(parents=True)
    (tmp_path / "src/asl/parts/counter.asl").write_text("""
        { begin namespace(priv, local) } step(2). { end }
        count(0).
        @add +!add : count(N) & priv::step(S) <- -+count(N + S); !default::tell(this_ns).
        +!total(N) <- .findall(X, ::count(X), [N]).
    """)
    (tmp_path / "src/asl/parts/main.asl").write_text("""
        { include("parts/counter.asl", a) } { include("parts/counter.asl", b) }
        count(9). a::~done. !go.
        +!go <- !a::add; !a::add; !b::add; .include("counter.asl", C); !C::add; !C::total(T);
            .findall([S, N], S::count(N) & .member(S, [a, b, default]), L); .sort(L, Sorted);
            .print(Sorted, T); if (not priv::step(_) & not ~done & S::~done) { .print(S::~done) }.
        +!tell(_).
        +S::count(4) <- .print(S, " is at 4").
    """)
    assert run(tmp_path / "src/asl/parts/main.asl") == (
        ["a is at 4", "[[a,4],[b,2],[default,9]]2", "a::~done"],
        [],
    )
