import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import formulas

from mesa_hunch.reasoning import InputError, parse
from mesa_hunch.reasoning.files.knowledge_files import read_knowledge_file, read_questions
from mesa_hunch.reasoning.logic.formula import labelled

BELIEFS = ["on(A,B) | on(A,C)", "~q"]


def read_knowledge(path):
    return read_knowledge_file(path).entries


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")

    def read_as(text, name="kb.txt", reader=read_knowledge):
        (folder / name).write_bytes(text.encode())
        return reader(folder / name)

    return read_as


def texts(entries):
    return [str(entry.formula) for entry in entries]


@pytest.mark.parametrize(
    "text",
    [
        "on(A,B) | on(A,C)\n~q",
        "# note, true\n\non(A,B) | on(A,C).  % why\n; aside\n// more\n~q;#so\n",
        'formula\n"on(A,B) | on(A,C)",,\n,,\n~q,,\n',
        'formula,truth\r\n"on(A,B) | on(A,C)",True\r\nq,False\r\n',
        "formula,truth\non(A,B) | on(A,C),T\nq,f # seen\n",
        "on(A, B) | on(A, C), yes\nq, NO\n",
        "on(A,B) | on(A,C);1,0\nq;0,0\n",
        "on(A,B) | on(A,C)\t1.00E+00\n\nq\t0\n",
        "TRUE,on(A,B) | on(A,C)\nFALSE,q\n",
        "sep=;\non(A,B) | on(A,C);WAHR\nq;FALSCH\n",
        "Formulas, March\nby me;;\n\nTruth value;Formula\n1;on(A,B) | on(A,C)\n;\n0;q\n",
        ',formula,label,note\n0,on(A,B) | on(A,C),1,"two\nlines"\n1,q,0,50% (or so\n',
        'belief , holds\n"on(A,B) | on(A,C)" , y\nbelief,holds\n"q" ,n\n',
        ";on(A,B) | on(A,C);true\n;q;false\n",
        "Belief\non(A,B) | on(A,C)\n~q",
        "facts,,\non(A,B) | on(A,C)\n~q",
        "# one a line: name, formula, truth\non(A,B) | on(A,C)\n~q",
        "# formula,truth\non(A,B) | on(A,C),1\n#r,1\nq,0 # seen, twice",
        "#,formula,truth\n1,on(A,B) | on(A,C),1\n2,q,0",
        "% sure;formula;truth\n# a note\n90;on(A,B) | on(A,C);1\n80;q;0",
        "# id, formula, truth\nid,formula,truth\n#1,on(A,B) | on(A,C),1\n# note,,\n#2,q,0,",
        "note,formula,truth\n% of rain,on(A,B) | on(A,C),1\n// a, b\nsee #3,q,0 # why, how",
        'formula,truth,note # mine\n# r,1,\non(A,B) | on(A,C),1,"a\n# b"\nq,0,, # c',
    ],
)
def test_every_layout_gives_the_same_beliefs(read, text):
    assert texts(read(text)) == BELIEFS


def test_beliefs_keep_their_lines(read):
    assert [entry.line for entry in read("# a\np\n\nq")] == [2, 4]
    table = 'Title\nformula,truth,note\np,1,"a\nb"\n\n# c\nq,0'
    assert [entry.line for entry in read(table)] == [3, 7]


def test_a_heading_that_other_formulas_use_is_an_atom(read):
    assert texts(read("fact\nfact -> p")) == ["fact", "fact -> p"]


def test_atoms_may_be_named_like_truth_values(read):
    assert texts(read("t,0\nf,1\ny,no\np,yes")) == ["~t", "f", "~y", "p"]
    assert texts(read("t\nf\np | true")) == ["t", "f", "p | true"]


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("p\n  q & & r", 2, 7, "expected a formula"),
        ("My beliefs\np", 1, 4, "begin it with #"),
        ("My beliefs\np,true\nq,false", 1, None, "begin a title with #"),
        ("p,ture\nq,false\nr,true", 1, None, "found 'ture'"),
        ("p,true\nq\nr,true", 2, None, "a formula and its truth value"),
        ("formula,truth\np,\n", 2, None, "expected a truth value"),
        ("formula,truth\np,0.5\n", 2, None, "found '0.5'"),
        ("formula,truth\np,true,false\n", 2, None, "3 cells"),
        ("formula,truth,truth\np,true,false\n", 1, None, "the same name"),
        ('formula,truth,note\np,true,"oops\nq,false,\n', 2, None, "quotation mark"),
        ("p & q\nformula,truth\nr,true", 1, None, "above the table's header"),
        ("formula|truth\np|false", 1, None, "separate the columns"),
        ("id,formula\n7,p", 1, None, "column named 'truth'"),
        ("formula,truth\np,true\n#NAME?,true", 3, 1, "'#' is not part of any formula"),
        ("p cnf 1000001 1\n1 0\n", 1, None, "the limit is 1,000,000"),
        ("truth\ntrue\nfalse", 1, None, "column named 'formula'"),
        ("truth,p,q\nTrue,1,0.5\n", 1, None, "a row of similarities for each"),
        ("p cnf 2 2\n1 2 0\n", 1, None, "promises 2 clauses, but the file has 1"),
        ("p cnf 2 1\n1 0\n2 0\n", 1, None, "promises 1 clauses, but the file has 2"),
        ("p cnf 2 1\n1 -3 0\n", 2, None, "beyond the 2 variables"),
        ("p cnf 2 1\n1 two 0\n", 2, None, "found 'two'"),
        ("p wcnf 2 1\n5 1 0\n", 1, None, "expected the DIMACS header"),
    ],
)
def test_doubtful_files_are_refused_with_the_place(read, text, line, column, cause):
    with pytest.raises(InputError) as caught:
        read(text)
    assert (caught.value.file.name, caught.value.line) == ("kb.txt", line)
    assert caught.value.column == column
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("p cnf 2 1\n1 2 0\n%\n0\n", ["x1 | x2"]),
        ("p cnf 2 1\n1\n2\n0\n", ["x1 | x2"]),
        ("p cnf 1 2\n1 0 -1 0\n", ["x1", "~x1"]),
        ("c first\np  cnf 2 2 \n\t1 0\nc between\n-2 1", ["x1", "~x2 | x1"]),
        ("p cnf 1 2\n1 0\n0\n", ["x1", "false"]),
        ("p cnf 1 1\n1 0\n0\n", ["x1"]),
        ("p cnf 0 0\n", []),
    ],
)
def test_dimacs(read, text, clauses):
    assert texts(read(text, "kb.cnf")) == texts(read(text)) == clauses


def test_words_in_a_cnf_file_are_an_error_with_the_line(read):
    with pytest.raises(InputError, match=r"kb\.cnf, line 1: .*'hello'"):
        read("hello\nworld\n", "kb.cnf")


def test_satlib_files_give_the_clauses_that_they_promise(outside_data):
    paths = sorted(outside_data.glob("cnf/*/*.cnf"))
    assert paths
    for path in paths:
        words = [
            line for line in path.read_text().split("%\n")[0].split("\n") if line[:1] not in "cp"
        ]
        literals = [word for word in " ".join(words).split() if word != "0"]
        read_back = " | ".join(texts(read_knowledge(path))).replace("~", "-").replace("x", "")
        assert read_back.split(" | ") == literals


def test_the_formula_papers_tables(outside_data):
    path = outside_data / "formulas" / "12_500_base.csv"
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    pairs = zip(header[1:], rows, strict=True)
    expected = [labelled(parse(text), row[0] == "True") for text, row in pairs]
    assert [entry.formula for entry in read_knowledge(path)] == expected


@pytest.mark.parametrize(
    "text", ["p\n# c\non(A,B)", "id,question\n7,p\n8,on(A,B)", "p,0\non(A,B),0"]
)
def test_questions_take_no_truth_value(read, text):
    assert texts(read(text, reader=read_questions)) == ["p", "on(A,B)"]


def test_a_cell_may_hold_ten_thousand_conjuncts(read):
    chain = " & ".join(f"on(b{index},Table)" for index in range(10_000))
    for text in (chain, f"{chain},true", f'formula;truth\n"{chain}";1'):
        assert texts(read(text)) == [chain]


@given(
    st.lists(st.tuples(formulas(max_leaves=4), st.booleans()), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.booleans(),
)
def test_what_a_csv_writer_wrote_is_read_back(read, rows, delimiter, quoting, header):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerows([("formula", "truth")] * header + rows)
    assert [entry.formula for entry in read(file.getvalue())] == [labelled(*row) for row in rows]


PIECES = [*'\n\n\n,,;\t" #%()|01-p', "formula", "truth", "true", "on(A,B)", "p cnf 2 1", "sep="]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_is_read_or_refused_with_a_line(read, text):
    try:
        lines = [entry.line for entry in read(text)]
    except InputError as error:
        lines = [error.line]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


@pytest.mark.parametrize("column", ["confidence", "Agent", "reviewed", "negated"])
def test_a_column_of_something_else_is_not_taken_for_truth(column, tmp_path):
    (path := tmp_path / "beliefs.csv").write_text(f"formula,{column}\np,1\nq,0\n")
    with pytest.raises(InputError, match=f"needs a column named 'truth'.*'{column}'"):
        read_knowledge(path)


def test_the_papers_table_may_end_each_row_with_a_separator(tmp_path):
    (tmp_path / "kb.csv").write_text("truth,p,q | p,\n0,1.0,0.75,\n1,0.75,1.0,\n")
    assert [str(one.formula) for one in read_knowledge(tmp_path / "kb.csv")] == ["~p", "q | p"]
