"""JAMR's tokeniser, which is cdec's of October 2014, written from a description of its behaviour.

A line is normalised, each chunk between spaces is kept or split, and a few tokens are rejoined.
"""

import re
import unicodedata
from functools import lru_cache

from amr2text.text.abbreviations import ABBREVIATIONS
from amr2text.text.markup import decode_entities

LONGEST_CHUNK = 200
"""The rules rescan a chunk after each split. A longer one is just cut at punctuation, in linear time."""


def tokenize(sentence: str) -> str:
    """Give JAMR's tokens, joined by single spaces. Case is kept.

    >>> tokenize("Dr. Lee didn't pay $1,200 for the well-known “H5N1” kit.")
    'Dr. Lee did n\\'t pay $ 1,200 for the well - known " H 5N1 " kit .'
    """
    chunks = _normalise(sentence).split()
    return _rejoin(" ".join([chunk if chunk.isalnum() else _tokens(chunk) for chunk in chunks]))


# First, normalise.

_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_BRACKET = re.compile(rf"-({'|'.join(_BRACKETS)})-", re.IGNORECASE)
_STRETCH = re.compile(r"(?s).{1,1000}(?=\s|$)|.{1,1000}")  # NFKC is quadratic in a run of accents
_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’‚‛‹›`", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("–—", "--")
    | dict.fromkeys("*•", " * ")
    | {"¿": " ¿ ", "¡": " ¡ "}
    | {"£": " GBP ", "œ": "oe", "Œ": "OE", "β": "ß"}
)
_SPACING = [
    (re.compile(r"\b([Gg]on) (na)\b"), r"\1\2"),
    (re.compile(r"(?<=\d): (?=\d\d\b)"), ":"),
    (re.compile(r"\b([A-Z]++\$?)(?=\d)"), r"\1 "),
]


def _normalise(line: str) -> str:
    line = decode_entities(line.replace("&#45;", "--"))
    if not line.isascii():
        line = line.replace("´", "'")  # NFKC would make it a space and a combining accent
        line = _STRETCH.sub(lambda stretch: unicodedata.normalize("NFKC", stretch[0]), line)
    line = _BRACKET.sub(lambda name: _BRACKETS[name[1].upper()], line)
    line = " ".join(line.translate(_CHARACTERS).replace("''", '"').split())
    for pattern, replacement in _SPACING:
        line = pattern.sub(replacement, line)
    return line


# Then keep a chunk whole, or apply the first rule that splits it and start again on each piece.

_LETTER = r"[^\W\d_]"
_COMPARISON = r"[<>!]=|=>"
_WHOLE = re.compile(
    rf"""
      \d++(?:.\d++)*+ | [-+]?\d*+\.?\d++ | \d{{1,3}}\.
    | (?:[/\\][\w.-]++){{2,}}[/\\]?
    | (?:{_LETTER}\.)++{_LETTER}?
    | (?i:al|el|ul|e)-{_LETTER}++
    | :-?[()] | ;\) | -> | <- | {_COMPARISON}
    | ([!?.+=<>|@_&-])\1*+
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""
      (?:https?|ftp)://.+ | www\..+
    | (?:[a-z0-9-]++\.)+(?:com|co|edu|org|gov)(?:\.[a-z]{2})?(?:/.*)?
    | [#@]\w++ | [\w-]++@[\w-]++(?:\.[\w-]++)++
    | \(\d{3}\)\d{3}-\d{4}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TRAILING = ".,;:!?\"')]}"
_CLITIC = r"(?i:n't|'(?:s|m|re|ve|ll|d))"


def _unless_between_digits(symbol: str) -> str:
    return rf"((?<!\d){symbol}|{symbol}(?!\d))"


def _beside_non_digit(symbol: str) -> str:
    return rf"((?<=\D){symbol}|{symbol}(?=\D))"


# A rule cuts at each match, and what its group holds becomes a piece.
_RULES = [
    re.compile(rule)
    for rule in (
        r"^([\W_])(?=[\W_]++$)",
        rf"""({_COMPARISON}|[()\[\]{{}}<>";]|!++|\?++|@++|\+++|=++|\|++)""",
        r"(^,|,$)",
        r"(?<=[\d\W])(?<!\.)(\.++)$",
        rf"^({_LETTER}*+\$)(?=\d)",
        r"(#)(?=\D)",
        rf"(?<=.)({_CLITIC})$",
        rf"(^(?!{_CLITIC}$)'(?!\d)|'$)",
        _unless_between_digits("~"),
        _unless_between_digits(r"\^"),
        _unless_between_digits(":"),
        r"(--++)",
        _beside_non_digit("-"),
        r"(%)",
        _beside_non_digit("/"),
        r"((?<!\d),|,(?!\d{3}(?!\d)))",
        rf"((?<={_LETTER}{{3}})&|&(?={_LETTER}{{3}}))",
        r"(?<!\.)(\.++)$",
        r"^([^.]*+\.++)",
    )
]
_RUNS = re.compile(r"[^\W_]+|(.)\1*")


def _tokens(chunk: str) -> str:
    if len(chunk) <= LONGEST_CHUNK:
        return _split(chunk)
    address = chunk.rstrip(_TRAILING)
    kept = [address] if _ADDRESS.fullmatch(address) else []
    return " ".join(kept + [run[0] for run in _RUNS.finditer(chunk, len(address) if kept else 0)])


@lru_cache(maxsize=1 << 16)
def _split(chunk: str) -> str:
    tokens, pending = [], [chunk]
    while pending:
        pieces = _pieces(pending.pop())
        if len(pieces) == 1:
            tokens += pieces
        else:
            pending += reversed(pieces)
    return " ".join(tokens)


def _pieces(chunk: str) -> list[str]:
    if len(chunk) == 1 or chunk.isalnum() or chunk.lower() in ABBREVIATIONS or _WHOLE.fullmatch(chunk):
        return [chunk]
    if chunk[-1] == "." and chunk[:-1].lower() in ABBREVIATIONS:
        return [chunk[:-1], "."]
    address = chunk.rstrip(_TRAILING)
    if _ADDRESS.fullmatch(address):
        return [piece for piece in (address, chunk[len(address) :]) if piece]
    for rule in _RULES:
        pieces = [piece for piece in rule.split(chunk) if piece]
        if len(pieces) > 1:
            return pieces
    return [chunk]


# Last, rejoin.

_REJOINED = [
    (re.compile(r"(?<=\w) ?(n) ' (t)\b", re.IGNORECASE), r" \1'\2"),
    (re.compile(r" ' (s|m|re|ve|ll|d)(?!\S)", re.IGNORECASE), r" '\1"),
    (re.compile(r"(?<!\S)al - "), "al-"),
    (re.compile(r"(?<=\d)\.$"), " ."),
]


def _rejoin(line: str) -> str:
    for pattern, replacement in _REJOINED:
        line = pattern.sub(replacement, line)
    return line
