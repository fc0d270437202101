"""Getting about the replay page: jumps, ticks, keys and links, wide and narrow."""

import json
import re
from copy import deepcopy

import pytest

IS_KIND = {
    "w": lambda one: one["source"] == "guess" and one["answer"] != one["truth"],
    "r": lambda one: one["source"] == "guess" and one["answer"] == one["truth"],
    "m": lambda one: one["source"] in ("belief", "proof") and one["answer"] != one["truth"],
    "t": lambda one: one["outcome"] == "timeout",
}
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll(".picture text")].map(
  (text) => text.getAttribute("font-size") * text.getScreenCTM().a))"""
IS_IN_VIEW = """(element) => {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const bar = document.querySelector("nav").getBoundingClientRect().bottom;
  return top >= bar - 1 && bottom <= innerHeight + 1 && left >= 0 && right <= innerWidth;
}"""


def at(page, step, agent=None):
    page.wait_for_selector(f"body[data-step='{step}']" + (f"[data-agent='{agent}']" * bool(agent)))


def click_on(page, mark):
    """Click where the reader sees it, whatever else lies there."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def shows(page, step, agent, place, row=".question:not(.probe)"):
    at(page, step, agent)
    page.wait_for_selector(f"{row}.revealed[open][data-place='{place}']")


@pytest.mark.parametrize("key", IS_KIND)
def test_a_jump_visits_every_question_of_its_kind_from_the_step_in_view(replay, eventful, key):
    moments = [one[:3] for one in eventful.questions() if IS_KIND[key](one[3])]
    page = replay(eventful.folder)
    for moment in moments[:5]:
        page.keyboard.press(key)
        shows(page, *moment)
    for moment in [*reversed(moments[:5][:-1]), moments[-1]]:
        page.keyboard.press(f"Shift+{key}")
        shows(page, *moment)


def test_jumps_reach_failed_moves_and_probes(replay, eventful):
    failed = [
        (step, mind["name"])
        for step, mind in eventful.minds()
        if mind["result"] and not mind["result"]["succeeded"]
    ]
    page = replay(eventful.folder)
    for moment in failed[:3]:
        page.click("[data-jump=failed]")
        at(page, *moment)
        page.wait_for_selector(".headline .bad.revealed")
    step, agent, place, probe = next(
        (step, mind["name"], place, probe)
        for step, mind in eventful.minds()
        for place, probe in enumerate(mind["probed"])
        if probe["source"] == "guess"
    )
    page.keyboard.press("End")
    page.keyboard.press("p")
    shows(page, step, agent, place, ".probe")
    assert f"confidence {probe['confidence']:.0%}" in page.inner_text(".revealed .reasons")


def test_a_tick_can_be_clicked(replay, eventful):
    step, agent, place, _ = next(one for one in eventful.questions() if IS_KIND["w"](one[3]))
    page = replay(eventful.folder, step="end", agent=agent)
    click_on(page, page.locator(f".tick.wrong[data-step='{step}']"))
    shows(page, step, agent, place)


@pytest.mark.parametrize("picker", ["#agent", "#speed"])
def test_the_keys_still_play_after_a_picker(replay, eventful, picker):
    page = replay(eventful.folder)
    page.focus(picker)
    page.keyboard.press("ArrowDown")
    chosen = page.input_value(picker)
    page.keyboard.press("ArrowRight")
    at(page, 2)
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-pressed") == "true"
    assert page.input_value(picker) == chosen


def test_an_action_links_to_a_guess_of_an_earlier_step(replay, save_run):
    run = save_run("wumpus", seed=2)
    step, ground = next(
        (step, one)
        for step, mind in run.minds()
        for one in mind.get("rests_on", [])
        if one["source"] == "guess" and one["step"] < step - 1
    )
    page = replay(run.folder, step=step)
    assert "out of reach: the gold lies in a pit" in page.inner_text(".stage")
    page.locator(".cause.guess", has_text=ground["formula"]).get_by_role("link").click()
    at(page, ground["step"])
    assert page.locator(".revealed[open]").get_attribute("data-formula") == ground["formula"]


def test_a_look_links_to_its_question(replay, save_run):
    run = save_run("fog", blocks=5, sight=0.0, probes=0, steps=3, strategy="reason")
    step, mind = next(one for one in run.minds() if one[1].get("looking_for"))
    page = replay(run.folder, step=step)
    assert page.locator(".sent code").all_inner_texts() == mind["looking_for"]
    page.locator(".sent a").last.click()
    assert page.locator(".revealed[open]").get_attribute("data-formula") == mind["looking_for"][-1]


def test_no_text_in_a_picture_is_under_ten_pixels(replay, save_run):
    twenty, cave = save_run("depot", probes=0, steps=12), save_run("wumpus")
    for runs in ([twenty], [twenty, twenty], [cave], [cave, cave]):
        page = replay(*(run.folder for run in runs))
        page.set_viewport_size({"width": 1280, "height": 720})
        for step in range(1, len(runs[0].steps) + 2, len(runs) ** 2):
            page.fill("#scrub", str(step))
            at(page, step)
            assert page.evaluate(SMALLEST_TEXT) >= 10, step
        tops = {card.bounding_box()["y"] for card in page.locator(".stage .card").all()}
        assert len(tops) == len(runs)


def test_the_heading_follows_an_override(replay, save_run):
    page = replay(save_run("fog", blocks=5, steps=1).folder)
    assert page.inner_text(".masthead p") == "Changed from the scenario as written: blocks = 5."


@pytest.mark.parametrize("size", [(1280, 720), (390, 700)])
def test_after_a_jump_the_pictures_the_action_and_the_answer_are_in_view(replay, eventful, size):
    page = replay(eventful.folder)
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    for key in ("w", "t", "Shift+w", "p"):
        page.evaluate("scrollTo(0, document.body.scrollHeight); unreveal()")
        page.keyboard.press(key)
        assert page.locator(".revealed > summary").evaluate(IS_IN_VIEW)
        for part in ("[data-picture=world]", "[data-picture=believed]", ".headline"):
            assert page.locator(part).evaluate(IS_IN_VIEW), (key, part)


@pytest.mark.parametrize("width", [390, 1440])
def test_an_enlarged_picture_is_larger_and_legible(replay, save_run, width):
    page = replay(save_run("depot", probes=0, steps=12).folder)
    page.set_viewport_size({"width": width, "height": 700})
    for name in ("goal", "believed", "world"):
        scene = page.locator(f"[data-picture={name}] .picture .scene")
        before = scene.bounding_box()["width"]
        scene.click()
        assert scene.bounding_box()["width"] > 1.4 * before
        assert scene.locator("..").evaluate(IS_IN_VIEW)
        assert page.evaluate(SMALLEST_TEXT.replace(".picture", ".enlarged .picture")) >= 10
        scene.locator("..").click()


def test_a_dot_leads_to_its_own_step_where_dots_overlap(replay, save_run):
    run = save_run("apprentice", blocks=6, clues=2, episodes=8, probes=0)
    page = replay(run.folder)
    page.set_viewport_size({"width": 390, "height": 700})
    page.add_style_tag(content=".timeline { max-width: 8rem }")
    for step in sorted({step for step, *_, one in run.questions() if IS_KIND["w"](one)})[:6]:
        click_on(page, page.locator(f".tick.wrong[data-step='{step}']"))
        at(page, step)
        assert "✗ wrong" in page.inner_text(".revealed > summary")


def test_a_link_opens_its_own_answer_where_a_formula_was_asked_twice(replay, eventful, copy):
    step, mind, ground = next(
        (step, mind, one)
        for step, mind in eventful.minds()
        for one in mind.get("rests_on", [])[:3]
        if one["step"] == step and one["source"] == "guess"
    )
    asked = next(one for one in mind["questions"] if one["formula"] == ground["formula"])
    events = deepcopy(eventful.events)
    twin = next(one for one in events[step]["agents"] if one["name"] == mind["name"])
    twin["questions"].append(asked | {"source": "none", "answer": None})
    (copy / "events.jsonl").write_text("".join(json.dumps(one) + "\n" for one in events))
    page = replay(copy, step=step, agent=mind["name"])
    page.locator(f".cause a[data-formula='{ground['formula']}']").click()
    shows(page, step, mind["name"], mind["questions"].index(asked))


def test_one_can_move_by_episode(replay, save_run):
    run = save_run("apprentice", blocks=6, clues=2, episodes=8, probes=0)
    firsts = [1] + [one["step"] for one in run.steps if "new_episode" in one]
    page = replay(run.folder)
    for key, number in (("e", 2), ("e", 3), ("Shift+e", 2)):
        page.keyboard.press(key)
        at(page, firsts[number - 1])
        assert page.inner_text(".when").endswith(f"episode {number}")
    page.select_option("#episode", label="episode 7")
    at(page, firsts[6])
    click_on(page, page.locator(".chart .episode").nth(4))
    at(page, firsts[4])
    assert page.input_value("#episode") == str(firsts[4])


def test_the_trust_legend_is_of_the_step_in_view_and_follows_the_key(replay, eventful):
    page, counts = replay(eventful.folder, agent="ada"), {"confirmed": 0, "refuted": 0}
    assert "(confirmed + 9.5) ÷ (checked + 10)" in page.text_content(".key")
    legend = page.locator(".senders [data-sender=liar]")
    for step in eventful.steps:
        at(page, step["step"])
        mind = step["agents"][0]
        for kind, claims in mind.get("checked", {}).get("liar", {}).items():
            counts[kind] += len(claims)
        level, (right, wrong) = mind["trust"].get("liar"), counts.values()
        said = f"{level:.0%} {right} confirmed, {wrong} found false" if level else "not heard from"
        assert said in legend.inner_text()
        by_the_key = (right + 9.5) / (right + wrong + 10)
        assert by_the_key - 0.001 <= (level or 0.95) < by_the_key + 0.05
        page.keyboard.press("ArrowRight")
    dot = page.locator(".trust .dot").last
    number, claim = re.match(r"Step (\d+): .* about ([^;]+)", dot.text_content()).groups()
    click_on(page, dot)
    at(page, number)
    assert claim in page.inner_text(".spotlight")


def test_view_follows_an_agent_that_only_the_second_run_has(hunch, visit, save_run, eventful):
    words = ("--agent", "cy", "--out", "pair.html", "--no-open")
    address = hunch("view", save_run("sussman").folder, eventful.folder, *words).err.split()[1]
    page = visit(address)
    at(page, 1, "cy")
    assert page.locator("[data-slot=name]").all_inner_texts() == ["agent1", "cy"]
