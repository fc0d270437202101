"""Reading logs that are whole, cut short or damaged."""

import csv
import subprocess
import sys

import pytest

from mesa_hunch.scenarios.log.reader import RunLog


def test_the_beliefs_added_up_from_the_log_are_as_many_as_were_held(eventful):
    with (eventful.folder / "steps.csv").open() as file:
        held = [int(row["beliefs"]) for row in csv.DictReader(file)]
    steps = RunLog(eventful.folder).steps()
    assert [len(mind.beliefs) for step in steps for mind in step.agents] == held


@pytest.mark.parametrize("tail", [b"", b"\n", b"\0" * 100])
def test_a_cut_last_line_leaves_the_earlier_steps(hunch, copy, tail):
    lines = (copy / "events.jsonl").read_bytes().splitlines(keepends=True)
    for kept in (1, len(lines[3]) // 2, len(lines[3]) - 2):
        (copy / "events.jsonl").write_bytes(b"".join(lines[:3]) + lines[3][:kept] + tail)
        assert "after 2 whole steps" in hunch("explain", copy).out
    assert hunch("explain", copy, "--step", 2).code == 0
    assert "its steps are 1 to 2" in hunch("explain", copy, "--step", 3).err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: [], "before it had logged anything"),
        (lambda lines: [lines[0][:40]], "before it had logged anything"),
        (lambda lines: [b"\xff\xfe\x00\n"], "line 1: this is not the log of a run"),
        (lambda lines: [b"[1]\n"], "not the log of a run"),
        (lambda lines: [b'{"type": "start", "format": 3}\n'], "format 3"),
        (lambda lines: [b'{"type": "start", "format": 1}\n'], "damaged: scenario"),
        (lambda lines: [lines[0], b"{oops\n", *lines[2:]], "line 2: the log is damaged"),
        (lambda lines: [lines[0], b'{"type": "step"}\n'], "line 2: the log is damaged"),
        (lambda lines: [lines[0], *lines[2:]], "line 2: step 1 should come here"),
        (lambda lines: [lines[0], lines[1].replace(b'"ada"', b'"eve"')], "not the agents"),
    ],
)
def test_a_spoilt_log_is_one_line(hunch, copy, spoil, cause):
    log = copy / "events.jsonl"
    log.write_bytes(b"".join(spoil(log.read_bytes().splitlines(keepends=True))))
    for command in (["explain"], ["view", "--no-open"]):
        finished = hunch(*command, copy)
        assert (finished.code, finished.out) == (2, "")
        assert cause in finished.err


def test_what_is_no_run_is_one_line(hunch, copy):
    for arguments, cause in [
        (["nowhere"], "no such run"),
        (["."], "try copy"),
        ([copy / "steps.csv"], "this is a file"),
        ([copy, "--agent", "adda"], "did you mean 'ada'"),
        ([copy, "--step", 0], "no step 0"),
    ]:
        for command in (["explain"], ["view", "--no-open"]):
            finished = hunch(*command, *arguments)
            assert finished.code == 2
            assert cause in finished.err


def test_reading_a_run_imports_neither_mesa_nor_the_agents(copy):
    script = (
        "import sys; from mesa_hunch.ui.cli import app\n"
        "for words in (['explain'], ['view', '--no-open']):\n"
        "    app([*words, sys.argv[1]], standalone_mode=False)\n"
        "assert not {'mesa', 'sklearn', 'matplotlib', 'mesa_hunch.agents'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, copy], check=True, capture_output=True)
    assert (copy / "replay.html").exists()
