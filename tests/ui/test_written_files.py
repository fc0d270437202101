"""Files are written whole or not at all, and with the same bytes on every system."""

import builtins
import io
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def disk_full_at(size):
    """No file may grow past this many bytes."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["new", "mine.toml"], "mine.toml"),
        (["run", "sussman", "--out", "."], "scenario.toml"),
    ],
)
def test_a_scenario_is_never_left_cut_short(hunch, command, name):
    with disk_full_at(300):
        finished = hunch(*command)
    assert finished.code == 2 and name in finished.err
    assert not [*Path().iterdir()]


def test_a_log_that_fills_the_disk_is_named(hunch):
    with disk_full_at(4_000):
        finished = hunch("run", "sussman", "--out", "out")
    assert finished.code == 2 and "events.jsonl" in finished.err


def test_windows_gets_the_same_line_ends(hunch, monkeypatch):
    def open_as_windows(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None):
        if newline is None and "b" not in mode and mode != "r":
            newline = "\r\n"
        return usual_open(file, mode, buffering, encoding, errors, newline)

    usual_open = open
    for module in (builtins, io):
        monkeypatch.setattr(module, "open", open_as_windows)
    assert hunch("run", "sussman", "--out", "out").code == 0
    texts = [path for path in Path("out").iterdir() if path.suffix != ".png"]
    assert Path("out/summary.json") in texts
    assert [path.name for path in texts if b"\r" in path.read_bytes()] == []
