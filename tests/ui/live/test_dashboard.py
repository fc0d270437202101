"""Drives `hunch live` in Chromium, and checks it against the log of the same run."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import pytest
from support import lacking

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
                page.get_by_role("button", name="Step").click()
                page.locator(f".when:text-is('Step {(shown := shown + 1)}')").wait_for()
            choose(page, "Agent to follow", agent)
            page.get_by_text(f"What {agent} believes").wait_for()
            row = page.locator(".question").nth(place).filter(has_text=question["formula"][:20])
            row.locator("summary").click()
            expected = [item["belief"] for item in question.get("evidence", [])]
            expected += [line["text"] for line in question.get("proof", {}).get("steps", [])]
            assert all(text in row.locator(".reasons").inner_text() for text in expected)
        asked = sum(step <= shown for step, *_ in eventful.questions())
        assert page.locator("[data-curve=coverage] small").first.inner_text().endswith(f"/{asked}")

        choose(page, "Scenario", "wumpus")
        choose(page, "Strategy", "reason")
        choose(page, "Guesser", "prior")
        fill(page, "Budget", "many")
        page.get_by_role("button", name="Reset").click()
        page.get_by_text("Change it, and press Reset.").wait_for()
        fill(page, "Budget", "7")
        fill(page, "Seed", "5")
        page.get_by_role("button", name="Reset").click()
        page.get_by_text("wumpus, seed 5: reason, prior guesser, budget 7").wait_for()
        page.close()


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
        return "".join(cell.children[-1].unsafe_innerHTML for cell in cells)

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
