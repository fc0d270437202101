import shutil

import pytest
from support import lacking

QUIET_NETWORK = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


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


@pytest.fixture(scope="session")
def sweep(tmp_path_factory):
    """A real comparison, with costs added so that guessing pays in one cell and not the other."""
    from mesa_hunch.scenarios.experiments.comparison import missing_jobs
    from mesa_hunch.scenarios.experiments.design import Experiment
    from mesa_hunch.scenarios.experiments.results import Results
    from mesa_hunch.scenarios.experiments.store import open_store
    from mesa_hunch.scenarios.experiments.workers import Workforce
    from mesa_hunch.ui.report.page import write_report

    small = {"blocks": 4, "sight": 0, "clues": 2, "probes": 0}
    design = {
        "question_seeds": 1,
        "vary": {"look": [1, 8]},
        "settings": small,
        "guessers": ["world"],
    }
    experiment = Experiment("fog", ["reason", "hybrid"], 6, **design)
    with open_store(experiment, tmp_path_factory.mktemp("sweep"), "fog") as store:

        def keep(job, result):
            if job.kind != "quiz":
                is_own = (job.kind, job.strategy) == ("run", "hybrid")
                result["cost"] += (150, 20)[job.cell] if is_own else 100
            store.save(job, result)

        Workforce(1, None, print, saving=False).do(
            experiment, missing_jobs(experiment, store, True), keep
        )
        write_report(results := Results(experiment, store), store.folder)
        return store.folder, results
