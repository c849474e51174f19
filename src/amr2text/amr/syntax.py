"""The limits of a graph, and its notation as people type it, turned into the notation that penman reads."""

import re
from typing import NamedTuple

MAX_DEPTH = 150
"""Levels of brackets. Code that recurses over a tree may spend five of Python's 1,000 frames on a level."""

MAX_CHARACTERS = 1_000_000
"""Characters in one graph, not counting indentation."""

STRING = r'"[^"\\]*+(?:\\.[^"\\]*+){0,200}"'  # the bound keeps a search through endless \" linear
SYMBOL = r'[^\s"()/:~]'
ALIGNMENT = r"~(?:[a-z]\.?)?[0-9]++(?:,(?:[a-z]\.?)?[0-9]++)*+"
INVISIBLE = r"\u200b\u2060\ufeff\x1a"  # zero-width spaces, and the end mark that Windows' `copy` appends

_QUOTE = re.compile('["“”„]')
_UNUSUAL = re.compile(r"[^ !$-}]")  # anything but printable ASCII less " # ~
_PIECE = re.compile(
    rf"""(?=[^ !$-}}])(?:  # looking ahead passes over plain characters quickly
      (?P<string>{STRING})(?![^\s)~:\#])
    | (?P<typed>[“„”][^“”„]*+[”“] | ["“„”][^"“”„]*+["”])
    | (?<![^\s()/"“”{INVISIBLE}])(?P<comment>\#.*)
    | (?P<dash>[\u2010-\u2014\u2212])
    | (?:(?<=\S)|(?=~e)){ALIGNMENT}(?!\#)
    | [^\S ] | [{INVISIBLE}]
    )""",
    re.VERBOSE,
)


class Fault(Exception):
    """What is wrong with one graph, and the remedy. `line` is where, if that is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def too_deep(line: int | None = None) -> Fault:
    return Fault(f"the nesting passes the limit of {MAX_DEPTH} levels. Check the brackets.", line)


def too_long(line: int | None = None) -> Fault:
    return Fault(f"the graph passes the limit of {MAX_CHARACTERS:,} characters. Split it.", line)


class Line(NamedTuple):
    """One line of a graph."""

    number: int
    text: str
    """With plain quotes, hyphens and spaces, and without alignment markers or a comment."""
    masked: str
    """The same with each string overwritten by `$`, so that every bracket, colon and quote left is syntax."""

    def has_stray_quote(self) -> bool:
        return _QUOTE.search(self.masked) is not None

    def cut(self, start: int, end: int | None = None) -> "Line":
        return Line(self.number, self.text[start:end].strip(), self.masked[start:end].strip())


def normalise(number: int, raw: str) -> tuple[Line, str]:
    """Return a line of a graph in plain notation, and the comment at its end.

    >>> normalise(1, ":op1“Elm (W)”~e.3) # checked")
    (Line(number=1, text=':op1 "Elm (W)" )', masked=':op1 $$$$$$$$$ )'), '# checked')
    """
    if not _UNUSUAL.search(raw):
        return Line(number, raw, raw), ""
    text, masked, comment, end = [], [], "", 0
    for piece in _PIECE.finditer(raw):
        between, end = raw[end : piece.start()], piece.end()
        if piece.lastgroup in ("string", "typed"):
            string = piece["string"] or quote(piece[0][1:-1])
            text += [between, " ", string]
            masked += [between, " ", "$" * len(string)]
        else:
            plain = "-" if piece["dash"] else " "  # word processors turn `:polarity -` into a dash
            text += [between, plain]
            masked += [between, plain]
            comment = piece["comment"] or ""
    rest = raw[end:]
    return Line(number, ("".join(text) + rest).strip(), ("".join(masked) + rest).strip()), comment


def quote(text: str) -> str:
    r"""Write text as a PENMAN string.

    >>> print(quote('a 5" nail'))
    "a 5\" nail"
    """
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(constant: str) -> str:
    r"""Return the text of a string, and any other constant as it is.

    >>> unquote(r'"a 5\" nail"'), unquote("-")
    ('a 5" nail', '-')
    """
    if not constant.startswith('"'):
        return constant
    return re.sub(r'\\(["\\])', r"\1", constant[1:-1]) if "\\" in constant else constant[1:-1]


def excerpt(text: str) -> str:
    """Quote the start of a user's text in a message.

    >>> excerpt("two  words")
    '"two words"'
    """
    words = "".join(c if c.isprintable() else "?" for c in " ".join(text[:200].split()))
    return f'"{words[:40]}..."' if len(words) > 40 else f'"{words}"'
