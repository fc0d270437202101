import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mesa_hunch.reasoning import InputError, SimilarityClassifier
from mesa_hunch.reasoning.files.experience_tables import as_experience, read_experience
from mesa_hunch.reasoning.guessers.experience import MAX_STATES
from mesa_hunch.reasoning.logic.laws import NO_LAWS

TABLES = Path(__file__).parents[2] / "fixtures" / "tables"
STATES = [{"wet": True, "on(A,B)": False}, {"wet": False}, {"wet": False, "on(A,B)": True}]


def states(table):
    experience = table.experience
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
        "date,wet,on(A,B),user_id\n2024-01-03,1,0,17\n2024-01-01,0,,17\n2024-01-02,0,1,4\n",
        "year;wet;on(A,B)\n1999;1;0\n2000;0;none\n2001;0;1\n",
        '"wet" "on(A,B)"\n"1" TRUE FALSE\n"2" FALSE NA\n"3" FALSE TRUE\n',
        '"wet" "on(A,B)"\nTRUE FALSE\nFALSE NA\nFALSE TRUE\n',
        "wet\ton(A,B)\nmon\tT\tF\ntue\tF\tNA\nwed\tF\tT\n",
        '"";"wet";"on(A,B)"\n"7";TRUE;FALSE\n"3";FALSE;NA\n"5";FALSE;TRUE\n',
        "     wet  on(A,B)\n0   True    False\n1  False     <NA>\n2  False     True\n",
        "wet,'on(A,B)'\n'y','n'\n'n',?\n'n','y'\n",
        "% Days\n@RELATION 'my days'\n@ATTRIBUTE wet{no, yes}\n@attribute\t'on(A,B)' numeric\n"
        "@DATA\n% one\nyes, 0 % two\n\n{1 ?}\n'no'\t1\n",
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
        ("1,0\n0,1\n", 1, "no header"),
        ("grey,yes\nblue,no\ngrey,no\n", 1, "no header"),
        ("wet,*\n1,0\n", 1, r"the heading '\*' is not an atom"),
        ("is wet,is-wet\n1,0\n", 1, "both about is_wet"),
        ("sky(grey),sky\n1,grey\n0,blue\n", 1, r"both about sky\(grey\)"),
        ("wet,~wet\n1,0\n", 1, "both about wet"),
        ("wet,,cold\n1,0,1\n", 1, "a column has no heading"),
        (",wet,cold\n1,0,1\n0,0,1\n1,1,0\n", 1, "a column has no heading"),
        ("wet,cold\n1,0\n0.5,1\n", 3, "wet is '0.5'"),
        ("age,wet\n31,0\n25,1\n", 2, "age is '31': .* no numbers: .* 'age > 31'"),
        ("heat;wet\n21,5;0\n1.019,25;1\n", 2, "no numbers"),
        ("wet,cold\n1,no\n1,yes\n0,yse\n0,no\n", 4, "cold is 'yse': the other rows say yes or no"),
        ("wet,cold\n1,\n1,x\n0,x\n", 3, "may mean no or unknown"),
        ("wet,sky\n1,grey\n1,blue\n0,Grey\n", 4, "elsewhere it is 'grey'"),
        ("@relation r\n@attribute a {x,y}\n@data\nx\nz\n", 5, "'z' is not among"),
        ("@relation r\n@attribute a {x,y}\n@data\nx,y\n", 4, "2 values"),
        ("@relation r\n@attribute a {x,y}\n@data\nx,{2}\n", 4, "has a weight"),
        ("@relation r\n@attribute a real\n@data\n1\n8.5\n", 5, "no numbers"),
        ("wet,cold\n1,0,1\n", 2, "the row has 3 cells"),
        pytest.param("a,b\n" + "1,0\n" * (MAX_STATES + 1), 1, "holds 10,000 states", id="long"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=cause) as refused:
        read(tmp_path, text)
    assert (Path(refused.value.file).name, refused.value.line) == ("days.csv", line)


def test_plain_numbers_read_as_their_text_does():
    frame = pd.DataFrame({"wet": [True, False, True], "cold": [0, 1, 1], "ab": [1, None, 0]})
    expected = as_experience(frame.astype(str), NO_LAWS.formula).experience
    for given in (frame, frame.to_dict("list")):
        found = as_experience(given, NO_LAWS.formula).experience
        assert found.atoms == expected.atoms
        assert np.array_equal(found.values, expected.values, equal_nan=True)


def test_headings_become_names(tmp_path):
    table = read(tmp_path, "Sudden.thirst,age<30,age >= 30,2nd floor,Smoker?,true\n1,1,1,1,1,1\n")
    names = {"Sudden_thirst", "age_under_30", "age_at_least_30", "X2nd_floor", "Smoker", "Xtrue"}
    assert set(states(table)[0]) == names


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["M", "F"], ["M", "F"]),
        (["none", "light rain", "10-19"], ["none", "light_rain", "10-19"]),
        (["A+", "A-", "<=50K"], ["A_plus", "A_minus", "at_most_50K"]),
        (["Yes", "No", "No phone"], ["Yes", "No", "No_phone"]),
    ],
)
def test_each_category_is_an_atom(tmp_path, values, words):
    frame = pd.DataFrame({"kind": [*values, *values, None], "wet": True})
    expected = [{f"kind({one})": one == word for one in words} for word in words] * 2 + [{}]
    for table in (as_experience(frame, NO_LAWS.formula), read(tmp_path, frame.to_csv())):
        assert states(table) == [state | {"wet": True} for state in expected]


def test_declared_categories_may_be_numbers_or_never_seen(tmp_path):
    frame = pd.DataFrame({"doors": pd.Categorical([2, 4], [2, 3, 4])})
    arff = read(tmp_path, "@relation cars\n@attribute doors {2,3,4}\n@data\n2\n4\n")
    for table in (arff, as_experience(frame, NO_LAWS.formula)):
        assert states(table)[1] == {"doors(2)": False, "doors(3)": False, "doors(4)": True}


@pytest.mark.parametrize(
    ("table", "beliefs", "question", "note"),
    [
        ("headings-with-spaces.csv", "thirst.txt", "Ill", "Sudden_thirst"),
        ("label-column.csv", "wet.txt", "rain", "'day' names the rows"),
        ("categories.csv", "wet.txt", "sky(grey)", "exactly one"),
        ("r-write-table.txt", "wet.txt", "rain", ""),
        ("weather.arff", "wet.txt", "rain", ""),
    ],
)
def test_ask_reads_tables_as_people_have_them(hunch, table, beliefs, question, note):
    finished = hunch("ask", str(TABLES / beliefs), question, "--experience", str(TABLES / table))
    assert finished.out.startswith(f"{question}: true (a guess")
    assert note in finished.err


@pytest.mark.parametrize(
    ("beliefs", "question", "said"),
    [
        ("sky(grey)", "sky(blue)", "false (refuted"),
        ("~sky(grey)\n~sky(blue)", "sky(white)", "true (proved"),
        ("sky(red)", "sky(grey) | sky(blue) | sky(white)", "false (refuted"),
        ("sky(grey)\nsky(blue)", "wet", "given that one category of a column holds"),
        ("wet", "sky", "question 1: the experience has categories for sky"),
        ("wet\nsky", "wet", "line 2: the experience has categories for sky"),
    ],
)
def test_exactly_one_category_holds(hunch, beliefs, question, said):
    Path("beliefs.txt").write_text(beliefs, encoding="utf-8")
    finished = hunch("ask", "beliefs.txt", question, "--experience", str(TABLES / "categories.csv"))
    assert said in finished.out + finished.err


def test_the_classifier_knows_that_one_category_holds():
    model = SimilarityClassifier(experience=TABLES / "categories.csv").fit(["sky(blue)"], [True])
    assert model.predict_proba(["sky(grey)"])[0, 1] < 0.02


def test_a_table_with_no_header_is_told_so():
    with pytest.raises(InputError, match="line 1: the table has no header"):
        read_experience(TABLES / "no-header.csv", NO_LAWS.formula)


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
