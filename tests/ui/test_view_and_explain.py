import csv
import errno
import json
import os
import re
import shutil
import subprocess
import sys
import webbrowser
from pathlib import Path

import pytest
from PIL import Image

from mesa_hunch.scenarios.log.reader import RunLog


@pytest.fixture
def copy(eventful, tmp_path):
    return shutil.copytree(eventful.folder, tmp_path / "copy")


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", lambda address: not addresses.append(address))
    return addresses


def test_a_run_writes_its_pictures_and_view_rebuilds_the_same_page(hunch, opened):
    assert hunch("run", "sussman", "--out", "run").code == 0
    assert Image.open("run/accuracy.png").width > 500
    page = Path("run/replay.html")
    written = page.read_bytes()
    page.unlink()
    assert hunch("view", "run", "--step", 2).out.strip() == str(page)
    assert page.read_bytes() == written
    assert opened == [f"{page.resolve().as_uri()}#step=2"]


def test_view_with_no_browser_prints_the_address(hunch, copy, opened, monkeypatch):
    assert (copy / "replay.html").as_uri() in hunch("view", copy, "--no-open").err
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    assert (copy / "replay.html").as_uri() in hunch("view", copy).err
    assert opened == []


def test_view_rebuilds_a_page_that_is_older_than_the_log(hunch, copy):
    (copy / "replay.html").write_text("early")
    os.utime(copy / "replay.html", (0, 0))
    hunch("view", copy, "--no-open")
    assert "hunch replay" in (copy / "replay.html").read_text("utf-8")


def test_view_on_a_full_disk_writes_elsewhere(hunch, copy, monkeypatch, tmp_path):
    write = Path.write_bytes

    def fill_up(path, content):
        if path.parent != copy:
            return write(path, content)
        write(path, content[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    before = sorted(copy.iterdir())
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    page = Path(hunch("view", copy, "--no-open").out.strip())
    assert "hunch replay" in page.read_text("utf-8")
    assert sorted(copy.iterdir()) == before


def test_view_overwrites_nothing(hunch, copy):
    Path("mine").write_text("precious")
    assert hunch("view", copy, "--out", "mine").code == 2
    assert hunch("view", copy, "--gif", "mine").code == 2
    assert Path("mine").read_text() == "precious"
    pair = Path(hunch("view", copy, copy, "--no-open").out.strip())
    assert hunch("view", copy, copy, "--no-open").out.strip() == str(pair)
    pair.write_text("edited")
    assert hunch("view", copy, copy, "--no-open").out.strip() != str(pair)
    assert pair.read_text() == "edited"


def test_explain_tells_each_proof_and_guess_of_a_step(hunch, eventful):
    for key in ("proof", "evidence"):
        step, agent, _, question = next(one for one in eventful.questions() if one[3].get(key))
        told = hunch("explain", eventful.folder, "--step", step, "--agent", agent).out
        expected = [question["formula"], *question.get("proof", {}).get("laws", [])]
        expected += [line["text"] for line in question.get("proof", {}).get("steps", [])]
        expected += [
            f"{item['belief']}  (similarity {item['similarity']:.2f}"
            for item in question.get("evidence", [])
        ]
        assert [text for text in expected if text not in told] == []
        assert told.count("\n  Questions\n") == 1


def test_explain_gives_the_reason_for_giving_up_a_belief(hunch, eventful):
    losses = ((step, loss) for step, mind in eventful.minds() for loss in mind["lost"])
    step, loss = next(one for one in losses if one[1]["against"])
    told = hunch("explain", eventful.folder, "--step", step).out
    assert f"from {loss['source']}, in conflict with {loss['against'][0]}" in told


def test_explain_shows_english_with_its_reading(hunch, save_run):
    run = save_run("briefing", free_english=False)
    told = hunch("explain", run.folder, "--step", 1).out.splitlines()
    for reading in run.steps[0]["agents"][0]["readings"]:
        line = next(line for line in told if f"“{reading['sentence']}”" in line)
        assert (reading["reading"] or "not understood") in line
        assert line.endswith("(right)" if reading["right"] else "(wrong)")


def test_the_overview_agrees_with_the_summary_and_points_at_a_step(hunch, eventful):
    told, summary = hunch("explain", eventful.folder).out, eventful.events[-1]["summary"]
    for title, tally in (("Questions from plans", summary), ("Probes", summary["probes"])):
        line = next(line for line in told.splitlines() if line.startswith(title))
        for source, scores in tally["by_source"].items():
            if count := scores["answered"]:
                right = round(scores["accuracy"] * count)
                assert re.search(rf"{source} \S+% \({right}/{count}\)", line)
    assert "WRONG" in hunch(*told.split("hunch ")[-1].split()).out


def test_explain_as_json(hunch, eventful):
    step = json.loads(hunch("explain", eventful.folder, "--step", 2, "--agent", "cy", "--json").out)
    (mind,) = step["agents"]
    assert mind["gained"] == eventful.steps[1]["agents"][2]["gained"]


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
        (lambda lines: [b'{"type": "start", "format": 2}\n'], "format 2"),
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
