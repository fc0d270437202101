"""Ctrl-C inside python-sat is Python's KeyboardInterrupt, every time."""

import os
import signal
import subprocess
import sys
import time

import pytest

SCRIPT = """
import signal
from mesa_hunch.reasoning import Atom, any_of
from mesa_hunch.reasoning.logic.laws import NO_LAWS
from mesa_hunch.reasoning.provers.limits import Limits
from mesa_hunch.reasoning.provers.sat import WarmSolver

signal.signal(signal.SIGINT, signal.default_int_handler)
solver = WarmSolver(NO_LAWS)
assumed = [-solver.literals([any_of(Atom(f"x{n}") for n in range(20_000))])[0]]
# Only some of a call's time is spent inside the solver, so each is interrupted many times.
for call in [solver.propagate, lambda these: solver.solve(these, Limits(None, None))] * 30:
    try:
        print("busy", flush=True)
        while True:
            call(assumed)
    except KeyboardInterrupt:
        assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
"""


@pytest.mark.skipif(os.name != "posix", reason="this test sends POSIX signals")
def test_ctrl_c_in_the_solver():
    command = [sys.executable, "-c", SCRIPT]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        interrupted = 0
        for _ in process.stdout:
            time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            interrupted += 1
    assert (process.returncode, interrupted) == (0, 60)
