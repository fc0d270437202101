import json
import subprocess
import sys
from pathlib import Path

import pytest

ASKER = '!g. +!g <- .send(shop1, askOne, price(_), price(P)); .print("it is ", P); .wait(never).'


@pytest.fixture(autouse=True)
def files(hunch):
    Path("asker.asl").write_text(ASKER)
    Path("shop1.asl").write_text("price(3).")


def test_quiet_output_is_what_the_agents_print(hunch):
    assert hunch("run", "asker.asl", "shop1.asl", "--quiet").out == "[asker] it is 3\n"


def test_a_run_says_how_it_ended_and_keeps_a_transcript(hunch):
    said = hunch("run", "asker.asl", "shop1.asl", "--out", "out").out
    assert "Nothing is left to do" in said
    assert "asker is still waiting in +!g at asker.asl:1" in said
    lines = list(map(json.loads, Path("out/transcript.jsonl").read_text().splitlines()))
    assert [(one["type"], one.get("kind")) for one in lines] == [
        ("start", None),
        ("message", "askOne"),
        ("message", "tell"),
        ("print", None),
    ]
    summary = json.loads(hunch("run", "asker.asl", "shop1.asl", "--json", "--no-logs").out)
    assert summary["agents"]["shop1"]["beliefs"] == ["price(3)[source(self)]"]
    assert json.loads(Path("out/summary.json").read_text()) | {"folder": None} == summary


def test_a_project_names_its_agents(hunch):
    Path("lib").mkdir()
    Path("lib/shop.asl").write_text('{ include("hello.asl") }')
    Path("lib/hello.asl").write_text("+!hi(X) : price(P) <- .print(X,P).")
    Path("p.mas2j").write_text(
        'MAS p { infrastructure: Local agents: asker; shop [beliefs="price(4)", goals="hi(a)"] #2;'
        ' // two\n aslSourcePath: "lib"; }'
    )
    said = hunch("run", "p.mas2j", "--quiet").out.splitlines()
    assert said == ["[shop1] a4", "[shop2] a4", "[asker] it is 4"]


def test_stop_sets_the_exit_status_and_text_cannot_drive_the_terminal(hunch):
    Path("a.asl").write_text('!g. +!g <- .print("\x1b[2J"); .stopMAS(0,3); .print(no).')
    finished = hunch("run", "a.asl", "--quiet")
    assert (finished.code, finished.out) == (3, "[a] \\x1b[2J\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["asker.asl", "--strategy", "reason"], "strategy means nothing without a world"),
        (["fog", "asker.asl"], "fog: AgentSpeak files end in .asl or .mas2j"),
        (["missing.asl"], "missing.asl: No such file"),
        (["asker.asl", "--steps", 0], "steps one from 1"),
    ],
)
def test_bad_arguments_are_refused_before_a_folder_is_made(arguments, cause, hunch):
    finished = hunch("run", *arguments)
    assert finished.code == 2
    assert cause in finished.err
    assert not Path("runs").exists()


def test_a_killed_run_keeps_its_transcript():
    Path("a.asl").write_text("!g. +!g <- .print(one); .print(two); !spin. +!spin <- !!spin.")
    command = [sys.executable, "-um", "mesa_hunch.ui", "run", "a.asl", "--out", "out"]
    with subprocess.Popen([*command, "--steps", str(10**9)], stdout=subprocess.PIPE) as process:
        printed = [process.stdout.readline(), process.stdout.readline()]
        process.kill()
    assert printed == [b"[a] one\n", b"[a] two\n"]
    lines = map(json.loads, Path("out/transcript.jsonl").read_text().splitlines())
    assert [line.get("text") for line in lines] == [None, "one", "two"]
