"""Programs in the block world and the cave: the six rules, goals, the log and the commands."""

import json
import re
from pathlib import Path

import mesa
import pytest

from mesa_hunch.agents import BDIAgent, Desire, Strategy
from mesa_hunch.agents.strategies.answers import Answer, Source
from mesa_hunch.reasoning import Guess, InputError, parse
from mesa_hunch.scenarios import HunchModel, compare, fork_run, run_scenario
from mesa_hunch.worlds.blocks import BlockSettings, BlockWorld

EXAMPLES = Path(__file__).parents[3] / "examples"
BLOCKS = str(EXAMPLES / "blocks.asl")
# B is on A and D is on C.
WORLD = {"start": [["A", "B"], ["C", "D"]], "goal": "none", "sight": []}


def guessing(*true):
    """A strategy that proves what it can, and otherwise guesses that just these are true."""

    class Fixed(Strategy):
        def answer(self, question, answerer):
            answer = answerer.prove(Answer(question.formula), None)
            if answer.value is not None or question.sure:
                return answer
            text = str(question.formula)
            confidence = 0.6 + 0.1 * true.index(text) if text in true else 0.9
            guess = Guess(text in true, confidence)
            return Answer(question.formula, guess.answer, Source.GUESS, confidence, guess=guess)

    return Fixed


class Ran:
    def __init__(self, folder, text, world=(), steps=30, **agent):
        (folder / "a.asl").write_text(text)
        agent = {"plans": str(folder / "a.asl"), **agent}
        self.model = HunchModel({"steps": steps, "world": WORLD | dict(world), "agent": agent})
        self.notes, self.actions, self.asked = [], [], []
        while self.model.running:
            self.model.step()
            journal = self.model.team[0].journal
            self.notes += journal.notes
            self.actions += [str(journal.action)] if journal.action else []
            self.asked += [one.answer for one in journal.asked.values()]
        self.printed = [note.detail for note in self.notes if note.event == "printed"]
        self.events = [note.event for note in self.notes]


def test_a_predicate_of_the_world_is_open_and_any_other_is_closed(tmp_path):
    text = """!g. +!g <- for (.member(F, [on(b,a), on('B',a), ~on(b,c), on(a,a), clear(table),
      covered(a), not mine, on(d,c), ~on(d,c)])) { if (.known(F)) { .print(F) } }."""
    ran = Ran(tmp_path, text, {"sight": ["B"]})
    expected = ["on(b,a)", "on('B',a)", "~on(b,c)", "clear(table)", "covered(a)", "not (mine)"]
    assert (ran.printed, ran.actions) == (expected, [])


def test_a_programs_own_rule_wins_over_an_alias(tmp_path):
    text = "clear(X) :- X = a. !g. +!g <- .findall(X, clear(X), L); .print(L)."
    assert Ran(tmp_path, text, {"sight": 1.0}).printed == ["[a]"]


def test_instances_are_stored_then_proved_then_guessed_by_confidence(tmp_path):
    text = """!g. +!g <- for (on(X,table)[|How]) { .print(X,How) }."""
    knows = ["on(D,Table)", "on(C,Table) | on(C,D)", "~covered(D)"]
    ran = Ran(tmp_path, text, strategy=guessing("on(A,Table)", "on(B,Table)"), knows=knows)
    assert ran.printed == [
        "d[source(self)]",
        "c[confidence(1),proved]",
        "b[confidence(0.7),guessed]",
        "a[confidence(0.6),guessed]",
    ]


def test_a_stored_instance_costs_no_other_question(tmp_path):
    ran = Ran(tmp_path, "!g. +!g : on(b,X) <- .print(X).", {"sight": ["B"]})
    assert (ran.printed, [str(one.formula) for one in ran.asked]) == (["a"], ["on(B,A)"])


def test_guesses_that_form_a_loop_do_not_recurse_for_ever(tmp_path):
    text = """above(X,Y) :- on(X,Y). above(X,Z) :- on(X,Y) & above(Y,Z).
    !g. +!g <- .setof(Y, above(a,Y), L); .print(L)."""
    assert Ran(tmp_path, text, strategy=guessing("on(A,B)", "on(B,A)")).printed == ["[a,b]"]


def test_not_is_one_question_even_through_a_rule(tmp_path):
    text = "loaded(X) :- on(_,X). !g. +!g : not loaded(a) <- .print(free). +!g <- .print(unsure)."
    ran = Ran(tmp_path, text, strategy=guessing())
    (asked,) = ran.asked
    assert sorted(map(str, asked.formula.atoms)) == ["on(B,A)", "on(C,A)", "on(D,A)"]
    assert ran.printed == ["unsure"]


def test_not_through_a_recursive_rule_agrees_with_the_truth(tmp_path):
    text = """above(X,Y) :- on(X,Y). above(X,Z) :- on(X,Y) & above(Y,Z).
    !g. +!g <- .findall(X, .member(X,[a,b,c,d,e,f,g,h]) & not above(X,c), L); .print(L)."""
    world = {"start": [list("ABCDE"), list("FGH")], "sight": 1.0}
    ran = Ran(tmp_path, text, world, strategy="reason", budget=None)
    assert (ran.printed, ran.actions) == (["[a,b,c,f,g,h]"], [])


@pytest.mark.parametrize(
    "body",
    [
        "+!g : on(X,a) <- .print(X).",
        "+!g <- ?on(X,a); .print(X).",
        "+!g <- for (.member(Y,[a]) & on(X,Y)) { .print(X) }.",
        "+!g <- !h. @[atomic] +!h <- !i. +!i : covered(a) & on(X,a) <- .print(X).",
        "+!g <- +todo(a); while (todo(Y) & on(X,Y)) { -todo(Y); .print(X) }.",
        "+!g <- ++go. +go : on(X,a) <- .print(X).",
    ],
)
def test_an_agent_that_only_proves_looks(body, tmp_path):
    ran = Ran(tmp_path, f"!g. {body}", strategy="reason")
    assert (ran.printed, ran.actions) == (["b"], ["look(A)"])


def test_it_looks_for_an_instance_though_it_knows_that_there_is_one(tmp_path):
    text = "!g. +!g : on(X,a) <- .print(X)."
    ran = Ran(tmp_path, text, strategy="reason", knows=["on(B,A) | on(D,A)", "on(C,Table)"])
    assert ran.printed == ["b"]
    assert "on(C,Table)" not in [str(one.formula) for one in ran.asked]


def test_guesses_that_lead_in_a_circle_make_it_look(tmp_path):
    text = "!g. +!g : on(d,table) <- move(b,table); move(b,a); !g. +!g <- .print(out)."
    ran = Ran(tmp_path, text, strategy=guessing("on(D,Table)"))
    assert (ran.printed, ran.actions[-1]) == (["out"], "look(D)")


def test_an_empty_plan_is_taken_only_when_sure(tmp_path):
    text = "!g. +!g : on(b,table). +!g <- move(b,table); !g."
    ran = Ran(tmp_path, text, strategy=guessing("on(B,Table)"))
    assert ran.actions == ["look(B)", "move(B,Table)"]
    assert ran.events == ["committed", "achieved"]


def test_finding_no_plan_is_made_sure_of(tmp_path):
    ran = Ran(tmp_path, "!g. +!g : on(b,a) <- .print(found).", strategy=guessing())
    assert (ran.printed, ran.actions) == (["found"], ["look(B)"])


def test_only_the_intention_that_relied_on_a_wrong_guess_starts_again(tmp_path):
    text = """!g. !other. !peek.
    +!g : covered(b) <- .print(guessed); .wait(900).
    +!g <- .print(corrected).
    +!other <- .print(other); .wait(900).
    +!peek <- look(b).
    +on(X,Y)[source(S)] <- .print(X,Y,S)."""
    ran = Ran(tmp_path, text, strategy=guessing("covered(B)"))
    assert sorted(ran.printed) == ["bapercept", "corrected", "guessed", "other"]
    assert ran.events.count("wrong guess") == 1


def test_an_action_that_fails_on_a_guess_leads_to_a_fresh_start(tmp_path):
    text = "!g. +!g : clear(a) <- move(a,table). +!g <- .print(covered)."
    ran = Ran(tmp_path, text, strategy=guessing("~covered(A)"))
    assert (ran.actions, ran.printed) == (["move(A,Table)"], ["covered"])


def test_a_failure_without_a_guess_is_as_in_jason_and_is_no_achievement(tmp_path):
    text = "!g. !h. +!g <- move(a,b). +!h <- fly(a). -!h[error_msg(M)] <- .print(M)."
    ran = Ran(tmp_path, text)
    assert ran.actions == ["move(A,B)"]
    assert "which has look(BLOCK), move(BLOCK,DESTINATION)" in ran.printed[0]
    assert (ran.events.count("given up"), ran.events.count("achieved")) == (2, 0)


def test_updates_reach_the_shared_beliefs_and_raise_one_event(tmp_path):
    text = """!g. +!g <- +on(d,c); .wait(100); ?covered(c); -on(d,X); .wait(100); .print(X).
    +on(X,Y) <- .print("+",X,Y). -on(X,Y) <- .print("-",X,Y)."""
    ran = Ran(tmp_path, text, strategy="reason")
    assert (ran.printed, ran.actions) == (["+dc", "-dc", "c"], [])


def test_the_programs_own_beliefs_are_logged_as_they_change(tmp_path):
    ran = Ran(tmp_path, "n(1). !g. +!g <- .wait(100); -+n(2).")
    changes = [note[:2] for note in ran.notes if note.event in ("believed", "forgot")]
    assert changes == [("believed", "n(1)"), ("believed", "n(2)"), ("forgot", "n(1)")]


def test_waiting_for_a_condition_neither_guesses_nor_looks(tmp_path):
    text = "!g. +!g <- .wait(covered(b)[guessed] | .count(on(_,a),1), 300, _); .print(system.time)."
    ran = Ran(tmp_path, text, strategy=guessing("covered(B)"))
    assert (ran.printed, ran.actions) == (["300"], [])


def test_a_rule_that_never_ends_meets_a_limit(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*more than 500 deep"):
        Ran(tmp_path, "r :- on(b,a) & not r.\n!g. +!g : r.", {"sight": 1.0})


def test_guesses_that_lead_a_plan_in_a_circle_give_way_to_a_look(tmp_path):
    text = "!free(a). +!free(X) : on(Y,X) <- !free(Y); move(Y,table). +!free(_)."
    ran = Ran(tmp_path, text, strategy=guessing("on(B,A)", "on(A,B)"))
    assert "thinking" not in ran.events
    assert ran.actions[0].startswith("look")
    assert ran.actions[-1] == "move(B,Table)"


def test_a_goal_that_is_merely_called_often_is_no_circle(tmp_path):
    text = "!g. +!g <- for (.range(_,1,30)) { !h }. +!h : on(b,a) <- .print(h)."
    ran = Ran(tmp_path, text, strategy=guessing("on(B,A)"))
    assert ran.printed == ["h"] * 30


def test_an_action_raises_events_for_what_it_changed(tmp_path):
    text = "!g. +!g <- move(b,d). +clear(a) <- .print(cleared). -on(X,Y) <- .print(X,Y)."
    assert Ran(tmp_path, text, {"sight": 1.0}).printed == ["ba", "cleared"]


def test_a_goal_is_not_claimed_just_because_its_plan_ended(tmp_path):
    ran = Ran(tmp_path, "+!achieve(L) <- .print(L).", {"goal": "on(A,C) & ~covered(A)"})
    assert ran.printed[0] == "[on(a,c),~covered(a)]"
    assert ran.events[-1] == "given up"
    assert "achieved" not in ran.events


def pursuing(tmp_path, text, desire, steps, world=(), **settings):
    """The notes and actions, by step, of a program that is given one desire."""
    (tmp_path / "a.asl").write_text(text)
    world = BlockWorld(BlockSettings(**WORLD | {"goal": None, "sight": 1.0, **dict(world)}))
    agent = BDIAgent(mesa.Model(rng=1), world, tmp_path / "a.asl", [desire], **settings)
    log = []
    for step in range(1, steps + 1):
        agent.step()
        log += [(step, note.event) for note in agent.journal.notes]
        log += [(step, str(agent.journal.action))] * bool(agent.journal.action)
    return log


def endings(log):
    return [one for one in log if one[1] in ("achieved", "given up", "dropped")]


DAWDLE = "+!achieve(_) <- move(b,table); while (true) { look(a) }."


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        ({}, [(2, "dropped")]),
        ({"reconsider_every": 3}, [(4, "dropped")]),
        ({"commitment": "single-minded"}, [(6, "given up")]),
        ({"commitment": "blind"}, []),
    ],
)
def test_commitment_and_the_rate_of_review_hold_for_a_program(settings, ending, tmp_path):
    desire = Desire("on(A,C)", deadline=5, drop_when=parse("on(B,Table)"))
    assert endings(pursuing(tmp_path, DAWDLE, desire, 8, **settings)) == ending


@pytest.mark.parametrize(("commitment", "tries"), [("open-minded", 1), ("blind", 4)])
def test_only_a_blind_program_keeps_trying_what_fails(commitment, tries, tmp_path):
    text = "+!achieve(_) <- .print(try); .fail."
    log = pursuing(tmp_path, text, Desire("on(A,C)"), 4, commitment=commitment)
    assert [event for _, event in log].count("printed") == tries


def test_a_plan_whose_goal_is_reached_may_finish_but_not_act(tmp_path):
    text = "+!achieve(_) <- move(b,table); .print(done); look(a)."
    log = pursuing(tmp_path, text, Desire("on(B,Table)"), 3)
    assert log[1:] == [(1, "move(B,Table)"), (2, "printed"), (2, "achieved")]


@pytest.mark.parametrize(("weighs", "look"), [(False, "look(A)"), (True, "look(D)")])
def test_a_program_takes_the_look_that_tells_most_if_its_strategy_weighs(weighs, look, tmp_path):
    class Doubtful(Strategy):
        weighs_looks = weighs

        def answer(self, question, answerer):
            sure = 0.6 if "D" in str(question.formula) else 0.99
            return Answer(question.formula, guess=Guess(False, sure))

    ran = Ran(tmp_path, "!g. +!g : covered(X).", strategy=Doubtful, steps=1)
    assert ran.actions == [look]


def test_a_program_runs_no_further_until_its_thinking_is_done(tmp_path):
    text = "+!achieve(_) : .known(covered(a)) <- .print(proved); move(b,table)."
    desire, knows = Desire("on(A,C)"), ["on(B,A) | on(D,A)"]
    quick, slow = (
        pursuing(tmp_path, text, desire, 60, {"sight": []}, knows=knows, pace=pace)
        for pace in (None, 2)
    )
    assert quick[1:3] == [(1, "printed"), (1, "move(B,Table)")]
    ready = slow[1][0]
    assert ready > 1
    assert slow[1:3] == [(ready, "printed"), (ready, "move(B,Table)")]


@pytest.mark.parametrize(
    ("strategy", "action"), [(guessing("~covered(D)"), "move(D,Table)"), ("reason", "look(B)")]
)
def test_a_program_weighs_tries_against_looks(strategy, action, tmp_path):
    text = """!g. +!g <- .findall(option(move(X,table), [clear(X), clear(table)], []),
      .member(X, [b,d]), L); .weigh([option(move(a,a), [on(a,a)]) | L]); .print(done)."""
    ran = Ran(tmp_path, text, strategy=strategy)
    assert (ran.actions, ran.printed) == ([action], ["done"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "no option is possible"),
        ("move(b,d)", "must be option(Action"),
        ("option(move(b,d), [mine])", "mine is not about the world"),
    ],
)
def test_weighing_fails_with_its_cause(options, cause, tmp_path):
    ran = Ran(tmp_path, f"!g. +!g <- .weigh([{options}]). -!g[error_msg(M)] <- .print(M).")
    assert cause in ran.printed[0]


def test_time_passes_in_steps_and_a_busy_loop_does_not_stop_the_run(tmp_path):
    text = "!g. !h. +!g <- .wait(100); .print(system.time); .stopMAS. +!h <- !h."
    ran = Ran(tmp_path, text)
    assert (ran.printed, ran.model.clock) == (["100"], 2)


def test_what_a_world_cannot_do_is_an_error_with_its_line(tmp_path):
    with pytest.raises(InputError, match=r"a\.asl, line 2.*create_agent cannot be used in a world"):
        Ran(tmp_path, "!g.\n+!g <- .create_agent(b).")


@pytest.mark.parametrize("strategy", ["reason", "hybrid", "adaptive"])
@pytest.mark.parametrize("scenario", ["fog", "briefing", "team"])
def test_the_block_example_reaches_the_goal(scenario, strategy):
    assert run_scenario(scenario, plans=BLOCKS, strategy=strategy, talks=True).summary["solved"]


def test_the_wumpus_example_needs_a_guess_to_reach_the_gold():
    plans = str(EXAMPLES / "wumpus.asl")
    runs = [run_scenario("wumpus", plans=plans, strategy=one) for one in ("hybrid", "reason")]
    assert [run.summary["solved"] for run in runs] == [True, False]


def test_the_program_starts_afresh_in_each_episode(tmp_path):
    text = "!g. +!g : not been <- +been; .print(system.time). -on(_,_) <- .print(lost)."
    assert Ran(tmp_path, text, {"sight": 1.0}, episodes=3).printed == ["0"] * 3
    summary = run_scenario("fog", plans=BLOCKS, episodes=3, strategy="reason").summary
    assert [episode["solved"] for episode in summary["episodes"]] == [True] * 3


def test_a_run_is_logged_explained_forked_and_compared(hunch, in_process):
    Path("sub").mkdir()
    Path("sub/agent.asl").write_text(Path(BLOCKS).read_text())
    Path("sub/s.toml").write_text('[world]\nsight = 0.3\n[agent]\nplans = "agent.asl"\n')
    assert "Goal reached" in hunch("run", "sub/s.toml", "--out", "run").out
    decisions = list(map(json.loads, Path("run/decisions.jsonl").read_text().splitlines()))
    assert {"belief", "guess"} <= {one["source"] for one in decisions}
    assert all(one["answer"] == one["truth"] for one in decisions if one["source"] == "proof")
    place = re.search(r"agent\.asl:(\d+)  (.*)", hunch("explain", "run", "--step", 1).out)
    assert place[2] == Path(BLOCKS).read_text().split("\n")[int(place[1]) - 1].strip()
    assert fork_run("run", out="same").departure is None
    fork = fork_run("run", 2, do="look(C)", out="fork")
    assert (fork.departure, fork.summary["solved"]) == (None, True)
    table = compare("sub/s.toml", strategies=["reason", "hybrid"], seeds=2, jobs=1, out="c")
    assert table["solved"].all()
