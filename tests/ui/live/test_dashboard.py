"""Drives `hunch live` in Chromium, and checks it against the log of the same run."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

IS_IN_WINDOW = """(element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}"""
PLANS = """
from mesa_hunch.agents import Plans
from mesa_hunch.worlds.blocks import Look
plans = Plans()

@plans.achieve(object)
def look_about(mind, goal):
    while True:
        while mind.step == 3 and LOOPS: pass
        yield Look("ABC"[mind.step % 3 if mind.step < 4 else LAST])
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("live")


@pytest.fixture(scope="module")
def address(home):
    model = Path(__file__).parents[3] / "examples" / "evacuation.py"
    command = [sys.executable, "-m", "mesa_hunch.ui", "live", f"{model}:Evacuation", "--no-open"]
    command += ["--port", "0", "--set", "people=3", "--set", "size=6"]
    options = {"stdout": subprocess.PIPE, "text": True, "cwd": home}
    with subprocess.Popen(command, env=os.environ | {"PYTHONUNBUFFERED": "1"}, **options) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture
def tab(visit, address):
    def open_tab(scenario=None):
        page = visit(address)
        page.set_default_timeout(90_000)
        at(page, 1)
        if scenario:
            page.select_option("#source", scenario)
            page.locator("h1", has_text=f"2. {scenario}").wait_for()
            at(page, 1)
        return page

    return open_tab


def at(page, step):
    page.wait_for_selector(f"body[data-step='{step}']")


def field(page, key):
    return page.locator(f"input[name='{key}']")


def new_run(page, **settings):
    number = page.locator("#runs li").count() + 1
    page.locator("#keys details").evaluate_all("all => all.forEach(one => one.open = true)")
    for key, text in settings.items():
        field(page, key).fill(str(text))
    page.get_by_role("button", name="New run").click()
    page.locator("h1", has_text=f"{number}. ").wait_for()


def status(page, text):
    """Waits for the text, which must be in the window however far the page is scrolled."""
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    line = page.locator("#status", has_text=text)
    line.wait_for()
    assert line.evaluate(IS_IN_WINDOW)
    return line.locator("span").inner_text()


def test_any_key_can_be_set_and_the_run_stepped_back_saved_and_opened(tab, home, save_run):
    page = tab("fog")
    assert field(page, "costs.look").get_attribute("placeholder") == "4.0"
    settings = {"seed": 5, "probes": 0, "world.blocks": 5, "world.sight": 0.0, "costs.move": 1.5}
    page.fill("#other", "agents.1.budget = 1,000")
    new_run(page, **settings)
    run = save_run("fog", **settings, **{"agents.1.budget": 1000})
    at(page, 1)
    page.keyboard.press("End")
    result = status(page, "Goal reached")
    assert f"{len(run.steps)} steps, cost {run.events[-1]['summary']['cost']:.2f}" in result
    for step, mind in reversed(run.minds()[-3:]):
        page.keyboard.press("ArrowLeft")
        at(page, step)
        assert (mind["action"] or "agent1") in page.inner_text(".headline")
    page.keyboard.press("r")
    right = [one for *_, one in run.questions() if one["source"] == "guess"]
    assert page.locator(".revealed").get_attribute("data-formula") in {q["formula"] for q in right}

    newest, _, oldest = page.locator("#runs li").all()
    assert "world.blocks = 5" in newest.inner_text() and result in newest.inner_text()
    assert "people=3" in oldest.inner_text() and "Stopped after 1 step" in oldest.inner_text()
    newest.get_by_role("button", name="Save").click()
    saved = home / newest.get_by_text("Saved in").inner_text().removeprefix("Saved in ")
    assert (saved / "events.jsonl").read_bytes() == (run.folder / "events.jsonl").read_bytes()
    assert (saved / "replay.html").is_file()
    page.goto(newest.get_by_role("link", name="Replay").evaluate("link => link.href"))
    at(page, 1)
    assert result.rstrip(".") in page.inner_text("h2")


def test_play_leaves_typing_alone_and_pause_stops_at_the_step_in_view(tab):
    page = tab("drift")
    page.select_option("#speed", "20")
    page.click("#play")
    field(page, "seed").press_sequentially("1234", delay=120)
    page.wait_for_selector("body:not([data-step='1'])")
    shown = page.evaluate("byId('play').click(), document.body.dataset.step")
    page.wait_for_timeout(400)
    assert page.get_attribute("body", "data-step") == shown != "1"
    assert page.inner_text(".when") == f"Step {shown}"
    assert field(page, "seed").input_value() == "1234"
    page.click("#forward")
    at(page, int(shown) + 1)

    new_run(page)
    other = tab()
    assert field(other, "seed").input_value() == "" and "seed 0" in other.inner_text("h2")
    page.reload()
    at(page, 1)
    assert field(page, "seed").input_value() == "1234" and "seed 1234" in page.inner_text("h2")
    assert (page.locator("#runs li").count(), other.locator("#runs li").count()) == (4, 1)


def test_a_plan_that_loops_or_raises_is_placed_and_can_be_mended(tab, home):
    def run_with(values, **settings):
        (home / "mine.py").write_text(f"{PLANS}LOOPS, LAST = {values}")
        new_run(page, **settings)
        at(page, 1)
        page.click("#last")

    page = tab("sussman")
    run_with("True, 0", **{"agent.plans": "mine:plans"})
    assert re.fullmatch(
        r"Step 3 has taken \d+ s. It is at .*mine.py, line 9.", status(page, "is at")
    )
    page.click("#stop")
    status(page, "Stopped after 2 steps")
    run_with("False, 9")
    assert "mine.py, line 10" in status(page, "IndexError")
    assert page.inner_text("#position") == "end" and page.get_attribute("#scrub", "max") == "4"
    run_with("False, 0", steps=5)
    status(page, "Goal not reached: 5 steps")

    page.set_viewport_size({"width": 390, "height": 700})
    page.click("#folded > summary")
    new_run(page, **{"agent.strategy": "hybird"})
    assert status(page, "hybird").endswith("did you mean 'hybrid'?")
    assert page.locator(".run").count() == 0


def test_a_users_model_has_its_parameters_and_its_own_figures(tab, home):
    page = tab()
    assert field(page, "model.people").input_value() == "3"
    new_run(page, **{"steps": 3, "agent.strategy": "reason"})
    at(page, 1)
    page.keyboard.press("End")
    result = status(page, "Finished")
    page.get_by_role("button", name="Save").first.click()
    page.get_by_text("Saved in").wait_for()
    summary = json.loads(next(home.glob("runs/Evacuation*/summary.json")).read_text())
    assert {one["strategy"] for one in summary["agents"].values()} == {"reason"}
    assert f"cost {summary['cost']:.2f}" in result and summary["population"]["at_start"] == 3
    assert all(f"{name} {value:g}" in result for name, value in summary.get("metrics", {}).items())


def test_only_the_address_that_was_printed_is_served(address):
    order = json.dumps({"source": "fog", "assignments": []}).encode()
    for url, body, code in [
        (address.rsplit("/", 2)[0] + "/runs", order, 403),
        (f"{address}runs", order.replace(b"fog", b"mine.py"), 400),
        (f"{address}runs", b"{", 400),
        (f"{address}runs/none/frame", None, 404),
    ]:
        with pytest.raises(HTTPError) as refused:
            build_opener(ProxyHandler({})).open(url, body)
        assert refused.value.code == code


def test_a_bad_scenario_or_a_busy_port_is_one_line(hunch):
    assert "fgo" in hunch("live", "fgo").err
    with socket.create_server(("127.0.0.1", 0)) as busy:
        finished = hunch("live", "--port", busy.getsockname()[1])
    assert finished.code == 2
    assert "choose another with --port" in finished.err
