"""Getting about the replay page: jumps, ticks, keys and links, wide and narrow."""

import pytest

IS_KIND = {
    "w": lambda one: one["source"] == "guess" and one["answer"] != one["truth"],
    "r": lambda one: one["source"] == "guess" and one["answer"] == one["truth"],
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


def shows(page, step, agent, place, row=".question:not(.probe)"):
    at(page, step, agent)
    page.wait_for_selector(f"{row}.revealed[open][data-place='{place}']")


@pytest.mark.parametrize("key", IS_KIND)
def test_a_jump_visits_every_question_of_its_kind_from_the_step_in_view(replay, eventful, key):
    moments = [one[:3] for one in eventful.questions() if IS_KIND[key](one[3])]
    page = replay(eventful.folder)
    for moment in moments[:8]:
        page.keyboard.press(key)
        shows(page, *moment)
    for moment in [*reversed(moments[:8][:-1]), moments[-1]]:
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
    page.click(f".tick.wrong[data-step='{step}']")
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
    run = save_run("fog", seed=7, strategy="reason")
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


def test_on_a_phone_pictures_rows_and_the_action_stay_in_view(replay, eventful):
    page = replay(eventful.folder)
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.locator(".headline").evaluate(IS_IN_VIEW)
    for name in ("goal", "believed", "world"):
        page.click(f"[data-picture={name}] .picture")
        assert page.locator(f".enlarged[data-picture={name}] .picture").evaluate(IS_IN_VIEW)
    for key in ("w", "t", "Shift+w"):
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.evaluate("document.querySelector('.revealed')?.classList.remove('revealed')")
        page.keyboard.press(key)
        assert page.locator(".revealed > summary").evaluate(IS_IN_VIEW)


def test_view_follows_an_agent_that_only_the_second_run_has(hunch, visit, save_run, eventful):
    words = ("--agent", "cy", "--out", "pair.html", "--no-open")
    address = hunch("view", save_run("sussman").folder, eventful.folder, *words).err.split()[1]
    page = visit(address)
    at(page, 1, "cy")
    assert page.locator("[data-slot=name]").all_inner_texts() == ["agent1", "cy"]
