"""The schema declares all that a log holds, and is the only list of a question's fields."""

import gzip
import json
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from mesa_hunch.scenarios.log.schema import Event, to_line

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("name", ["liar", "briefing"])
def test_no_field_is_lost_by_reading_an_event_and_writing_it_again(name, save_run, eventful):
    run = eventful if name == "liar" else save_run(name, free_english=False)
    reader = TypeAdapter(Event)
    assert [json.loads(to_line(reader.validate_python(one))) for one in run.events] == run.events


def add_line(path, after, line):
    text = path.read_text(encoding="utf-8")
    assert text.count(after) == 1
    path.write_text(text.replace(after, f"{after}\n{line}"), encoding="utf-8")


def test_a_new_field_of_a_question_takes_two_lines_and_reaches_every_view(tmp_path):
    for layer in ("reasoning", "worlds", "agents", "scenarios", "ui"):
        shutil.copytree(ROOT / layer, tmp_path / "mesa_hunch" / layer)
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1" / "run", tmp_path / "old")
    log = tmp_path / "mesa_hunch" / "scenarios" / "log"
    add_line(
        log / "schema.py", "    method: str | None = None", "    atom_count: int | None = None"
    )
    add_line(log / "metrics.py", "truth=self.truth,", "atom_count=len(self.answer.formula.atoms),")
    script = (
        "from mesa_hunch.ui.cli import app\n"
        "for words in ('run sussman --out new', 'explain new --step 1', 'explain old --step 1'):\n"
        "    print('>>>'); app(words.split(), standalone_mode=False)"
    )
    told = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)

    def lines(name):
        return list(map(json.loads, (tmp_path / "new" / name).read_text().splitlines()))

    decisions, asked = lines("decisions.jsonl"), lines("events.jsonl")[1]["agents"][0]["questions"]
    for one in (*decisions, *lines("probes.jsonl"), *asked):
        assert one["atom_count"] == len(set(re.findall(r"\w+\([\w,]+\)", one["formula"])))
    sentence = f"Atom count: {decisions[0]['atom_count']}."
    *_, new, old = told.split(">>>")
    assert sentence in new
    assert ("In truth" in old, "Atom count" in old) == (True, False)
    page = (tmp_path / "new" / "replay.html").read_text(encoding="utf-8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert sentence in gzip.decompress(b64decode(data["runs"][0]["minds"][0][0])).decode()
