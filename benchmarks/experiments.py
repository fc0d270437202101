"""How `hunch compare` scales: two jobs against two separate processes, and memory.

Wall-clock times mean something only on an idle machine with two cores or more.
Give a number of runs as the argument; it is 1,000 by default.
"""

import os
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from mesa_hunch.scenarios.experiments.design import Experiment
from mesa_hunch.scenarios.experiments.store import open_store
from mesa_hunch.scenarios.experiments.workers import Workforce

ROUNDS = 3
ONLY_RUNS = ("fog", "--strategies", "reason,hybrid", "--question-seeds", 0, "--no-baselines")


def seconds_for(*commands):
    """The wall-clock time of these `hunch compare` commands, started together, to their reports."""
    with TemporaryDirectory() as folder:
        started, running = perf_counter(), []
        for number, arguments in enumerate(commands):
            command = [sys.executable, "-m", "mesa_hunch.ui", "compare", *arguments]
            command += ["--out", os.path.join(folder, str(number))]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            running.append(subprocess.Popen(list(map(str, command)), cwd=folder, **quiet))
        assert [process.wait() for process in running] == [0] * len(commands)
        return perf_counter() - started


def scaling(runs):
    seeds, half = runs // 2, runs // 4
    ways = {
        "one job": [(*ONLY_RUNS, "--seeds", seeds, "--jobs", 1)],
        "two jobs": [(*ONLY_RUNS, "--seeds", seeds, "--jobs", 2)],
        "two processes": [
            (*ONLY_RUNS, "--seeds", half, "--first-seed", first, "--jobs", 1) for first in (0, half)
        ],
    }
    # The ways take turns, so that a change in the machine's load falls on all alike.
    rounds = [{way: seconds_for(*ways[way]) for way in ways} for _ in range(ROUNDS)]
    seconds = {way: median(one[way] for one in rounds) for way in ways}
    times = ", ".join(f"{time:.1f} s with {way}" for way, time in seconds.items())
    print(f"{runs:,} runs of fog, the median of {ROUNDS}: {times}")
    print(f"Two jobs are {seconds['one job'] / seconds['two jobs']:.2f}x as fast as one")
    ratio = seconds["two jobs"] / seconds["two processes"]
    print(f"Two jobs take {ratio:.2f}x the time of two separate processes that each do half")


def memory(runs, process):
    """With one job the runs happen in this process, so its size covers them and the saving."""
    sizes = []
    experiment = Experiment("fog", ["reason", "hybrid"], seeds=runs // 2)
    with TemporaryDirectory() as folder, open_store(experiment, folder) as store:

        def keep(job, result):
            store.save(job, result)
            sizes.append(process.memory_info().rss / 2**20)

        Workforce(1, None, print, saving=True).do(experiment, list(experiment.runs()), keep)
    step = runs // 10
    tenths = [median(sizes[start : start + step]) for start in range(0, 10 * step, step)]
    print(f"Resident MiB in each tenth of the runs: {', '.join(f'{size:.0f}' for size in tenths)}")
    first, fifth, last = tenths[0], tenths[4], tenths[-1]
    print(f"The last takes {last / first:.2f}x the first, and {last / fifth:.2f}x the fifth")


def main():
    try:
        import psutil
    except ImportError:
        sys.exit("psutil is not installed, so memory cannot be measured: pip install psutil")
    runs = int(sys.argv[1]) if sys.argv[1:] else 1_000
    print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
    print(f"A bare hunch compare: {seconds_for(()):.0f} s")
    scaling(runs)
    memory(runs, psutil.Process())


if __name__ == "__main__":
    main()
