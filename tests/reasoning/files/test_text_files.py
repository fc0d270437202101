import pytest
from hypothesis import given
from hypothesis import strategies as st

from mesa_hunch.reasoning import InputError
from mesa_hunch.reasoning.files import text_files
from mesa_hunch.reasoning.files.text_files import read_text

WESTERN = ["¬p\n", "¬p | q\n¬q\n", "café -> thé\n", "größe & niño\n", "A naïve “hat” costs €5.\n"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "file.txt"

    def read_bytes(data):
        path.write_bytes(data)
        return read_text(path)

    return read_bytes


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, encoding) for text in ("p\n", "¬p ∧ q → r\n") for encoding in UNICODE),
        *((text, "cp1252") for text in WESTERN),
        ("", "utf-8"),
        ("", "utf-8-sig"),
    ],
)
def test_encodings(read, text, encoding, caplog):
    assert read(text.encode(encoding)) == text
    assert not caplog.records


def test_line_ends_and_invisible_marks(read):
    assert read("a\r\nb\rc\r\r\n\ufeffcafe\u0301\x1a".encode()) == "a\nb\nc\ncafé"


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", b"PK\3\4\x14\0\6\0\x08\0\0\0!\0", b"\0" * 9]
)
def test_binary_files_are_refused(read, data):
    with pytest.raises(InputError, match="not a text file"):
        read(data)


@pytest.mark.parametrize(
    ("encoding", "damage"),
    [("utf-8-sig", b"\x92s\r\n"), ("utf-16", b"\0\xd8s\0"), ("utf-16", b"s")],
)
def test_a_damaged_file_is_refused_with_its_line(read, encoding, damage):
    with pytest.raises(InputError, match=r"line 3: .*damaged"):
        read("café\r\nthé\r\n".encode(encoding) + damage)


@pytest.mark.parametrize(
    "data", ["p & q".encode("utf-16-le"), "# 雨が、降る\np".encode("shift-jis")]
)
def test_other_encodings_are_not_guessed(read, data):
    with pytest.raises(InputError, match="in UTF-8"):
        read(data)


def test_folders_and_missing_files_are_named(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_text(tmp_path / "absent.txt")


def test_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(text_files, "MAX_FILE_BYTES", 10)
    assert read(b"p" * 10) == "p" * 10
    with pytest.raises(InputError, match="larger than"):
        read(b"p" * 11)


@given(st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(read, data):
    try:
        assert not {"\r", "\0"} & set(read(data))
    except InputError as error:
        assert "not a text file" in error.cause or "damaged" in error.cause
