"""The replay page of a long run: its size against the log's, and how fast it scrubs.

Run `python benchmarks/replay.py [RUN]`. Without a run's folder it makes one of 1,000 steps,
20 blocks and 4 agents. Scrubbing needs playwright and Chromium, and is set against one frame
of a 60 Hz display.
"""

import shutil
import statistics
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
SCRUB = """async (stride) => {
  const times = [];
  for (let turn = 1; turn <= 200; turn++) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    await go(1 + (turn * stride) % data.span);
    document.body.getBoundingClientRect();
    times.push(performance.now() - began);
  }
  return times;
}"""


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
        print(f"first step shown after {page.evaluate('performance.now()'):.0f} ms")
        for name, stride in (("dragging, 3 steps a move", 3), ("jumping far", 377)):
            times = page.evaluate(SCRUB, stride)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"{name}: median {median:.1f} ms to unpack and lay out "
                f"({median / FRAME_MS:.2f} of a frame), 95th percentile {slow:.1f} ms"
            )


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
