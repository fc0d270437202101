"""Drives replay.html in Chromium, and checks what it shows against the log."""

import re
import shutil
from pathlib import Path

import pytest

from mesa_hunch.ui import Replay

WORDS = {True: "true", False: "false", None: "no answer"}

MISFITS = """() => {
  document.getAnimations().forEach((slide) => slide.finish());
  const misfits = [], box = (element) => element.getBoundingClientRect();
  const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1;
  const apart = (a, b) => a.right <= b.left + 1 || b.right <= a.left + 1
    || a.bottom <= b.top + 1 || b.bottom <= a.top + 1;
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) misfits.push("the page scrolls sideways");
  for (const card of document.querySelectorAll(".card"))
    for (const part of card.querySelectorAll("code, td, .mark, .tag, .scene rect, .scene text"))
      if (part.checkVisibility() && !inside(box(part), box(card))) misfits.push(part.outerHTML);
  const groups = [".card", ".transport :is(button, select, input, output)"]
    .map((selector) => [...document.querySelectorAll(selector)]);
  for (const scene of document.querySelectorAll(".picture .scene"))
    groups.push([...scene.querySelectorAll("g > rect:first-of-type")]);
  for (const group of groups)
    group.forEach((a, place) => group.slice(place + 1).forEach((b) => {
      if (!apart(box(a), box(b))) misfits.push(a.outerHTML + " overlaps " + b.outerHTML);
    }));
  return misfits.slice(0, 3);
}"""


def at(page, step, agent=None):
    page.wait_for_selector(f"body[data-step='{step}']" + (f"[data-agent='{agent}']" * bool(agent)))


def shapes_in(page, slot):
    return page.locator(f"[data-slot={slot}] g").evaluate_all(
        "all => all.map(g => [g.querySelector('text')?.textContent ?? '', g.dataset.status])"
    )


def logged_shapes(scene):
    return [[shape.get("label", ""), shape.get("status", "plain")] for shape in scene["shapes"]]


def question_row(page, place):
    page.locator("[data-part=Routine]").evaluate_all("all => all.forEach(one => one.open = true)")
    return page.locator(f".question:not(.probe)[data-place='{place}']")


def open_question(replay, run, fits):
    step, agent, place, question = next(one for one in run.questions() if fits(one[3]))
    row = question_row(replay(run.folder, step=step, agent=agent), place)
    assert not row.locator(".reasons").is_visible()
    row.locator("summary").click()
    assert f"In truth it was {WORDS[question['truth']]}" in row.inner_text()
    return row, question


def test_every_step_shows_what_the_log_holds(replay, eventful):
    page = replay(eventful.folder, agent="ben")
    for step in eventful.steps:
        at(page, number := step["step"], "ben")
        mind = step["agents"][1]
        assert (mind["action"] or "ben") in page.inner_text(".headline")
        assert shapes_in(page, "world") == logged_shapes(eventful.scene(number))
        assert shapes_in(page, "believed") == logged_shapes(eventful.scene(number, 1))
        rows = page.locator(".question:not(.probe)").evaluate_all(
            "all => all.map(one => [+one.dataset.place, one.querySelector('.source').textContent])"
        )
        assert sorted(rows) == [[place, q["source"]] for place, q in enumerate(mind["questions"])]
        told = page.inner_text(".mind")
        expected = [one["formula"] for key in ("percepts", "gained", "lost") for one in mind[key]]
        expected += [part for one in mind["received"] + mind["sent"] for part in one["parts"]]
        expected += [f"{name} {level:.0%}" for name, level in mind["trust"].items()]
        expected += [kept for loss in mind["lost"] for kept in loss["against"][:1]]
        expected += [one["goal"] for one in mind["desires"]]
        assert [text for text in expected if text not in told] == []
        page.keyboard.press("ArrowRight")
    at(page, len(eventful.steps) + 1)
    assert shapes_in(page, "world") == logged_shapes(eventful.events[-1]["scene"])
    assert f"cost {eventful.events[-1]['summary']['cost']:.2f}" in page.inner_text(".headline")


def test_a_proof_opens_with_its_beliefs_laws_and_steps(replay, eventful):
    row, question = open_question(replay, eventful, lambda one: one.get("proof", {}).get("laws"))
    proof = question["proof"]
    assert all(used in row.inner_text() for used in proof["beliefs"] + proof["laws"])
    assert row.locator("li > code").all_inner_texts() == [step["text"] for step in proof["steps"]]


def test_a_guess_opens_with_an_account_that_adds_up(replay, eventful):
    row, question = open_question(replay, eventful, lambda one: len(one.get("evidence", [])) > 1)
    assert f"confidence {question['guess']['confidence']:.0%}" in row.inner_text()
    *parts, total = (float(text.rstrip("%")) for text in row.locator(".amount").all_inner_texts())
    confidence, base = question["confidence"], question["account"]["base"]
    chance = confidence if question["answer"] else 1 - confidence
    weights = [item["weight"] for item in question["evidence"] if abs(item["weight"]) >= 0.0005]
    assert (sum(parts), total) == (pytest.approx(total), pytest.approx(100 * chance, abs=0.06))
    assert parts[: len(weights) + 1] == pytest.approx([100 * x for x in (base, *weights)], abs=0.06)
    beliefs = [item["belief"] for item in question["evidence"]]
    assert row.locator("td code").all_inner_texts() == beliefs[: len(weights)]


def test_episodes_show_their_goals_a_learning_curve_and_remembered_states(replay, save_run):
    run = save_run("apprentice", blocks=6, clues=2, episodes=8, probes=0)
    step, _, place, question = [
        one for one in run.questions() if one[3].get("account", {}).get("remembered")
    ][-1]
    page = replay(run.folder, step=step)
    began = [one["new_episode"] for one in run.steps[:step] if "new_episode" in one]
    assert f"episode {began[-1]['number']}" in page.inner_text(".when")
    assert shapes_in(page, "goal") == logged_shapes(began[-1]["goal_scene"])
    costs = [f"cost {one['cost']:.2f}" for one in run.events[-1]["summary"]["episodes"]]
    titles = page.locator(".episodes .chart").first.locator("title").all_text_contents()
    assert [title.split(": ")[1].split(",")[0] for title in titles] == costs
    logged = {row: one for _, mind in run.minds() for row, one in mind.get("memories", {}).items()}
    (row := question_row(page, place)).locator("summary").click()
    pictures = row.locator(".memories use").all()
    for picture, state in zip(pictures, question["account"]["remembered"], strict=True):
        assert picture.bounding_box()["width"] > 50
        drawn = page.locator(f"{picture.get_attribute('href')} text").all_text_contents()
        shapes = logged_shapes(logged[str(state["row"])])
        assert drawn == [label for label, _ in shapes if label]
        assert f"State {state['row'] + 1}: {state['share']:.0%}" in row.inner_text()


def test_mouse_controls_and_links(replay, eventful):
    page, end = replay(eventful.folder), len(eventful.steps) + 1
    for button, step in (("forward", 2), ("last", end), ("back", end - 1), ("first", 1)):
        page.click(f"#{button}")
        at(page, step)
    page.fill("#scrub", "3")
    page.locator(".member").nth(2).click()
    at(page, 3, "cy")
    page.wait_for_url("**/*#step=3&agent=cy")
    page.goto(page.url.replace("step=3&agent=cy", "step=2&agent=liar"))
    at(page, 2, "liar")
    page.select_option("#speed", "20")
    page.click("#play")
    at(page, end)
    assert page.get_attribute("#play", "aria-pressed") == "false"
    page.keyboard.press("Space")
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-pressed") == "false"
    assert page.input_value("#scrub") != str(end)


def test_accuracy_follows_the_step_in_view(replay, eventful):
    page = replay(eventful.folder)
    for number in (1, 2, len(eventful.steps)):
        page.fill("#scrub", str(number))
        at(page, number)
        for source in ("belief", "proof", "guess"):
            marks = [
                one["answer"] == one["truth"]
                for step, *_, one in eventful.questions()
                if step <= number and one["source"] == source
            ]
            shown = page.locator(f"[data-curve={source}] small").first.inner_text()
            assert shown == f"{sum(marks)}/{len(marks)}"
    page.locator(".accuracy .chart").first.click(position={"x": 1, "y": 20})
    at(page, 1)


def test_two_runs_show_where_they_part(replay, save_run):
    for seed in range(20):
        runs = [save_run("fog", seed=seed, strategy=one) for one in ("hybrid", "reason")]
        actions = [[mind["action"] for _, mind in run.minds()] for run in runs]
        pairs = enumerate(zip(*actions, strict=False), 1)
        if (parting := next((step for step, (a, b) in pairs if a != b), 0)) > 1:
            break
    page = replay(*(run.folder for run in runs))
    page.get_by_text(f"The runs part at step {parting}").click()
    at(page, parting)
    for headline, taken in zip(page.locator(".headline").all_inner_texts(), actions, strict=True):
        assert (taken[parting - 1] or "agent1") in headline
    assert page.evaluate(MISFITS) == []
    a, b = (run.events[-1]["summary"] for run in runs)
    verdict = page.inner_text("#cheaper")
    assert verdict.startswith(
        f"{'AB'[b['cost'] < a['cost']]} was cheaper by {abs(a['cost'] - b['cost']):.2f}"
    )
    assert f"{abs(a['cost_by_kind']['looks'] - b['cost_by_kind']['looks']):.2f} on looks" in verdict
    assert "never part" in Replay(runs[0].folder, runs[0].folder).html
    assert "different worlds" in Replay(runs[0].folder, save_run("sussman").folder).html


def test_users_text_stays_text(replay, save_run, tmp_path):
    names = ["<b>x</b>", "</script>"]
    (tmp_path / "odd.toml").write_text(
        "name = '</title><b>t</b>'\ndescription = '<b>d</b>'\nsteps = 3\n"
        "briefing = ['<b>said</b>']\n" + "".join(f"[[agents]]\nname = '{one}'\n" for one in names)
    )
    page = replay(save_run(tmp_path / "odd.toml").folder, agent=names[1])
    assert page.inner_text("h1") == "</title><b>t</b>"
    assert page.locator("#agent option").all_text_contents() == names
    assert page.locator(".member > b").all_inner_texts() == names
    assert "What </script> believes" in page.inner_text(".believed")
    assert "“<b>said</b>”" in page.inner_text(".mind")
    assert "not understood" in page.inner_text(".mind")
    assert not {"x", "t", "d", "said"} & set(page.locator("b").all_inner_texts())


def test_a_block_named_like_markup_is_refused(hunch):
    finished = hunch("run", "--set", "blocks=['<b>x</b>', 'B']")
    assert finished.code == 2
    assert "cannot name a block" in finished.err


@pytest.mark.parametrize(("blocks", "agents"), [(3, 1), (8, 4), (20, 4)])
def test_nothing_overlaps_or_is_cut_off(replay, save_run, blocks, agents):
    page = replay(save_run("fog", blocks=blocks, steps=2, **{"team.size": agents}).folder)
    page.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
    for width in (1440, 800, 390):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(MISFITS) == [], width


@pytest.mark.parametrize("whole_steps", [0, 2])
def test_a_run_that_was_cut_short_plays(replay, eventful, tmp_path, whole_steps):
    log = shutil.copytree(eventful.folder, tmp_path / "cut") / "events.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    log.write_bytes(b"".join(lines[: whole_steps + 2])[:-50])
    page = replay(log.parent, step="end")
    at(page, whole_steps + 1)
    assert "The log stops before the run's end" in page.inner_text(".headline")


def test_a_notebook_frame_plays(visit, eventful, tmp_path):
    (tmp_path / "cell.html").write_text(Replay(eventful.folder)._repr_html_(), "utf-8-sig")
    frame = visit((tmp_path / "cell.html").as_uri()).frame_locator("iframe")
    frame.locator("body[data-step='1']").wait_for()
    frame.locator("#forward").click()
    frame.locator("body[data-step='2']").wait_for()


def test_a_wrong_proof_marks_its_false_belief(replay, hunch, save_run):
    run, step, mind, place = next(
        (run, step, mind, place)
        for run in (save_run("liar", seed=seed, probes=0) for seed in range(20))
        for step, mind in run.minds()
        for place, one in enumerate(mind["questions"])
        if one.get("proof") and one["answer"] != one["truth"]
    )
    used = mind["questions"][place]["proof"]["beliefs"]
    false = [belief for belief in used if belief in mind["false_beliefs"]]
    row = question_row(replay(run.folder, step=step, agent=mind["name"]), place)
    assert row.locator("[data-mark='false belief'] code").all_text_contents() == false != []
    assert f" {'; '.join(false)}." in hunch("explain", run.folder, "--step", step).out


def test_messages_trust_and_cost_are_shown_as_logged(replay, eventful):
    def marks(mind):
        return [mark for one in mind["received"] for mark in one["parts"].values()]

    step, mind = max(eventful.minds(), key=lambda one: len(set(marks(one[1]))))
    page = replay(eventful.folder, step=step, agent=mind["name"])
    words = {"true": "true", "false": "false when sent", "stale": "gone stale"}
    shown = page.locator(".mind .claim").evaluate_all("all => all.map(one => one.dataset.mark)")
    assert shown[: len(marks(mind))] == [words[mark] for mark in marks(mind)]
    found_false = [
        f"Step {number}: {sender} was found wrong about {'; '.join(checked['refuted'])}"
        for number, own in eventful.minds()
        for sender, checked in own.get("checked", {}).items()
        if own["name"] == mind["name"] and checked["refuted"]
    ]
    assert sorted(page.locator(".trust title").all_text_contents()) == sorted(found_false) != []
    spent = sum(sum(own["costs"].values()) for number, own in eventful.minds() if number <= step)
    assert page.inner_text("[data-kind=all] b") == f"{spent:.2f}"


def test_an_unfinished_episode_is_not_counted_as_done(replay, save_run, tmp_path):
    run = save_run("apprentice", blocks=6, clues=2, episodes=8, probes=0)
    third = [one["step"] for one in run.steps if "new_episode" in one][1]
    lines = (run.folder / "events.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "events.jsonl").write_bytes(b"".join(lines[: third + 1]))
    chart = replay(tmp_path).locator(".episodes .chart").first
    assert chart.locator(".unfinished title").text_content().startswith("Episode 3, so far")
    assert len(chart.locator("polyline").get_attribute("points").split()) == 2


def test_the_page_of_a_fork_always_has_its_original(hunch, visit, tmp_path):
    def parting(name):
        assert hunch("view", "fork", "--out", name, "--no-open").code == 0
        return visit((tmp_path / name).as_uri()).inner_text("#parting")

    hunch("run", "sussman", "--out", "first")
    hunch("fork", "first", "--step", 2, "--do", "look(A)", "--out", "fork")
    (tmp_path / "fork" / "replay.html").unlink()
    told = parting("built.html")
    assert told.startswith("The runs part at step 2") and "look(A) in B" in told
    hunch("view", "fork", "--no-open")
    shutil.rmtree(tmp_path / "first")
    assert parting("kept.html") == told


def test_a_guess_for_an_agentspeak_condition_shows_its_line(replay, save_run):
    program = Path(__file__).parents[3] / "examples" / "blocks.asl"
    run = save_run("fog", plans=str(program), blocks=5, sight=0.0, probes=0, steps=4)
    row, question = open_question(replay, run, lambda one: one["source"] == "guess")
    number, text = re.fullmatch(
        r"Asked at blocks.asl:(\d+) (.+)", row.locator(".source-line").inner_text()
    ).groups()
    assert text.split() == program.read_text().splitlines()[int(number) - 1].split()
    assert re.search(r"\w+\(", question["formula"])[0] in text
