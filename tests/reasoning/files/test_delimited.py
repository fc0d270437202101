import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.reasoning.files.delimited import table_in


def read(text):
    return table_in(text.splitlines())


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("on(A,B),p,q\n1,0,1\n,1,\n", [1, 2, 3]),
        ('"on(A,B)" , p , q\r\n1, 0, 1\r\n,1\r\n', [1, 2, 3]),
        ("sep=;\nMy states;;\n;;\non(A,B);p;q\n1;0;1\n\n;1;\n", [4, 5, 7]),
        ("# a, b, c\non(A,B)\tp\tq\n# d\n1\t0\t1 # e\non(A,B)\tp\tq\n\t1\t\t\t\n", [2, 4, 6]),
    ],
)
def test_every_layout_gives_the_same_cells(text, lines):
    header, rows = read(text)
    assert header.cells == ["on(A,B)", "p", "q"]
    assert [row.cells for row in rows] == [["1", "0", "1"], ["", "1", ""]]
    assert [header.line, *(row.line for row in rows)] == lines


def test_a_line_that_fits_the_header_is_a_row():
    header, rows = read("#,p\n#1,0\n# no row\n% two,1\n")
    assert (header.cells, rows) == (["#", "p"], [(2, ["#1", "0"]), (4, ["% two", "1"])])


def test_one_column():
    assert read("on(A,B)\n1\n0\n") == ((1, ["on(A,B)"]), [(2, ["1"]), (3, ["0"])])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "the file holds no table"),
        ("p,q\n1,0\n1,0,1\n", "line 3: the row has 3 cells"),
        ('p,q\n1,"0\n1,0\n', "line 2: a quotation mark"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
