"""`hunch view`: where the page goes, and when it is rebuilt."""

import errno
import os
import sys
import webbrowser
from pathlib import Path

import pytest
from PIL import Image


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
