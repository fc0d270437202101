"""Drives `hunch live` in Chromium, and checks it against the log of the same run."""

import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec

import pytest
from support import lacking

from mesa_hunch.scenarios import run_scenario

SLOW = 60_000

needs_live = pytest.mark.usefixtures("live_extra")


@pytest.fixture
def live_extra():
    if not find_spec("solara"):
        lacking("the live extra is not installed")


@contextmanager
def dashboard(*arguments):
    command = [sys.executable, "-m", "mesa_hunch.ui", "live", "--port", "0", "--no-open"]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [*command, *map(str, arguments)], stdout=subprocess.PIPE, text=True, env=environment
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        finally:
            server.kill()


def choose(page, label, option):
    page.locator(f".v-select:has(label:text-is('{label}'))").click()
    page.get_by_role("option", name=option, exact=True).click()


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def fill(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")


@needs_live
def test_the_dashboard_steps_and_explains(visit, eventful):
    with dashboard(eventful.folder / "scenario.toml") as address:
        page = visit(address)
        page.set_default_timeout(SLOW)
        page.get_by_text("No step has been taken yet.").first.wait_for()
        wanted = [
            next(one for one in eventful.questions() if one[3].get(key))
            for key in ("proof", "evidence")
        ]
        shown = 0
        for step, agent, place, question in sorted(wanted, key=lambda one: one[:3]):
            while shown < step:
                page.get_by_role("button", name="Step", exact=True).click()
                page.locator(f".when:text-is('Step {(shown := shown + 1)}')").wait_for()
            choose(page, "Agent to follow", agent)
            page.get_by_text(f"What {agent} believes").wait_for()
            row = page.locator(f".question:not(.probe)[data-place='{place}']")
            row.evaluate("row => row.closest('[data-part]')?.setAttribute('open', '')")
            row.locator("summary").click()
            expected = [item["belief"] for item in question.get("evidence", [])[:1]]
            expected += [line["text"] for line in question.get("proof", {}).get("steps", [])]
            assert all(text in row.locator(".reasons").inner_text() for text in expected)
        asked = sum(step <= shown for step, *_ in eventful.questions())
        assert page.locator("[data-curve=coverage] small").first.inner_text().endswith(f"/{asked}")

        choose(page, "Scenario", "wumpus")
        choose(page, "Strategy", "reason")
        choose(page, "Guesser", "prior")
        fill(page, "Budget", "many")
        page.get_by_role("button", name="Reset", exact=True).click()
        page.get_by_text("Change it, and press Reset.").wait_for()
        fill(page, "Budget", "7")
        fill(page, "Seed", "5")
        page.get_by_role("button", name="Reset", exact=True).click()
        page.get_by_text("wumpus, seed 5: reason, prior guesser, budget 7").wait_for()
        for typed, read in (("1,000", "budget 1,000"), ("None", "no budget")):
            fill(page, "Budget", typed)
            press(page, "Reset")
            page.get_by_text(f"prior guesser, {read}").wait_for()
        page.reload()
        page.get_by_text("wumpus, seed 5: reason, prior guesser, no budget").wait_for()
        assert page.get_by_label("Seed").input_value() == "5"
        page.close()


# Each step waits for a file of its own, so the test decides when a step is under way.
GATED_PLANS = """
import time
from pathlib import Path
from mesa_hunch.agents import Plans
from mesa_hunch.worlds.blocks import Look
plans, here = Plans(), Path(__file__).parent

@plans.achieve(object)
def look_about(mind, goal):
    while True:
        (here / f"began-{mind.step}").touch()
        while not (here / f"go-{mind.step}").exists():
            time.sleep(0.01)
        yield Look("ABC"[mind.step % 3 if mind.step < 4 else 0])
"""


@needs_live
def test_play_pause_reset_and_mending_a_plan(visit, tmp_path):
    def shows(step):
        page.locator(f".when:text-is('{step}')").wait_for()

    def under_way(step):
        deadline = time.monotonic() + SLOW / 1000
        while not (tmp_path / f"began-{step}").exists() and time.monotonic() < deadline:
            page.wait_for_timeout(20)
        (tmp_path / f"began-{step}").unlink()

    def finish(step):
        (tmp_path / f"go-{step}").touch()
        page.wait_for_timeout(700)

    (code := tmp_path / "gated.py").write_text(GATED_PLANS.replace("else 0", "else 9"))
    (tmp_path / "two.toml").write_text(
        "steps = 5\n[world]\nblocks = 3\ngoal = 'tower'\nsight = 0.0\n"
        "[[agents]]\nname = 'ada'\nplans = 'gated:plans'\n"
        "[[agents]]\nname = 'ben'\npursues = 'nothing'\nbudget = 7\n"
    )
    with dashboard(tmp_path / "two.toml") as address:
        page = visit(address)
        page.set_default_timeout(SLOW)
        press(page, "Play")
        under_way(1)
        press(page, "Reset")
        page.get_by_role("button", name="Play", exact=True).wait_for()
        finish(1)
        assert page.inner_text(".when") == "Start"

        press(page, "Play")
        under_way(2)
        press(page, "Pause")
        page.get_by_role("button", name="Play", exact=True).wait_for()
        finish(2)
        assert page.inner_text(".when") == "Step 1"
        page.click(".believed .picture")
        page.click("[data-part=Probes] > summary")
        page.click("[data-part=Desires] > summary")
        press(page, "Step")
        shows("Step 2")
        assert page.locator(".believed.enlarged").count() == 1
        assert (
            page.locator("[data-part=Probes][open], [data-part=Desires]:not([open])").count() == 2
        )

        press(page, "Step")
        under_way(3)
        press(page, "Play")
        for step in (3, 4, 5):
            (tmp_path / f"go-{step}").touch()
        page.get_by_text(re.compile(r"gated.py, line 14: .*IndexError")).wait_for()
        assert page.inner_text(".when") == "Step 3"

        code.write_text(GATED_PLANS)
        press(page, "Reset")
        shows("Start")
        press(page, "Play")
        shows("End")
        assert "Step 5" in (last := page.locator(".headline").first.inner_text())
        assert "look(A)" in last
        assert "budget 50" in page.inner_text(".about")
        choose(page, "Agent to follow", "ben")
        page.locator(".about", has_text="budget 7").wait_for()
        page.close()


@needs_live
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_live_model_counts_only_real_steps_from_any_thread_and_shows_its_end():
    from mesa.visualization.utils import update_counter

    from mesa_hunch.ui.live import LiveModel

    model, updates = LiveModel("fog", probes=0), update_counter.value
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: model.step(), range(60)))
    model.step()
    assert model.summary() == run_scenario("fog", probes=0).summary
    assert model.steps == model.clock < 60
    assert update_counter.value > updates


@needs_live
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
def test_the_parts_work_in_a_users_own_app():
    import ipyvuetify
    import solara
    from mesa.visualization import SolaraViz

    from mesa_hunch.ui.live import AccuracyView, LiveModel, MindView, WorldView

    model = LiveModel("sussman", seed=1)
    model.step()
    page = SolaraViz(
        model, components=[WorldView, MindView, AccuracyView], model_params={"source": "team"}
    )
    _, rendered = solara.render(solara.AppLayout(children=[page]), handle_error=False)

    def html():
        cells = rendered.find(solara.widgets.GridLayout).widget.items
        return "".join(cell.children[-1].html for cell in cells)

    assert all(text in html() for text in ("agent1", "Intentions", "Accuracy so far"))
    rendered.find(ipyvuetify.Btn, children=["Reset"]).widget.click()
    assert "No step has been taken yet." in html()
    assert "agent1" not in html()
    rendered.close()


def test_without_the_extra_it_says_what_to_install(hunch, monkeypatch):
    monkeypatch.setitem(sys.modules, "solara", None)
    finished = hunch("live")
    assert finished.code == 2
    assert "mesa-hunch[live]" in finished.err


@needs_live
def test_a_bad_scenario_or_a_busy_port_is_one_line(hunch):
    assert "fgo" in hunch("live", "fgo").err
    with socket.create_server(("127.0.0.1", 0)) as busy:
        finished = hunch("live", "--port", busy.getsockname()[1])
    assert finished.code == 2
    assert "choose another with --port" in finished.err
