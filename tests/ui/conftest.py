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
