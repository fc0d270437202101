"""Runs with no world: time, chance, births and deaths, limits, and users' actions."""

import re
import tracemalloc
from pathlib import Path

import pytest
from agentspeak_support import printed

from mesa_hunch.agents.agentspeak import Failure, internal_action, system
from mesa_hunch.agents.agentspeak.language.internal_actions import ACTIONS
from mesa_hunch.agents.agentspeak.runtime import agent, solver
from mesa_hunch.reasoning import InputError


def test_time_is_simulated_and_a_busy_agent_does_not_stop_it(tmp_path):
    text = """!sleep. !spin.
    +!sleep <- .wait(20); +woke; .wait(90000000); .date(Y,M,D); .time(H,_,_); .print(Y,M,D,H).
    +!spin <- while (not woke) { }; .print(system.time)."""
    assert printed(tmp_path, a=text) == ["20", "2000121"]


def test_chance_comes_from_the_seed(tmp_path):
    text = "!g. +!g <- .random(X); .shuffle([1,2,3,4,5,6],L); .print(X,L,math.random)."
    runs = [printed(tmp_path, seed=seed, a=text, b=text) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]
    assert runs[0][0] != runs[0][1]


def test_agents_are_created_found_and_killed(tmp_path):
    (tmp_path / "kid.asl").write_text(
        "!g. +!g <- .df_register(cook); .wait(5000); .print(late). "
        "+jag_shutting_down(T) <- .print(T)."
    )
    text = """!g. +provider(N,S) <- .print(N," ",S).
    +!g <- .df_subscribe(cook); .create_agent(kid,"kid.asl"); .create_agent(Kid,"kid.asl");
      .wait(9); .df_search(cook,L); .print(L,Kid); .kill_agent(kid); .kill_agent(Kid,1);
      .wait(2000); .all_names(All); .df_search(cook,None); .print(All,None)."""
    assert printed(tmp_path, a=text) == ["kid cook", "kid_1 cook", "[kid,kid_1]kid_1", "1", "[a][]"]


def test_stop_ends_every_agent(tmp_path):
    ticker = "!g. +!g <- .print(tick); .wait(100); !g."
    assert printed(tmp_path, a="!g. +!g <- .stopMAS(250).", b=ticker) == ["tick"] * 3


def test_a_goal_that_fails_for_good_is_reported_with_its_line(tmp_path):
    (warning,) = printed(tmp_path, a="!g.\n+!g <-\n  1 div 0 > 2.")
    assert re.search(r"\+!g failed.*divides by zero.*a\.asl:3", warning)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("!g. !k. +!g <- .wait(99). -!g <- .print(h). +!k <- .fail_goal(g).", ["h"]),
        ("!m. +!m <- !g; .print(on). +!g <- .fail_goal(g); .print(no). -!g.", ["on"]),
        ("!g. +!g <- if (X = 1 & false) { }; .print(X).", ["1"]),
        ("!g. +!g <- !!h; .drop_intention; .print(no). +!h <- .print(h).", ["h"]),
    ],
)
def test_an_intention_can_end_itself_or_another(text, expected, tmp_path):
    assert printed(tmp_path, a=text) == expected


def test_a_goal_that_calls_itself_last_needs_no_more_memory(tmp_path):
    def peak(turns):
        text = f"!m. +!m <- !g({turns},0,R); .print(R). +!g(0,S,S). +!g(N,S,R) <- !g(N-1,S+2,R)."
        tracemalloc.start()
        try:
            assert printed(tmp_path, a=text) == [str(2 * turns)]
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(4_000) < peak(400) + 20_000


def test_rules_and_goals_recurse_deeper_than_python(tmp_path):
    text = """even(0). even(N) :- N > 0 & not even(N-1). !m.
    +!m : even(3000) <- !sum(3000,S); .print(S).
    +!sum(0,0). +!sum(N,S) <- !sum(N-1,T); S = T+N."""
    assert printed(tmp_path, a=text) == ["4501500"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("+!g <- !g.", "still running after 20,000 reasoning cycles"),
        ("+!g <- !g; .print(never).", "goals are nested more than 500 deep"),
        ("+!g : p. p :- p.", "rules call each other more than 500 deep"),
        ("+!g : .range(X,1,9999) & X < 0.", "more than 5,000 inferences"),
        ("+!g <- !!g; !!g; .suspend.", "more than 500 messages, events and intentions"),
        ('+!g <- !d("ab"). +!d(S) <- .concat(S,S,T); !d(T).', "longer than 10,000,000"),
        ("+!g <- !d(0,a). +!d(2000,T) <- .print(T). +!d(N,T) <- !d(N+1,f(T)).", "too deeply"),
    ],
)
def test_a_runaway_program_meets_a_limit(text, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(agent, "MAX_DEPTH", 500)
    monkeypatch.setattr(solver, "MAX_CHOICE_POINTS", 500)
    monkeypatch.setattr(solver, "MAX_INFERENCES", 5_000)
    monkeypatch.setattr(system, "MAX_BACKLOG", 500)
    with pytest.raises(InputError, match=cause) as raised:
        printed(tmp_path, 20_000, a=f"!g.\n{text}")
    assert (Path(raised.value.file).name, raised.value.line) == ("a.asl", 2)


def test_a_python_function_is_an_action(tmp_path):
    @internal_action("test.split")
    def split(text, *, agent):
        yield from ([agent, word] for word in text.split())

    @internal_action("test.refuse")
    def refuse(number):
        if number:
            raise Failure("mine", "no")
        return False

    text = """!g. +!g <- for (test.split("a B",W)) { .print(W) }; !h(0); !h(1).
    +!h(N) <- test.refuse(N). -!h(_)[error(E)] <- .print(E)."""
    assert printed(tmp_path, me=text) == ["[me,a]", '[me,"B"]', "ia_failed", "mine"]


def test_actions_are_loaded_from_beside_the_program_and_a_bug_names_its_line(tmp_path):
    (tmp_path / "sums.py").write_text(
        "from mesa_hunch.agents.agentspeak import internal_action\n"
        "@internal_action('sums.inverse')\ndef inverse(x):\n    return 1 / x\n"
    )
    assert printed(tmp_path, a="!g. +!g <- sums.inverse(4,X); .print(X).") == ["0.25"]
    with pytest.raises(InputError, match=r"sums\.py, line 4: sums.inverse raised ZeroDivision"):
        printed(tmp_path, a="!g. +!g <- sums.inverse(0,X).")


def test_the_manual_lists_every_action():
    manual = (Path(__file__).parents[3] / "docs" / "agentspeak.md").read_text(encoding="utf-8")
    standard = {name for name in ACTIONS if name[0] == "."} - {".if_then_else", ".foreach", ".loop"}
    assert [name for name in standard if f"`{name}`" not in manual] == []
