"""The replay page of a long run: its size against the log's, and how fast it scrubs.

Run `python benchmarks/replay.py [RUN]`. Without a run's folder it makes one of 1,000 steps,
20 blocks and 4 agents. Scrubbing needs playwright and Chromium, and is set against one frame
of a 60 Hz display.
"""

import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from time import process_time

from mesa_hunch.scenarios import run_scenario
from mesa_hunch.ui import Replay

FRAME_MS = 1000 / 60
# Drift keeps the team at work, so that no two steps are alike.
LONG_RUN = {"steps": 1000, "blocks": 20, "team.size": 4, "drift": 0.2}
QUIET_NETWORK = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
MOVES = 150
SCRUB = """async ([moves, stride]) => {
  for (let move = 1; move <= moves; move++) {
    await go(1 + (move * stride) % data.span);
    await new Promise(requestAnimationFrame);
  }
}"""


def busy_ms(session):
    """CPU time of the page's main thread: script, style, layout and paint."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(one["value"] for one in metrics if one["name"] == "TaskDuration")


def scrub(page_file):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium or not find_spec("playwright"):
        print("scrubbing is not measured: it needs playwright and Chromium")
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_NETWORK)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(page_file.as_uri())
        page.wait_for_selector("body[data-step]")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        for name, stride in (("dragging, 3 steps a move", 3), ("jumping far", 377)):
            began = busy_ms(session)
            page.evaluate(SCRUB, [MOVES, stride])
            each = (busy_ms(session) - began) / MOVES
            print(f"{name}: {each:.1f} ms of CPU a move, {each / FRAME_MS:.2f} of a frame")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) > 1:
            folder = Path(sys.argv[1])
        else:
            began = process_time()
            folder = run_scenario("drift", out=Path(scratch, "run"), **LONG_RUN).folder
            print(f"the run, with its logs: {process_time() - began:.1f} s of CPU")
        began = process_time()
        page_file = Replay(folder).save(Path(scratch, "replay.html"))
        seconds = process_time() - began
        log, page = ((one.stat().st_size / 1e6) for one in (folder / "events.jsonl", page_file))
        print(
            f"the page: {seconds:.1f} s of CPU, {page:.1f} MB, {page / log:.2f} of the log's size"
        )
        scrub(page_file)


if __name__ == "__main__":
    main()
