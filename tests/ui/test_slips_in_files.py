"""What editors and habits do to a scenario, PDDL or a project is refused with its cause."""

import re

import pytest

DOMAIN = """(define (domain doors) (:types door) (:predicates (inside))
  (:action enter :parameters (?d - door) :effect (and (inside) (increase (total-cost) 2.5))))"""
PROBLEM = "(define (problem one) (:domain doors)\n(:objects red - door) (:init) (:goal (inside)))"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.toml", "", "a.toml: the file is empty"),
        ("a.mas2j", "\n", "a.mas2j: the file is empty"),
        ("a.toml", "seed = 1\nname = “mine”", "line 2, column 8: .*typographic quote"),
        ("a.toml", "seed\xa0= 1", "special space"),
        ("a.toml", "[costs]\nlook = 2,5\n", "decimal point"),
        ("a.toml", "[agent]\ntalks = False", "small letters"),
        ("a.toml", "```toml\nseed = 1\n```", "Markdown"),
        ("a.toml", r'code_folder = "C:\Users\me"', "in a path, write /"),
        ("a.toml", r'world = {kind = "pddl", domain = "my\new.pddl"}', "in a path, write /"),
        ("a.asl.txt", "!greet.", "rename it a.asl"),
        ("a.asl", r"{\rtf1\ansi !greet.}", "save it as plain text"),
    ],
)
def test_a_slip_is_named(hunch, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, encoding="utf-8")
    finished = hunch("run", name, "--no-logs")
    assert finished.code == 2
    assert re.search(cause, finished.err)


@pytest.mark.parametrize(
    ("domain", "problem", "cause"),
    [
        (DOMAIN, PROBLEM.replace(" - ", " – "), "p.pddl, line 2: this is a typographic dash"),
        (DOMAIN.replace("2.5", "2,5"), PROBLEM, "such as 2.5; found '2,5'"),
        (DOMAIN, PROBLEM.replace(" - door", ""), "no action can ever be taken"),
    ],
)
def test_a_slip_in_pddl_is_named(hunch, tmp_path, domain, problem, cause):
    (tmp_path / "d.pddl").write_text(domain, encoding="utf-8")
    (tmp_path / "p.pddl").write_text(problem, encoding="utf-8")
    assert cause in hunch("run", "d.pddl", "p.pddl", "--no-logs").err
