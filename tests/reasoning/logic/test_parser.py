import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import formulas

from mesa_hunch.reasoning import Atom, InputError, holds, parse
from mesa_hunch.reasoning.logic.parser import MAX_BRACKETS, MAX_CHARACTERS

SPELLINGS = {
    "p & q": ["∧", "&&", "and", "AND", "/\\"],
    "p | q": ["∨", "||", "Or", "\\/"],
    "p ^ q": ["⊕", "xor"],
    "p -> q": ["→", "⊃", "=>", "-->", "==>", "implies"],
    "p <-> q": ["↔", "≡", "<=>", "<-->", "IFF"],
}
PIECES = [*"pq()[],~!&|^¬⊤ \t-<>=1_é\\/\0", "->", "<->", " and ", "not ", "true", "on(A,", "ſ", "İ"]


@pytest.mark.parametrize(
    ("plain", "symbol"), [(plain, each) for plain, symbols in SPELLINGS.items() for each in symbols]
)
def test_spellings_of_connectives(plain, symbol):
    assert str(parse(f"p {symbol} q")) == plain


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("a & b -> c", "(a & b) -> c"),
        ("a <-> b | c", "a <-> (b | c)"),
        ("~p -> q", "(~p) -> q"),
        ("a | b ^ c & d", "a | (b ^ (c & d))"),
        ("NOT ¬ !p", "~(~(~p))"),
        ("[p | ⊤] & False", "(p | true) & false"),
        ("on( A , Table )->p", "(on(A,Table)) -> p"),
        ("(a & b) & (c & (d & e)) & f", "a & b & c & d & e & f"),
    ],
)
def test_precedence(text, bracketed):
    assert parse(text) is parse(bracketed)


def test_implication_groups_to_the_right():
    assert holds(parse("p -> q -> r"), frozenset())
    assert not holds(parse("(p -> q) -> r"), frozenset())


@pytest.mark.parametrize("name", ["android", "order", "notable", "true_love", "größe"])
def test_a_name_may_begin_like_a_keyword(name):
    assert parse(name) is Atom(name)


@given(formulas(max_leaves=15))
def test_printing_and_parsing_again_changes_nothing(formula):
    assert parse(str(formula)) is formula


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("p & ", 4, "ends where a formula"),
        ("p q", 3, "expected a connective, found 'q'"),
        ("(p | q", 7, "or ')'"),
        ("[p)", 3, "or ']'"),
        ("p $ q", 3, "'$' is not part"),
        ("on(A,)", 6, "an argument"),
        ("p & & q", 5, "expected a formula"),
        ("  ", None, "empty"),
    ],
)
def test_errors_point_at_their_column(text, column, cause):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert caught.value.column == column
    assert cause in caught.value.cause


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=8))
def test_any_text_is_read_or_refused(text):
    try:
        formula = parse(text)
    except InputError as error:
        assert error.column is None or 1 <= error.column <= len(text) + 1
    else:
        assert parse(str(formula)) is formula


def test_ten_thousand_conjuncts_are_ordinary_however_bracketed():
    names = [f"x{index}" for index in range(10_000)]
    flat = parse(" & ".join(names))
    assert [str(part) for part in flat.parts] == names
    assert parse("(" * 9_999 + names[0] + "".join(f" & {name})" for name in names[1:])) is flat
    assert parse(" & (".join(names) + ")" * 9_999) is flat


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("~" * 100_000 + "p", "nested more than 200"),
        ("p -> " * 300 + "p", "nested more than 200"),
        ("(" * (MAX_BRACKETS + 1), "brackets are nested"),
        ("p" * (MAX_CHARACTERS + 1), "longer than"),
    ],
    ids=["negations", "implications", "brackets", "length"],
)
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
