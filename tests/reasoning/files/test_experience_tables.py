import json
from pathlib import Path

import pandas as pd
import pytest

from mesa_hunch.reasoning.errors import InputError
from mesa_hunch.reasoning.files.experience_tables import as_experience, read_experience
from mesa_hunch.reasoning.guessers.experience import MAX_STATES
from mesa_hunch.reasoning.logic.laws import NO_LAWS

STATES = [{"wet": True, "on(A,B)": False}, {"wet": False}, {"wet": False, "on(A,B)": True}]


def states(experience):
    rows = map(experience.state, range(len(experience)))
    return [{str(atom): value for atom, value in row.items()} for row in rows]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "days.csv").write_bytes(text.encode(encoding))
    return read_experience(tmp_path / "days.csv", NO_LAWS.formula)


@pytest.mark.parametrize(
    "text",
    [
        'wet,"on(A,B)"\ntrue,false\nfalse,\nfalse,true\n',
        "wet,on(A,B)\n1,0\n0\n0,1",
        "wet;on(A,B);;\r\nWAHR;FALSCH;;\r\n;;;\r\nFALSCH;#N/A;;\r\nFALSCH;WAHR;;\r\n",
        "Three days\n\nwet\ton(A,B)\nyes\tno\nno\t?\nno\tyes\n",
        "~wet,on(A,B)\n0,0\n1,NA\n1,1\n",
        ',wet,"on(A,B)"\n0,True,0.0\n1,False,\n2,False,1.0\n',
        'Unnamed: 0,wet,"on(A,B)"\n0,1,0\n1,0,\n2,0,1\n',
        "#,wet,on(A,B)\n1,1,0\n2,0,\n3,0,1\n",
        ",wet,on(A,B)\nMon,1,0\nTue,0,\nWed,0,1\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert states(read(tmp_path, text)) == STATES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_no_part_of_the_first_atom(tmp_path, encoding):
    assert states(read(tmp_path, "wet\ton(A,B)\n1\t0\n0\t\n0\t1\n", encoding)) == STATES


def test_a_data_frame_reads_like_a_file():
    table = {"wet": [True, False, False], "on(A,B)": [0, None, 1]}
    for given in (table, pd.DataFrame(table), pd.DataFrame(table).convert_dtypes(), STATES):
        assert states(as_experience(given, NO_LAWS.formula)) == STATES


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("wet,cold\n", 1, "headings but no state"),
        ("1,0\n0,1\n", 1, "the heading '1' is not an atom"),
        ("wet,a & b\n1,0\n", 1, "the heading 'a & b' is not an atom"),
        ("wet,~wet\n1,0\n", 1, "both about wet"),
        ("wet,,cold\n1,0,1\n", 1, "a column has no heading"),
        (",wet,cold\n1,0,1\n0,0,1\n1,1,0\n", 1, "a column has no heading"),
        ("wet,cold\n1,0\n0.5,1\n", 3, "wet is '0.5'"),
        ("day,wet\n1,0\n2,1\n", 3, "a column that is not an atom must be removed"),
        ("wet,cold\n1,0,1\n", 2, "the row has 3 cells"),
        pytest.param("a,b\n" + "1,0\n" * (MAX_STATES + 1), 1, "holds 10,000 states", id="long"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=cause) as refused:
        read(tmp_path, text)
    assert (Path(refused.value.file).name, refused.value.line) == ("days.csv", line)


def ask(hunch, headings, *options):
    Path("beliefs.txt").write_text("wet\n", encoding="utf-8")
    Path("days.csv").write_text(f"{headings}\n" + "1,1\n" * 5 + "0,0\n" * 15, encoding="utf-8")
    finished = hunch("ask", "beliefs.txt", "rain", "--experience", "days.csv", "--json", *options)
    assert finished.code == 0, finished.err
    return json.loads(finished.out), finished.err


def test_ask_guesses_from_experience_and_its_account_adds_up(hunch):
    found, notes = ask(hunch, "rain,wet")
    assert (found["answer"], found["method"], notes) == (True, "kernel", "")
    account = found["account"]
    (belief,) = account["beliefs"]
    assert account["base"] == pytest.approx(5 / 20, abs=0.06)
    total = account["base"] + belief["weight"] + account["rest"]
    assert total == pytest.approx(found["confidence"], abs=1e-5)
    # The rest is whatever is left over, so the sum shows little unless the rest is small.
    assert (belief["belief"], account["rest"]) == ("wet", pytest.approx(0, abs=0.06))
    assert {one["row"] for one in account["remembered"]} <= set(range(5))


@pytest.mark.parametrize(
    ("headings", "note"),
    [
        ("rain,Wet", "the experience's Wet is not wet"),
        ("snow,cold", "no belief or question mentions an atom of the experience"),
        ("rain,wet", "the guesser prior makes no use of experience"),
    ],
)
def test_ask_says_when_experience_goes_unused(hunch, headings, note):
    assert note in ask(hunch, headings, "--guesser", "prior")[1]


def test_the_order_of_the_columns_changes_nothing(tmp_path):
    one, other = (read(tmp_path, text) for text in ("wet,rain\n1,0\n1,1\n", "rain,wet\n0,1\n1,1\n"))
    assert list(states(one)[0].items()) == list(states(other)[0].items())
