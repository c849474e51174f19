import gzip
import io
import sys

import pytest

from amr2text.amr import files
from amr2text.amr.files import read_lines
from amr2text.errors import UserError


@pytest.mark.parametrize(
    "saved",
    ["é\n\nb\n", "é\n\nb", "é\r\n\r\nb\r\n", "é\r\rb\r", "\ufeffé\r\n\nb", "\ufeffé\n\n\ufeffb\n"],
)
def test_line_ends_and_byte_order_marks(tmp_path, saved):
    (tmp_path / "f").write_bytes(saved.encode())
    assert list(read_lines(tmp_path / "f")) == ["é", "", "b"]


def test_only_real_line_ends_split(tmp_path):
    line = "a\x85b\u2028c\x0cd\x1ce"
    (tmp_path / "f").write_bytes(line.encode())
    assert list(read_lines(tmp_path / "f")) == [line]


def test_standard_input_is_utf8_whatever_the_locale_and_stays_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\ufeffŁ\r\nb".encode()), "ascii"))
    assert list(read_lines(None)) == ["Ł", "b"]
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("a\nb\ncafé\n".encode("cp1252"), 3),
        ("a\n".encode("utf-16"), 1),
        ("a\n".encode("utf-16-le"), 1),
        (gzip.compress(b"a", mtime=0), 1),
    ],
)
def test_other_encodings_are_refused_at_their_line(tmp_path, content, line):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(UserError, match=rf"f:{line}: this is not UTF-8"):
        list(read_lines(tmp_path / "f"))


@pytest.mark.parametrize(("name", "cause"), [("absent", "No such file"), ("", "Is a directory")])
def test_unreadable_paths(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause):
        list(read_lines(tmp_path / name))


def test_line_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE", 5)
    (tmp_path / "f").write_text("12345\n123456\n")
    with pytest.raises(UserError, match="f:2: the line passes the limit of 5"):
        list(read_lines(tmp_path / "f"))
