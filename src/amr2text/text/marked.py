"""Tokens in the style of LDC's alignment files, where @ marks a side that had no space."""

import re

from amr2text.text.markup import TAG

_CHUNK = re.compile(rf"@?{TAG.pattern}@?(?!\S)|\S+")
_WHOLE = re.compile(r"@[-–—/:]+@?|[-–—/:]+@|@?<.+>@?|(?:https?://|www\.)\S*[\w/]")
_PIECE = re.compile(
    r"""(?ix)
      (?:[^\W\d_]\.){2,} | (?:mrs?|ms|dr|prof|gen|sen|st|jr|inc|corp|co|ltd|vs)\.
    | n't\b | '(?:s|m|re|ve|ll|d)\b
    | \w+?(?=n't\b)
    | \w+(?:(?:[.&]|(?<=\d),(?=\d)|'(?!(?:s|m|re|ve|ll|d)\b))\w+)*
    | \.+ | -+ | \S
    """
)
_JOINERS = frozenset("-–—/:")


def mark(sentence: str) -> str:
    """Tokenise a sentence. Tokens that are marked already stay as they are.

    >>> mark("The well-fed cat can't see 1/2 of the U.S. (or 1,200.5 km).")
    "The well @-@ fed cat ca n't see 1 @/@ 2 of the U.S. ( or 1,200.5 km ) ."
    """
    return " ".join(token for chunk in _CHUNK.finditer(sentence) for token in _split(chunk[0]))


def _split(chunk: str) -> list[str]:
    if _WHOLE.fullmatch(chunk):
        return [chunk]
    pieces = _PIECE.findall(chunk)
    last = len(pieces) - 1
    return [
        f"{'@' * (n > 0)}{piece}{'@' * (n < last)}"
        if piece in _JOINERS and (piece != ":" or 0 < n < last)
        else piece
        for n, piece in enumerate(pieces)
    ]
