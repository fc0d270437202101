import json
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from support import lacking

QUIET_NETWORK = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@dataclass
class Saved:
    """A run's folder, with its events read by nothing but `json`."""

    folder: Path
    events: list

    @property
    def steps(self):
        return [event for event in self.events if event["type"] == "step"]

    def minds(self):
        return [(step["step"], mind) for step in self.steps for mind in step["agents"]]

    def questions(self):
        return [
            (step, mind["name"], place, question)
            for step, mind in self.minds()
            for place, question in enumerate(mind["questions"])
        ]

    def scene(self, step, rank=None):
        """The latest scene logged for the world, or for the agent of this rank."""
        owners = (one if rank is None else one["agents"][rank] for one in self.steps[:step])
        return [owner["scene"] for owner in owners if "scene" in owner][-1]


@pytest.fixture(scope="session")
def save_run(tmp_path_factory):
    from mesa_hunch.scenarios import run_scenario

    def save(scenario, **settings):
        folder = run_scenario(scenario, out=tmp_path_factory.mktemp("run"), **settings).folder
        lines = (folder / "events.jsonl").read_text().splitlines()
        return Saved(folder, list(map(json.loads, lines)))

    return cache(save)


@pytest.fixture(scope="session")
def eventful(save_run):
    """The first run of a team that has everything the page can show."""
    for seed in range(40):
        run = save_run("liar", seed=seed, budget=4, sight=0.25, steps=20)
        asked = [question for *_, question in run.questions()]
        minds = [mind for _, mind in run.minds()]
        if (
            len(run.steps) >= 5
            and any(one.get("proof", {}).get("laws") and one["proof"]["beliefs"] for one in asked)
            and any(one.get("evidence") for one in asked)
            and any(one["source"] == "guess" and one["answer"] != one["truth"] for one in asked)
            and any(one["outcome"] == "timeout" for one in asked)
            and any(mind["result"] and not mind["result"]["succeeded"] for mind in minds)
            and any(loss["against"] for mind in minds for loss in mind["lost"])
        ):
            return run
    pytest.fail("no seed gave a proof, a wrong guess, a timeout, a failed move and a conflict")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        lacking("chromium is not on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("playwright is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_NETWORK)


@pytest.fixture
def visit(browser):
    """Opens an address. A console error, or a request for anything else, fails the test."""
    faults, context = [], browser.new_context(viewport={"width": 1440, "height": 900})

    def open_page(address):
        def guard(route):
            if route.request.url.startswith(address.split("#")[0]):
                return route.continue_()
            faults.append(f"outside request: {route.request.url}")
            return route.abort()

        page = context.new_page()
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.route("**/*", guard)
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not faults
