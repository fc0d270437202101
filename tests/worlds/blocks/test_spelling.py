import pytest

from mesa_hunch.reasoning import InputError
from mesa_hunch.worlds.blocks.spelling import BlockSpelling

SPELLING = BlockSpelling(["A", "B", "red"], other_atoms=True)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("on(a,tbl) & ON(A,B)", "on(A,Table) & on(A,B)"),
        ("AonB | AonTbl | redonTable", "on(A,B) | on(A,Table) | on(red,Table)"),
        ("Acovered -> ~REDcovered", "covered(A) -> ~covered(red)"),
        ("clear(a) ^ ~clear(b)", "~covered(A) ^ covered(B)"),
        ("ontable(a) <-> on_table(b)", "on(A,Table) <-> on(B,Table)"),
        ("on(A,a)", "false"),
        ("heavy(a) & bonus & discovered & true", "heavy(A) & bonus & discovered & true"),
    ],
)
def test_spellings(text, canonical):
    assert str(SPELLING.formula(text)) == canonical


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("on(A,Z)", "no block 'Z': the blocks are A, B, red"),
        ("AonZ", "no block 'Z'"),
        ("Zcovered", "no block 'Z'"),
        ("on(A,tabel)", "did you mean Table"),
        ("covered(redd)", "did you mean red"),
        ("coverd(A)", r"like covered\(A\)"),
        ("on(A)", r"like on\(A,B\)"),
        ("on(Table,A)", "the table is not a block"),
        ("_above(A,B)", "not about blocks"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        SPELLING.formula(text)


def test_other_atoms_are_refused_by_default():
    with pytest.raises(InputError, match="raining is not about blocks"):
        BlockSpelling("AB").formula("raining")


def test_a_word_that_splits_in_two_ways_is_refused():
    with pytest.raises(InputError, match=r"write on\(x,onx\) or on\(xon,x\)"):
        BlockSpelling(["x", "xon", "onx"]).formula("xononx")
