"""Sets the AgentSpeak interpreter against python-agentspeak, on the same programs, with logs off.

Run `python benchmarks/interpreter.py`. It also checks that a goal which calls itself last a
million times needs no more memory than one that does so ten thousand times.
"""

import io
import resource
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from mesa_hunch.agents.agentspeak import System, read_agents

REPEATS, RING = 3, 10
SUBGOALS = """!count({}).
+!count(0) <- .print(done).
+!count(N) : N > 0 <- !count(N - 1)."""
LOOP = """n(0). !main.
+!main <- while (n(N) & N < 100000) { -+n(N + 1) }; .print(done)."""
NODE = """+!pass(0) <- .print(done).
+!pass(N) : N > 0 <- .send(node{}, achieve, pass(N - 1))."""

WORKLOADS = {
    "100,000 subgoals": {"main": SUBGOALS.format(100_000)},
    "100,000 turns of while": {"main": LOOP},
    f"20,000 messages round a ring of {RING}": {
        f"node{rank}": "!pass(20000).\n" * (rank == 0) + NODE.format((rank + 1) % RING)
        for rank in range(RING)
    },
}


def ours(files):
    return System(read_agents(*files)).run


def peer(files):
    import agentspeak.runtime
    import agentspeak.stdlib

    environment = agentspeak.runtime.Environment()
    for path in files:
        with path.open() as source:
            environment.build_agent(source, agentspeak.stdlib.actions)
    return environment.run


def seconds(build, files):
    """The CPU time of a run, without reading the files. It must get to its end."""
    run, printed = build(files), io.StringIO()
    with redirect_stdout(printed):
        started = process_time()
        run()
        taken = process_time() - started
    assert "done" in printed.getvalue()
    return taken


def write(folder, programs):
    for name, text in programs.items():
        Path(folder, f"{name}.asl").write_text(text)
    return [Path(folder, f"{name}.asl") for name in programs]


def peak_megabytes(folder, calls):
    """The peak memory of a process of its own."""
    (file,) = write(folder, {"main": SUBGOALS.format(calls)})
    return float(subprocess.check_output([sys.executable, __file__, file], text=True))


def main():
    with TemporaryDirectory() as folder:
        small, large = (peak_megabytes(folder, calls) for calls in (10_000, 1_000_000))
        print(f"tail calls: {small:.1f} MB for 10,000 and {large:.1f} MB for 1,000,000")
        for name, programs in WORKLOADS.items():
            files = write(folder, programs)
            pairs = [(seconds(ours, files), seconds(peer, files)) for _ in range(REPEATS)]
            here, there = map(min, zip(*pairs, strict=True))
            print(f"{name}: {here:.2f} s against {there:.2f} s, {there / here:.1f} times as fast")


if __name__ == "__main__":
    if sys.argv[1:]:
        seconds(ours, sys.argv[1:])
        unit = 2**20 if sys.platform == "darwin" else 2**10
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)
    else:
        main()
