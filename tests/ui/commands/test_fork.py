"""`hunch fork`: the same past, then the change."""

import json
import shutil
from pathlib import Path

import pytest

from mesa_hunch.scenarios import fork_run

LOGS = ("events.jsonl", "steps.csv", "decisions.jsonl", "probes.jsonl", "summary.json")


def steps(folder):
    events = map(json.loads, Path(folder, "events.jsonl").read_text().splitlines())
    return [event for event in events if event["type"] == "step"]


def same_logs(one, other, names=LOGS):
    return all(Path(one, name).read_bytes() == Path(other, name).read_bytes() for name in names)


@pytest.fixture
def fog(save_run):
    return save_run("fog", seed=7, probes=1)


def test_with_no_change_a_killed_run_is_finished(hunch, fog):
    log = shutil.copytree(fog.folder, Path("killed")) / "events.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:5])[:-40])
    finished = hunch("fork", "killed", "--out", "whole")
    assert "warning" not in finished.err
    assert same_logs("whole", fog.folder)


def test_forcing_the_agents_own_action_or_setting_changes_nothing(fog, tmp_path):
    own = fog.steps[2]["agents"][0]["action"]
    fork = fork_run(fog.folder, 3, do=own, settings={"strategy": "hybrid"}, out=tmp_path)
    assert steps(fork.folder) == fog.steps


def test_a_forced_action_is_taken_and_the_fork_runs_again(hunch, fog):
    told = hunch("fork", fog.folder, "--step", 3, "--do", "“Look( C )”", "--out", "fork").out
    forked = steps("fork")
    assert forked[:2] == fog.steps[:2]
    assert forked[2]["agents"][0]["action"] == "look(C)" != fog.steps[2]["agents"][0]["action"]
    assert "Goal reached" in told and "was cheaper by" in told
    assert "The runs part at step 3" in Path("fork/replay.html").read_text("utf-8")
    hunch("run", "fork", "--out", "again")
    assert same_logs("again", "fork")


def test_settings_hold_from_their_step_on(fog, tmp_path):
    settings = {"strategy": "reason", "reasoner": "sat", "costs.move": 3, "sight": 1.0}
    forked = steps(fork_run(fog.folder, 2, settings=settings, out=tmp_path).folder)
    assert forked[0] == fog.steps[0]
    later = [step["agents"][0] for step in forked[1:]]
    assert not any("guess" in mind["probes"] for mind in later)
    assert {mind["costs"]["moves"] for mind in later if mind["action"]} == {3}
    assert sum(one["source"] == "sight" for one in later[0]["percepts"]) == 16


def test_one_agent_of_a_team_is_changed(hunch, eventful):
    assert "say which agent" in hunch("fork", eventful.folder, "--step", 2, "--do", "look(A)").err
    words = ("--step", 2, "--agent", "ben", "--set", "talks=false", "--set", "steps=4")
    hunch("fork", eventful.folder, *words, "--out", "fork")
    talkers = {
        mind["name"] for step in steps("fork")[1:] for mind in step["agents"] if mind["sent"]
    }
    assert talkers and "ben" not in talkers
    assert len(steps("fork")) == 4


def test_a_past_that_no_longer_replays_is_named(hunch, fog):
    scenario = shutil.copytree(fog.folder, Path("edited")) / "scenario.toml"
    scenario.write_text(scenario.read_text().replace("sight = 0.25", "sight = 1.0"))
    finished = hunch("fork", "edited", "--step", 3, "--do", "look(A)", "--json")
    assert "the past no longer replays the same: in step 1" in finished.err
    assert json.loads(finished.out)["departure"].startswith("in step 1")
    assert "cheaper" not in hunch("fork", "edited", "--step", 3, "--do", "look(A)").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--step 2 --do jump(A)", "look(BLOCK), move(BLOCK,DESTINATION)"),
        ("--step 2 --do move(A)", "does not have the form move(BLOCK,DESTINATION)"),
        ("--step 2 --do move(A,Z)", "no 'Z'"),
        ("--step 2 --set blocks=9", "world.blocks is fixed once a run has begun"),
        ("--step 2 --set seed=9", "seed is fixed"),
        ("--step 2 --set budget=-1", "budget"),
        ("--step 2 --agent bob", "no agent is named 'bob'"),
        ("--step 0 --do look(A)", "can be forked at steps 1 to"),
        ("--step 999", "can be forked at steps 1 to"),
        ("--do look(A)", "add --step"),
    ],
)
def test_a_bad_change_is_refused_before_anything_is_written(hunch, fog, words, cause):
    finished = hunch("fork", fog.folder, *words.split(), "--out", "fork")
    assert (finished.code, Path("fork").exists()) == (2, False)
    assert cause in finished.err


def test_a_later_episode_can_be_forked(save_run, tmp_path):
    run = save_run("apprentice", blocks=4, clues=1, episodes=4, steps=8, probes=0)
    fork = fork_run(run.folder, last := len(run.steps), do="look(A)", out=tmp_path)
    assert last > 8 and fork.departure is None
    assert steps(fork.folder)[last - 1]["agents"][0]["action"] == "look(A)"


def test_a_new_step_limit_leaves_earlier_episodes_as_they_were(hunch, save_run):
    run = save_run("apprentice", blocks=6, clues=1, episodes=3, steps=3, probes=0)
    assert "add --step" in hunch("fork", run.folder, "--set", "steps=5").err
    finished = hunch("fork", run.folder, "--step", 5, "--set", "steps=5", "--out", "fork", "--json")
    assert steps("fork")[:4] == run.steps[:4]
    summary = json.loads(finished.out)
    assert ([one["steps"] for one in summary["episodes"]], summary["departure"]) == (
        [3, 5, 5],
        None,
    )


@pytest.mark.parametrize("key", ["move", "delay", "sight", "agents.1.budget"])
def test_what_all_agents_share_is_not_changed_for_one(hunch, eventful, key):
    finished = hunch("fork", eventful.folder, "--step", 2, "--agent", "ben", "--set", f"{key}=1")
    assert (finished.code, "is not ben's alone" in finished.err) == (2, True)


def test_a_run_that_followed_one_agent_replays_the_same(save_run, tmp_path):
    run = save_run("team", steps=2, probes=0, strategy="reason", follow=1)
    assert fork_run(run.folder, out=tmp_path).departure is None


def test_thinking_can_be_slowed_and_priced_from_a_step_on(fog, tmp_path):
    settings = {"pace": 1, "effort": 0, "wait": 3}
    forked = steps(fork_run(fog.folder, 2, settings=settings | {"steps": 6}, out=tmp_path).folder)
    assert forked[0] == fog.steps[0]
    waits = [step["agents"][0]["costs"].get("waiting") for step in forked]
    assert waits[0] is None and 3 in waits
