"""How the cost of a run grows with the crowd, and with its length.

The evacuation keeps its numbers up with arrivals, and is recorded with every answer scored.
Each run is a process of its own. The last release runs its own copy of the example.
"""

import json
import resource
import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from common.release import in_release

from mesa_hunch import scenarios
from mesa_hunch.scenarios import record, run_scenario
from mesa_hunch.ui import Replay

EVACUATION = Path(scenarios.__file__).parents[1] / "examples" / "evacuation.py"


def evacuation(people, size, follow):
    kind = runpy.run_path(str(EVACUATION))["Evacuation"]
    with TemporaryDirectory() as folder:
        started = process_time()
        model = kind(people=people, size=size, arrivals=people, rng=1)
        summary = record(model, 100, out=folder, follow=follow, page=False).summary
        logged = process_time()
        Replay(folder)
        seconds = {"seconds": logged - started, "page": process_time() - logged}
        disk = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
    return seconds | {"disk": disk, "questions": summary["questions"]}


def paper(steps):
    run_scenario("paper-20", steps=20, seed=99)
    started = process_time()
    for seed in range(3):
        run_scenario("paper-20", steps=steps, seed=seed)
    return {"seconds": (process_time() - started) / 3}


def apart(measure, *arguments):
    command = [sys.executable, __file__, measure.__name__, *map(str, arguments)]
    return json.loads(subprocess.check_output(command))


def crowds(follow):
    # 100 on 16×16 is the nearest to the density of 1,000 on 50×50.
    runs = {n: apart(evacuation, n, size, follow) for n, size in ((100, 16), (1000, 50))}
    for people, run in runs.items():
        print(
            f"{people} evacuees, {follow} followed, 100 steps: {run['seconds']:.1f} s and "
            f"{run['page']:.1f} s more for the page, {run['megabytes']:.0f} MB, "
            f"{run['questions']:,} questions scored, {run['disk']:.0f} MB of logs"
        )
    print(f"ten times the crowd: {runs[1000]['seconds'] / runs[100]['seconds']:.1f} times")
    before = in_release(evacuation, 1000, 50, follow)["seconds"]
    print(f"the last release: {before:.1f} s, so now {runs[1000]['seconds'] / before:.2f} of that")


def main():
    # The followed agents cost the same in any crowd, which flatters the ratio.
    crowds(follow=12)
    crowds(follow=0)
    short, long = (apart(paper, steps)["seconds"] for steps in (200, 2000))
    print(
        f"paper-20: {short:.1f} s for 200 steps, {long:.1f} s for 2,000: {long / short:.1f} times"
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        figures = globals()[sys.argv[1]](*map(int, sys.argv[2:]))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps(figures | {"megabytes": peak}))
    else:
        main()
