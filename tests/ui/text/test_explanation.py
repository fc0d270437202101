"""What `hunch explain` tells."""

import json
import re


def test_explain_tells_each_proof_and_guess_of_a_step(hunch, eventful):
    for key in ("proof", "evidence"):
        step, agent, _, question = next(one for one in eventful.questions() if one[3].get(key))
        told = hunch("explain", eventful.folder, "--step", step, "--agent", agent).out
        expected = [question["formula"], *question.get("proof", {}).get("laws", [])]
        expected += [line["text"] for line in question.get("proof", {}).get("steps", [])]
        expected += [
            f"{item['belief']}  (similarity {item['similarity']:.2f}"
            for item in question.get("evidence", [])[:1]
        ]
        assert [text for text in expected if text not in told] == []
        assert told.count("\n  Questions\n") == 1


def test_explain_gives_the_reason_for_giving_up_a_belief(hunch, eventful):
    losses = ((step, loss) for step, mind in eventful.minds() for loss in mind["lost"])
    step, loss = next(one for one in losses if one[1]["against"])
    told = hunch("explain", eventful.folder, "--step", step).out
    assert f"from {loss['source']}, in conflict with {loss['against'][0]}" in told


def test_explain_shows_english_with_its_reading(hunch, save_run):
    run = save_run("briefing", free_english=False)
    told = hunch("explain", run.folder, "--step", 1).out.splitlines()
    for reading in run.steps[0]["agents"][0]["readings"]:
        line = next(line for line in told if f"“{reading['sentence']}”" in line)
        assert (reading["reading"] or "not understood") in line
        assert line.endswith("(right)" if reading["right"] else "(wrong)")


def test_the_overview_agrees_with_the_summary_and_points_at_a_step(hunch, eventful):
    told, summary = hunch("explain", eventful.folder).out, eventful.events[-1]["summary"]
    for title, tally in (("Questions from plans", summary), ("Probes", summary["probes"])):
        line = next(line for line in told.splitlines() if line.startswith(title))
        for source, scores in tally["by_source"].items():
            if count := scores["answered"]:
                right = round(scores["accuracy"] * count)
                assert re.search(rf"{source} \S+% \({right}/{count}\)", line)
    assert "WRONG" in hunch(*told.split("hunch ")[-1].split()).out


def test_explain_as_json(hunch, eventful):
    step = json.loads(hunch("explain", eventful.folder, "--step", 2, "--agent", "cy", "--json").out)
    (mind,) = step["agents"]
    assert mind["gained"] == eventful.steps[1]["agents"][2]["gained"]


def test_every_account_that_explain_prints_adds_up(hunch, eventful):
    told = hunch("explain", eventful.folder, "--step", 1, "--probes").out
    accounts = re.findall(r"(?s)The chance that it is true:\n(.*?In all, so (\w+))", told)
    assert len(accounts) > 3
    for rows, answer in accounts:
        *parts, total = map(float, re.findall(r"(?m)^ +([+-]?[\d.]+)", rows))
        assert abs(sum(parts) - total) < 1e-6
        assert total >= 50 if answer == "true" else total <= 50


def test_explain_leads_from_an_action_to_an_earlier_answer(hunch, save_run):
    run = save_run("wumpus", seed=2)
    step, ground = next(
        (step, one)
        for step, mind in run.minds()
        for one in mind.get("rests_on", [])
        if one["source"] == "guess" and one["step"] < step
    )
    told = hunch("explain", run.folder, "--step", step).out
    assert (
        f"{ground['formula']}, guessed true ({ground['chance']:.0%}) in step {ground['step']}"
        in told
    )
    assert "out of reach: the gold lies in a pit" in hunch("explain", run.folder).out
