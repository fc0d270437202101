"""However the work is shared out or broken off, the same bytes come of it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import lacking

from mesa_hunch.agents.strategies import Reason
from mesa_hunch.reasoning import InputError
from mesa_hunch.scenarios import compare
from mesa_hunch.scenarios.experiments import processes, workers
from mesa_hunch.scenarios.experiments.design import Experiment
from mesa_hunch.scenarios.experiments.workers import Workforce

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these tests send POSIX signals")

# While the file `gate` exists, runs of the second cell wait, and say which process they are in.
GATED = """
import os, time
from pathlib import Path
from mesa_hunch.agents.strategies import Hybrid

class Gated(Hybrid):
    def __init__(self, costs):
        super().__init__(costs)
        print("this must stay out of the JSON")
        while costs.look == 8 and Path(__file__).with_name("gate").exists():
            Path(__file__).with_name(f"waiting-{os.getpid()}-{os.getppid()}").touch()
            time.sleep(0.05)
"""
# The real command, less the seconds that it spends drawing.
UNDRAWN = """
from mesa_hunch.ui import cli
from mesa_hunch.ui.report import page

page.worth_plots = page.task_plots = page.budget_plots = page.question_plots = lambda results: []
cli.main()
"""
EXPERIMENT = """
strategies = ["reason", "adaptive", "gated:Gated"]
seeds = 6
question_seeds = 1
guessers = ["world"]
set = { blocks = 5, probes = 2 }
vary = { look = [1, 8] }
"""
# In each of two cells: three strategies on six seeds, and a quiz.
JOBS = 2 * (3 * 6 + 1)
HUNCH = ("undrawn", "compare", "sweep.toml", "--no-baselines", "--json")
INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"


class Lab:
    """A folder with the experiment in it, and the processes started there."""

    def __init__(self, folder, closing):
        self.folder, self._closing = folder, closing
        (folder / "gated.py").write_text(GATED)
        (folder / "undrawn.py").write_text(UNDRAWN)
        (folder / "sweep.toml").write_text(EXPERIMENT)
        self.gate = folder / "gate"

    def start(self, *arguments, cwd=None):
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=cwd or self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self._closing.enter_context(process)
        self._closing.callback(process.kill)
        return process

    def waiting_process(self, comparison):
        """The id of a process that waits at the gate, and that of its parent."""

        def waiting():
            assert comparison.poll() is None, comparison.communicate()[1]
            return list(self.folder.glob("waiting-*"))

        return tuple(map(int, wait_for(waiting)[0].name.split("-")[1:]))

    def finish(self, process):
        out, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
        told = json.loads(out)
        assert told["failed"] == 0
        tables = (self.folder / told["folder"]).glob("*.csv")
        return {path.name: path.read_bytes() for path in tables if "times" not in path.name}


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


@pytest.fixture
def lab(tmp_path):
    with ExitStack() as closing:
        yield Lab(tmp_path, closing)


@pytest.fixture(scope="module")
def one_job(tmp_path_factory):
    with ExitStack() as closing:
        lab = Lab(tmp_path_factory.mktemp("one"), closing)
        tables = lab.finish(lab.start(*HUNCH, "--jobs", 1))
    assert {"runs.csv", "summary.csv", "differences.csv", "questions.csv"} <= set(tables)
    return tables


def test_two_jobs_give_the_same_through_a_kill_a_ctrl_c_and_the_loss_of_a_worker(lab, one_job):
    results, saved = lab.folder / "runs" / "compare-fog" / "results.jsonl", b""
    lab.gate.touch()
    for stop in ("kill", "Ctrl-C"):
        comparison = lab.start(*HUNCH, "--jobs", 2)
        lab.waiting_process(comparison)
        wait_for(results.read_bytes)
        if stop == "kill":
            comparison.kill()
        else:
            os.killpg(comparison.pid, signal.SIGINT)
        # The workers hold these pipes too, so this returns only if none outlives the command.
        _, err = comparison.communicate(timeout=120)
        assert results.read_bytes().startswith(saved)
        saved = results.read_bytes()
        assert 0 < saved.count(b"\n") < JOBS
        for sign in lab.folder.glob("waiting-*"):
            sign.unlink()
    assert comparison.returncode == 130
    assert "Stopped" in err and "Traceback" not in err
    comparison = lab.start(*HUNCH, "--jobs", 2)
    worker, _ = lab.waiting_process(comparison)
    assert worker != comparison.pid
    os.kill(worker, signal.SIGKILL)
    lab.gate.unlink()
    assert lab.finish(comparison) == one_job
    # Each resume did only what was missing.
    assert results.read_bytes().startswith(saved)
    assert results.read_bytes().count(b"\n") == JOBS


def test_a_dask_cluster_gives_the_same_with_a_worker_killed_midway(lab, one_job, tmp_path_factory):
    if not find_spec("distributed"):
        lacking("Dask is not installed")
    import distributed

    elsewhere = tmp_path_factory.mktemp("cluster")
    card = elsewhere / "scheduler.json"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    lab.start("dask", "scheduler", *local, "--port", 0, "--scheduler-file", card, cwd=elsewhere)
    wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
    address = json.loads(card.read_text())["address"]
    options = (*local, "--nthreads", 1, "--no-nanny", "--local-directory", elsewhere)
    started = [lab.start("dask", "worker", address, *options, cwd=elsewhere) for _ in range(2)]
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=300)
    lab.gate.touch()
    comparison = lab.start(*HUNCH, "--scheduler", address)
    victim = {worker.pid: worker for worker in started}[lab.waiting_process(comparison)[1]]
    victim.kill()
    victim.wait()
    lab.gate.unlink()
    assert lab.finish(comparison) == one_job


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """One worker, which is a thread of this process."""
    if not find_spec("distributed"):
        lacking("Dask is not installed")
    from distributed import LocalCluster

    monkeypatch.chdir(tmp_path)
    local = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as made:
        yield made
    sys.modules.pop("renewed", None)


FAILING = "class Mine:\n    def answer(self): pass\n    def __init__(self, _): raise OSError({!r})"


@pytest.mark.filterwarnings("ignore:.*failed")
def test_a_dask_worker_does_not_keep_the_users_old_code(cluster):
    for text in ("old", "the new"):
        Path("renewed.py").write_text(FAILING.format(text))
        sys.modules.pop("renewed", None)
        address = cluster.scheduler_address
        runs = compare("sussman", strategies=["renewed:Mine"], seeds=2, scheduler=address)
        assert all(text in error for error in runs.error)


def begin(cluster, after_first):
    """Compare on the cluster, and call `after_first` once a result is in. Gives what was told."""
    Path("renewed.py").write_text(FAILING.format("old"))
    experiment, kept, told = Experiment("sussman", ["renewed:Mine"], seeds=12), [], []

    def keep(job, result):
        kept.append(result["error"])
        if len(kept) == 1:
            after_first()

    workforce = Workforce(None, cluster.scheduler_address, told.append, saving=True)
    with pytest.raises(InputError) as refusal:
        workforce.do(experiment, list(experiment.runs()), keep)
    assert set(kept) == {"OSError: old"}
    return [*told, str(refusal.value)]


def leave(cluster):
    cluster.scale(0)
    wait_for(lambda: not cluster.scheduler.workers)


def test_a_worker_that_joins_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(workers, "_JOBS_AHEAD", 1)  # Each refused job starts a process.

    def restart():
        leave(cluster)
        wait_for(lambda: not processes._busy)
        processes.close_idle()
        Path("renewed.py").write_text(FAILING.format("the new"))
        cluster.scale(1)

    assert re.search("worker at tcp.* renewed, or has another version", begin(cluster, restart)[-1])


def test_the_last_worker_does_not_leave_in_silence(cluster, monkeypatch):
    monkeypatch.setattr(workers, "WORKER_SECONDS", 0.1)
    warning, error = begin(cluster, lambda: leave(cluster))
    assert "no workers, so waiting" in warning and "and resume" in error


@pytest.mark.filterwarnings("ignore:.*failed")
@pytest.mark.parametrize("jobs", [1, 2, "on a cluster"])
def test_a_run_that_kills_its_process_fails_alone(jobs, tmp_path, request):
    if jobs == "on a cluster":
        where = {"scheduler": request.getfixturevalue("cluster").scheduler_address}
    else:
        where = {"jobs": jobs}
    usual = {"strategies": ["hybrid"], "metric": "score", "steps": 1, "first_seed": 3, "seeds": 10}
    runs = compare(f"{INPUTS / 'one_crash.py'}:Fragile", out=tmp_path / "out", **usual, **where)
    assert list(runs.status) == ["failed"] + ["ok"] * 9
    assert "exit code 1" in runs.error[0] and runs.score.sum() == 9


def test_a_class_defined_on_the_spot_reaches_the_workers():
    class Local(Reason):
        pass

    runs = compare(strategies=["reason", Local], seeds=3, settings={"blocks": 4}, jobs=2)
    assert list(runs[runs.strategy == "Local"].cost) == list(runs[runs.strategy == "reason"].cost)


def test_a_bad_scheduler_address_is_bad_input(hunch):
    if not find_spec("distributed"):
        lacking("Dask is not installed")
    finished = hunch("compare", "--scheduler", "nonsense://", "--out", "out")
    assert finished.code == 2 and "no Dask scheduler" in finished.err
    assert not Path("out/runs.csv").exists()
