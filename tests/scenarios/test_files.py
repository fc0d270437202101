"""Scenario files and settings: what is read, and how a mistake is reported."""

import json

import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import load_scenario

MISTAKES = [
    ("[agent]\nbugdet = 5", 2, "agent.bugdet: unknown key: did you mean 'budget'?"),
    ("seed = 1\nstrategy = 'reason'", 2, "did you mean 'agent.strategy'?"),
    ("[wrold]\nblocks = 3", 1, "did you mean 'world'?"),
    ("[world]\n\nsigth = 1", 3, "did you mean 'sight'?"),
    ("[world]\nblocks = 2.5", 2, "world.blocks: expected a valid integer, or a valid list"),
    ("[world]\nblocks = 101", 2, "1 to 100 blocks"),
    ("[world]\nblocks = ['A', '<b>x</b>']", 2, "'<b>x</b>' cannot name a block"),
    ("[world]\nstart = [['A', 'B'], ['A']]", 2, "world.start: A is in two places"),
    ("[world]\nblocks = 3\nstart = [['A', 'B']]", 3, "does not say what C rests on"),
    ("[world]\nblocks = 3\ngoal = 'on(A,B) & on(B,A)'", 3, "cycle"),
    ("[world]\nblocks = 3\ngoal = 'on(A,Z)'", 3, "'Z'"),
    ("[world]\nblocks = 3\nriddle = 3", 3, "riddle"),
    ("[world]\nstart = [['A'], ['B']]\nriddle = 1", 3, "riddle"),
    ("[world]\nkind = 'wumpus'\n[team]\nsize = 2", 4, "takes 1 agent"),
    ("[world]\nkind = 'nowhere:World'", 2, "No module named 'nowhere'"),
    ("[costs]\nlook = -1", 2, "costs.look: expected greater than or equal to 0"),
    ("[costs]\nlook = nan", 2, "finite"),
    ("[agent]\nstrategy = 'hybird'", 2, "did you mean 'hybrid'?"),
    ("[agent]\nstrategy = 3", 2, "is not a strategy"),
    ("[agent]\nknows = ['on(A,']", 2, "agent.knows"),
    ("[agent]\ngoals = [{priority = 1}]", 2, "either `achieve` or `maintain`"),
    ("[[agents]]\nlies = 0.1\n[[agents]]\nlies = 2", 4, "agents.2.lies"),
    ("[[agents]]\nname = 'a'\n[[agents]]\nname = 'a'", 2, "two agents are named 'a'"),
    ("[team]\nsize = 1001", 2, "less than or equal to 1000"),
    ("seed = true", 1, "seed: expected a valid integer"),
    ("agent = 3", 1, "expected a table"),
    ("format = 2", 1, "newer than this version"),
    ("seed = 1\nsteps = ", 2, "not valid TOML"),
]


@pytest.mark.parametrize(("text", "line", "cause"), MISTAKES)
def test_a_mistake_is_named_with_its_file_and_line(text, line, cause, hunch, tmp_path):
    (tmp_path / "bad.toml").write_text(text + "\n")
    finished = hunch("run", "bad.toml")
    assert finished.code == 2
    assert f"bad.toml, line {line}" in finished.err
    assert cause in finished.err
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["zzz"], "choose from"),
        (["ridle"], "did you mean 'riddle'?"),
        (["missing.toml"], "missing.toml"),
        (["--set", "lok=1"], "did you mean 'look'?"),
        (["--set", "look"], "expected KEY=VALUE"),
        (["--set", "agents.0.lies=1"], "counting N from 1"),
        (["--set", "agents.2.lies=1"], "there is no agent 2"),
        (["--budget", "many"], "agent.budget"),
        (["--seed", "-1"], "seed"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(arguments, cause, hunch):
    finished = hunch("run", *arguments)
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err


def test_settings_reach_one_agent_or_all():
    lies = lambda scenario: [member.lies for member in scenario.members()]  # noqa: E731
    assert lies(load_scenario("liar", {"agents.2.lies": 0.1})) == [0, 0.1, 0, 0.5]
    assert lies(load_scenario("liar", lies=0.2)) == [0.2] * 4
    assert load_scenario("fog", blocks="x, y").world["blocks"] == "x, y"
    assert load_scenario("fog", budget="none").agent.budget is None
    assert load_scenario(load_scenario("fog", look=9), seed=2).costs.look == 9
    with pytest.raises(InputError, match="unknown key 'blocks'"):
        load_scenario("wumpus", blocks=3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(encoding, tmp_path):
    text = 'description = "café"\r\n[world]\r\nblocks = 4  # four\r\n'
    (tmp_path / "s.toml").write_bytes(text.encode(encoding))
    scenario = load_scenario(tmp_path / "s.toml")
    assert (scenario.description, scenario.world["blocks"]) == ("café", 4)


def test_a_new_file_is_fog_with_comments_and_is_never_overwritten(hunch, tmp_path):
    assert hunch("new", "mine.toml").code == 0
    mine, fog = load_scenario(tmp_path / "mine.toml"), load_scenario("fog")
    assert (mine.world, mine.costs, mine.agent) == (fog.world, fog.costs, fog.agent)
    assert "# None" not in (tmp_path / "mine.toml").read_text()
    (tmp_path / "mine.toml").write_text("seed = 5")
    assert hunch("new", "mine.toml").code == 2
    assert (tmp_path / "mine.toml").read_text() == "seed = 5"


def test_the_scenarios_are_listed(hunch):
    listed = json.loads(hunch("scenarios", "--json").out)
    assert {"fog", "riddle", "sussman", "paper-12", "wumpus", "briefing"} <= set(listed)
    assert "fog" in hunch("scenarios").out


def test_a_pddl_problem_runs_and_is_set_against_the_optimum(hunch, tmp_path):
    (tmp_path / "p.pddl").write_text(
        "(define (problem p) (:domain blocks) (:objects a b c)"
        " (:INIT (ON C A) (ONTABLE A) (ONTABLE B) (CLEAR B) (CLEAR C) (HANDEMPTY))"
        " (:goal (and (on a b) (on b c))))"
    )
    summary = json.loads(hunch("run", "p.pddl", "--json").out)
    assert (summary["solved"], summary["moves"], summary["optimal_moves"]) == (True, 3, 3)
