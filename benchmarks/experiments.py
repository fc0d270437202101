"""How `hunch compare` scales: its bare time, two jobs against one, and memory over 1,000 runs.

Wall-clock times mean something only on an idle machine with two cores or more.
"""

import os
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from mesa_hunch.scenarios.experiments.comparison import missing_jobs, run_jobs
from mesa_hunch.scenarios.experiments.design import Experiment
from mesa_hunch.scenarios.experiments.store import open_store

RUNS = 1_000


def bare_seconds():
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "mesa_hunch.ui", "compare"]
        started = perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return perf_counter() - started


def seconds_for(jobs, after_each=lambda: None):
    """The time to the last saved run, from the start and from the first. Nothing is drawn."""
    times = []

    def note():
        times.append(perf_counter())
        after_each()

    experiment = Experiment("fog", ["reason", "hybrid"], seeds=RUNS // 2, question_seeds=0)
    with TemporaryDirectory() as folder, open_store(experiment, folder) as store:
        started = perf_counter()
        run_jobs(experiment, store, missing_jobs(experiment, store), jobs, None, note)
        assert not missing_jobs(experiment, store), "some runs failed"
    return times[-1] - started, times[-1] - times[0]


def main():
    try:
        import psutil
    except ImportError:
        sys.exit("psutil is not installed, so memory cannot be measured: pip install psutil")
    process, sizes = psutil.Process(), []
    print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
    bare = bare_seconds()
    print(f"A bare hunch compare: {bare:.0f} s, {bare / 60:.2f} of a minute")

    # With one job the runs happen in this process, so its size covers the runs and the saving.
    one = seconds_for(1, lambda: sizes.append(process.memory_info().rss / 2**20))
    two = seconds_for(2)
    spans = ("with the workers' start", "from the first result")
    for span, alone, shared in zip(spans, one, two, strict=True):
        print(
            f"{RUNS:,} runs of fog, {span}: {alone:.1f} s with one job, {shared:.1f} s with two: "
            f"{alone / shared:.2f}x"
        )
    hundreds = [median(sizes[start : start + 100]) for start in range(0, RUNS, 100)]
    print(f"Resident MiB in each 100 runs: {', '.join(f'{size:.0f}' for size in hundreds)}")
    first, middle, last = hundreds[0], hundreds[len(hundreds) // 2 - 1], hundreds[-1]
    print(f"The last 100 take {last / first:.2f}x the first, and {last / middle:.2f}x the fifth")


if __name__ == "__main__":
    main()
