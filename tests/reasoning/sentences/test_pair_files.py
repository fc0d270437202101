from pathlib import Path

import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.reasoning.sentences import read_pairs, read_scored_sets

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs"
PAIRS = [('"No," she said.', "Well, café; tea."), ("#1 is here", "It's 5 o'clock")]
TABS = "\"No,\" she said.\tWell, café; tea.\n#1 is here\tIt's 5 o'clock\n"
COMMAS = '"""No,"" she said.","Well, café; tea."\n#1 is here,It\'s 5 o\'clock\n'
SEMICOLONS = '"""No,"" she said.";"Well, café; tea."\n#1 is here;It\'s 5 o\'clock\n'


def saved(folder, text, encoding="utf-8"):
    path = folder / "pairs.txt"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_encodings(tmp_path, encoding, ending):
    assert read_pairs(saved(tmp_path, TABS.replace("\n", ending), encoding)) == PAIRS


@pytest.mark.parametrize(
    "text",
    [
        COMMAS,
        SEMICOLONS,
        f"sep=;\n{SEMICOLONS};\n",
        COMMAS.replace('.","', '."\t"').replace("here,", "here\t"),
        f"# Pairs, for a test\n\n{TABS}\t\n#done\n",
        f"My pairs, 2026\n\nSentence 1\tSentence 2\n{TABS}",
        f"My pairs,\n,\nfirst,second\n{COMMAS}",
        TABS.replace("\n", "\t\t\n"),
        TABS.replace("\n", "\t4.2\n"),
        "".join(f"{n}\t{line}\n" for n, line in enumerate(TABS.splitlines())),
        "id\ttext_a\ttext_b\tnote\n" + "".join(f"p\t{line}\tok\n" for line in TABS.splitlines()),
    ],
)
def test_layouts(tmp_path, text):
    assert read_pairs(saved(tmp_path, text)) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n# nothing\n", "no sentence pairs"),
        ("sentence1\tsentence2\n", "no sentence pairs"),
        ("One cat.\nOne dog.\n", "line 1: expected two sentences with a tab"),
        (f"{TABS}One cat.\n", "line 3: expected two sentences with a tab between, and found 1"),
        (f"{TABS}A cat.\tA dog.\tA cow.\n", "line 3: .* found 3"),
        (f"{TABS}A cat.\t\n", "line 3: a sentence is empty"),
        (f"{TABS}A cat.\t{'dog ' * 900}\n", "line 3: .* the limit is"),
        ("A cat.,A dog.\nWell, a cat.,A dog.\n", "line 2: .* a comma between, and found 3"),
        ("a\tb\tlabel\nA cat\tsleeps.\tA dog.\tno\n", "line 2: .* found 3"),
        ("x\tA cat.\tA dog.\n", "name the two with --columns"),
        (f"My pairs\n{TABS}", "line 1: .* if this is a title"),
        ("A cat.\t4.5\nA dog.\t2\n", "one of numbers"),
        ("sentence2,score\nA cat.,4.5\n", "line 1: the header names only one"),
        ("\0\1\2\0\0\0\0", "not a text file"),
        ("Yes, a cat.;A dog.\n", "either ';' or ','"),
        ('A cat.,"A dog.\nA cow.,A pig.\n', "line 1: a quotation mark"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(tmp_path, text))


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("sts-benchmark", ("A cat sleeps.", "Two men dig a ditch.")),
        ("mrpc", ("A cat sleeps.", "Two men dig.")),
        ("snli", ("A cat sleeps.", "A cat runs.")),
    ],
)
def test_the_layouts_of_public_sets(name, pair):
    _, second = read_pairs(INPUTS / f"{name}-layout.tsv")
    assert second == pair


def test_a_stray_byte_is_named_and_garbles_nothing():
    with pytest.raises(InputError, match=r"line 6: .*marked as UTF-8"):
        read_pairs(INPUTS / "stray-byte.tsv")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("x\tA dog.\tyes\tA cat.\tmore\n", [4, 2]),
        ("x,A dog.,yes,A cat.\n", ["4", " 2"]),
        ("Title\nkey;Said;Heard;note\nx;A cat.;A dog.;a b\n", ["said", "Heard"]),
        ("premise\ttext\thypothesis\nA cat.\tNo.\tA dog.\n", [1, 3]),
    ],
)
def test_columns_may_be_named(tmp_path, text, columns):
    assert read_pairs(saved(tmp_path, text), columns) == [("A cat.", "A dog.")]


@pytest.mark.parametrize(
    ("columns", "message"),
    [([1], "two different"), ([0, 1], "no header has"), ([1, 9], "line 1"), ([1, 2], "line 2")],
)
def test_columns_that_do_not_fit_are_refused(tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(tmp_path, "A cat.,A dog.\nWell, a cat.,A dog.\n"), columns)


@pytest.mark.parametrize(
    "text", ["# a note\nHi.\tYo.\n# of cats\tCats\n", "# c, d\na,b\nHi.,Yo.\n# e\n# of cats,Cats\n"]
)
def test_a_marked_line_that_fits_is_a_pair(tmp_path, text):
    assert read_pairs(saved(tmp_path, text)) == [("Hi.", "Yo."), ("# of cats", "Cats")]


def test_a_stray_control_character_is_let_by(tmp_path):
    assert read_pairs(saved(tmp_path, "A cat\x12s.\tA dog.\r\n")) == [("A cat\x12s.", "A dog.")]


@pytest.fixture
def with_scores(tmp_path):
    def read(scores):
        (tmp_path / "STS.input.mine.txt").write_text(TABS, encoding="utf-8")
        (tmp_path / "STS.gs.mine.txt").write_text(scores)
        return read_scored_sets(tmp_path)

    return read


@pytest.mark.parametrize("scores", ["4.5\n0\n", "score\n4,5\n\n0.000\n\n"])
def test_scores(with_scores, scores):
    assert with_scores(scores) == {"mine": [(*PAIRS[0], 4.5), (*PAIRS[1], 0)]}


def test_a_blank_score_leaves_its_pair_out(with_scores):
    assert with_scores("\n3\n") == {"mine": [(*PAIRS[1], 3)]}


@pytest.mark.parametrize(
    ("scores", "message"),
    [("1\n", "1 scores, for 2 pairs"), ("1\n7\n", "line 2: expected a"), ("nan\n1\n", "line 1")],
)
def test_bad_scores(with_scores, scores, message):
    with pytest.raises(InputError, match=message):
        with_scores(scores)


def test_the_sts_files_are_read_whole(outside_data):
    folder = outside_data / "sts2012" / "train"
    sets = read_scored_sets(folder)
    assert {name: len(pairs) for name, pairs in sets.items()} == {
        "MSRpar": 750,
        "MSRvid": 750,
        "SMTeuroparl": 734,
    }
    for name, pairs in sets.items():
        lines = (folder / f"STS.input.{name}.txt").read_text(encoding="utf-8").split("\n")[:-1]
        for line, (a, b, _) in zip(lines, pairs, strict=True):
            assert f"{a} {b}".replace('"', "").split() == line.replace('"', "").split()
