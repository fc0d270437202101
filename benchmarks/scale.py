"""Large runs, how time grows with agents and steps, memory over a long run, and start-up.

Every run is fog with hybrid agents that talk and maintain their goals against drift, with probes
off. Each is a process of its own, and its time includes building the laws.
"""

import csv
import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from mesa_hunch.scenarios import HunchModel

SETTINGS = {"probes": 0, "maintain": True, "drift": 0.05}
# How much a crowd gets in its own way differs widely from one world to the next, so give more
# seeds than this if there is time.
SEEDS = range(int(os.environ.get("SEEDS", "1")))


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(settings):
    started = process_time()
    HunchModel("fog", **SETTINGS, blocks=settings.get("blocks", 8)).step()
    laws = process_time() - started
    model = HunchModel("fog", collect=False, **SETTINGS, **settings)
    while model.running:
        model.step()
        if model.clock == max(model.spec.steps // 10, 1):
            early = peak_megabytes()
    seconds = process_time() - started
    times = {"seconds": seconds, "after_laws": seconds - laws}
    return model.summary() | times | {"megabytes": peak_megabytes(), "early": early}


def apart(**settings):
    return json.loads(subprocess.check_output([sys.executable, __file__, json.dumps(settings)]))


def logged(**settings):
    """Seconds that `hunch run` takes to the last step's logs, and to the end of its pictures."""
    changes = [f"--set={key}={value}" for key, value in (SETTINGS | settings).items()]
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "mesa_hunch.ui", "run", *changes, "--out", folder]
        started = perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        whole = perf_counter() - started
        *_, last = csv.DictReader(Path(folder, "times.csv").read_text().splitlines())
    return {"steps": float(last["seconds_so_far"]), "whole": whole}


def spread(runs, key, form):
    values = [run[key] for run in runs]
    return " to ".join(dict.fromkeys(format(end, form) for end in (min(values), max(values))))


def start_up(*arguments):
    def once():
        started = perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return perf_counter() - started

    return min(once() for _ in range(5))


def main():
    times = {}
    for blocks, agents, steps in ((50, 10, 200), (20, 100, 200), (20, 10, 200), (20, 10, 2000)):
        size = {"blocks": blocks, "size": agents, "steps": steps}
        runs = [apart(**size, seed=seed) for seed in SEEDS]
        times[blocks, agents, steps] = [run["after_laws"] for run in runs]
        print(
            f"{blocks} blocks, {agents} agents, {steps} steps: {spread(runs, 'seconds', '.0f')} s, "
            f"{spread(runs, 'megabytes', '.0f')} MB; the whole goal held in "
            f"{spread(runs, 'goal_held', '.0%')} of the steps"
        )
        if steps == 200:
            runs = [logged(**size, seed=seed) for seed in SEEDS]
            print(
                f"  with logs: {spread(runs, 'steps', '.0f')} s for the steps, "
                f"{spread(runs, 'whole', '.0f')} s for the whole command"
            )
    small = times[20, 10, 200]
    for more, large in (("agents", times[20, 100, 200]), ("steps", times[20, 10, 2000])):
        each = ", ".join(f"{one / other:.1f}" for one, other in zip(large, small, strict=True))
        ratio = sum(large) / sum(small)
        print(f"ten times the {more}: {ratio:.1f} times the time ({each}), building the laws apart")
    long = apart(memory=60, size=2, steps=10_000)
    print(
        f"memory = 60: {long['early']:.0f} MB at step 1,000, {long['megabytes']:.0f} MB at 10,000"
    )
    helping = start_up("-m", "mesa_hunch.ui", "--help")
    importing = start_up("-c", "import mesa, sklearn")
    print(f"hunch --help: {helping:.2f} s, {helping / importing:.2f} of importing Mesa and sklearn")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure(json.loads(sys.argv[1]))))
    else:
        main()
