"""The heart of the replay page and the report, in Firefox and WebKit.

Playwright drives only its own builds of those, so these tests use WebDriver and Debian's.
"""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support import lacking

from mesa_hunch.ui import Replay

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")

FAULTS = """
const box = (element) => element.getBoundingClientRect(), root = document.documentElement;
const bar = box(document.querySelector("nav")).bottom;
const outside = [...document.querySelectorAll(arguments[0])].filter((one) => {
  const { top, bottom, right, width } = box(one);
  return top < bar - 1 || bottom > innerHeight + 1 || right > innerWidth || width < 60;
});
return root.scrollWidth > root.clientWidth ? ["too wide"] : outside.map((one) => one.outerHTML);
"""


def program(*names):
    path = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    found = (shutil.which(name, path=path) for name in names)
    return next(filter(None, found), None) or lacking(f"{names[0]} is not on PATH")


@contextmanager
def firefox(webdriver):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(webdriver):
    path, screen = program("WebKitWebDriver"), ["-screen", "0", "1440x1000x24", "-nolisten", "tcp"]
    command = [program("Xvfb"), "-displayfd", "1", *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
            service = webdriver.WebKitGTKService(path, env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.set_window_size(1400, 950)
        self.driver.get("about:blank")
        self.driver.get(address)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def values(self, selector, what="one.innerText"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((one) => {what})"
        return self.driver.execute_script(script, selector)

    def at(self, step, agent):
        self.one(f"body[data-step='{step}'][data-agent='{agent}']")

    def press(self, key):
        self.actions().send_keys(key).perform()

    def click_on(self, selector):
        box = self.values(selector, "one.getBoundingClientRect().toJSON()")[0]
        actions = self.actions()
        middle = (
            round(box[start] + box[size] / 2) for start, size in (("x", "width"), ("y", "height"))
        )
        actions.w3c_actions.pointer_action.move_to_location(*middle)
        actions.click().perform()

    def actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.driver, duration=0)


@pytest.fixture(scope="module", params=[firefox, webkit])
def page(request):
    try:
        from selenium import webdriver
    except ImportError:
        lacking("selenium is not installed")
    with request.param(webdriver) as driver:
        driver.implicitly_wait(20)
        yield Page(driver)


@pytest.fixture(scope="module")
def replay_file(eventful, tmp_path_factory):
    return Replay(eventful.folder).save(tmp_path_factory.mktemp("page") / "page.html").as_uri()


def test_every_step_shows_what_the_log_holds(page, eventful, replay_file):
    page.open(f"{replay_file}#agent=ben")
    for step in eventful.steps[:5]:
        page.at(step["step"], "ben")
        mind = step["agents"][1]
        assert (mind["action"] or "ben") in page.one(".headline").text
        logged = [one.get("status", "plain") for one in eventful.scene(step["step"], 1)["shapes"]]
        assert page.values("[data-slot=believed] g", "one.dataset.status") == logged
        asked = page.values(".question:not(.probe)", "one.dataset.formula")
        assert sorted(asked) == sorted(one["formula"] for one in mind["questions"])
        page.one("#forward").click()


def test_a_jump_and_a_dot_lead_to_the_answer_with_the_pictures_in_view(page, eventful, replay_file):
    wrong = [
        one
        for one in eventful.questions()
        if one[3]["source"] == "guess" and one[3]["answer"] != one[3]["truth"]
    ]
    page.open(replay_file)
    page.at(1, "ada")
    page.press("w")
    page.at(*wrong[0][:2])
    assert f"confidence {wrong[0][3]['confidence']:.0%}" in page.one(".revealed .reasons").text
    assert (
        page.driver.execute_script(FAULTS, ".picture .scene, .headline, .revealed > summary") == []
    )
    page.click_on(f".tick.wrong[data-step='{wrong[-1][0]}']")
    page.one(f"body[data-step='{wrong[-1][0]}'] .revealed .bad")


def test_a_picture_is_enlarged_in_a_narrow_window(page, replay_file):
    page.open(replay_file)
    page.driver.set_window_size(500, 950)
    page.at(1, "ada")
    assert page.driver.execute_script(FAULTS, ".believed .picture .scene, .headline") == []
    before = page.one(".believed .picture .scene").rect["width"]
    page.click_on(".believed .picture")
    assert page.one(".believed.enlarged .picture .scene").rect["width"] > 1.4 * before


def test_the_report_opens_with_its_answer_and_draws_its_figures(page, sweep):
    folder, results = sweep
    page.open((folder / "report.html").as_uri())
    assert page.one("#answer").text == results.answer.headline
    assert page.one(".where").text == "Guessing lost at look = 1."
    widths = page.values("img", "one.naturalWidth")
    assert len(widths) == len(list(folder.glob("*.svg"))) and min(widths) > 300
