"""Large runs, how time grows with agents and steps, memory over a long run, and start-up.

Every run is fog with hybrid agents that talk and maintain their goals against drift, with probes
off. Each is a process of its own, and its time includes building the laws.
"""

import csv
import json
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from mesa_hunch.scenarios import HunchModel

SETTINGS = {"probes": 0, "maintain": True, "drift": 0.05}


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
    return float(last["seconds_so_far"]), whole


def start_up(*arguments):
    def once():
        started = perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return perf_counter() - started

    return min(once() for _ in range(5))


def main():
    runs = {}
    for blocks, agents in ((50, 10), (20, 100), (20, 10)):
        run = runs[blocks, agents] = apart(blocks=blocks, size=agents, steps=200)
        print(
            f"{blocks} blocks, {agents} agents, 200 steps: {run['seconds']:.1f} s, "
            f"{run['megabytes']:.0f} MB; agents reached a goal {run['goals']['restored']} times, "
            f"and the whole goal held in {run['goal_held']:.0%} of the steps"
        )
        steps, whole = logged(blocks=blocks, size=agents, steps=200)
        print(f"  with logs: {steps:.0f} s for the steps, {whole:.0f} s for the whole command")
    for more, run in (("agents", runs[20, 100]), ("steps", apart(blocks=20, size=10, steps=2000))):
        ratio = run["after_laws"] / runs[20, 10]["after_laws"]
        print(f"ten times the {more}: {ratio:.1f} times the time, building the laws apart")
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
