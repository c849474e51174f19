"""The one way in which text is read from a file or from standard input."""

import io
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from amr2text.errors import UserError

MAX_LINE = 10_000_000
"""Characters in one line."""

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # surrogateescape puts these in place of undecodable bytes
_STANDARD_INPUT = (None, Path("-"))


def name_of(path: Path | None) -> str:
    """Return what messages call a file.

    >>> name_of(Path("dev.txt")), name_of(None)
    ('dev.txt', 'stdin')
    """
    return "stdin" if path in _STANDARD_INPUT else str(path)


def read_lines(path: Path | None) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, or of standard input for None and `-`, without their ends.

    A line ends at LF, CRLF or CR, and never at U+0085 or U+2028, which occur inside sentences.
    """
    name = name_of(path)
    try:
        with _opened(None if path in _STANDARD_INPUT else path) as file:
            for number, raw in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                line = raw.removesuffix("\n")
                if ("\0" in line or not line.isascii()) and _NOT_TEXT.search(line):
                    raise UserError(
                        f"{name}:{number}: this is not UTF-8 text (it may be UTF-16, Windows-1252 or "
                        "compressed). Save the file with the encoding UTF-8."
                    )
                if len(line) > MAX_LINE:
                    raise UserError(
                        f"{name}:{number}: the line passes the limit of {MAX_LINE:,} characters. Split it."
                    )
                # Files joined by `cat` keep their byte-order marks. An accent may be saved apart.
                yield unicodedata.normalize("NFC", line.removeprefix("\ufeff"))
    except OSError as error:
        raise UserError(f"{name}: cannot be read: {error.strerror or error}. Check the path.") from None


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO]:
    binary = sys.stdin.buffer if path is None else path.open("rb")
    file = io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape")
    try:
        yield file
    finally:
        if path is not None:
            file.close()
        elif not file.closed:
            file.detach()  # standard input stays open
