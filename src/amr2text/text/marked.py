"""Tokens in the style of LDC's alignment files, where @ marks a side that had no space."""

import re
from collections.abc import Sequence

from amr2text.text.markup import TAG

_TOKENISED = re.compile(r"@-@|\s[.,?!](?:\s|$)")
_CHUNK = re.compile(rf"(?:{TAG.pattern}|\S)+")
_CLITIC = r"(?:s|m|re|ve|ll|d)\b"
_PIECES = (
    TAG.pattern,
    r"(?:https?://|www\.)\S*[\w/]",
    r"(?:[^\W\d_]\.){2,}|(?:mrs?|ms|dr|prof|gen|sen|st|jr|inc|corp|co|ltd|vs|al)\.",
    rf"n't\b|'{_CLITIC}|\w{{1,20}}(?=n't\b)",
    rf"\w+(?:(?:[.&^]|(?<=\d),(?=\d)|'(?!{_CLITIC}))\w+)*",
    r"\.+|-+|\S",
)
_PIECE = re.compile("|".join(_PIECES), re.IGNORECASE)
_JOINERS = frozenset("-–—/")


def mark(sentence: str) -> str:
    """Tokenise a sentence, unless an @-@ or a space before its punctuation shows that it is tokenised.

    >>> mark("The well-fed cat can't see 1/2 of the U.S. (or 1,200.5 km).")
    "The well @-@ fed cat ca n't see 1 @/@ 2 of the U.S. ( or 1,200.5 km ) ."
    """
    if _TOKENISED.search(sentence):
        return sentence
    return " ".join(token for chunk in _CHUNK.finditer(sentence) for token in _split(chunk[0]))


def are_tokenised(sentences: Sequence[str]) -> bool:
    """Whether these are such tokens already, as far as punctuation tells.

    >>> are_tokenised(['" It rains . "', "Rain"]), are_tokenised(['"It rains."', "Rain"])
    (True, False)
    """
    changed = sum(mark(sentence).split() != sentence.split() for sentence in sentences)
    return changed <= sum(map(bool, map(_TOKENISED.search, sentences)))


def _split(chunk: str) -> list[str]:
    tokens = []
    for piece in _PIECE.finditer(chunk):
        left, right = piece.start() > 0, piece.end() < len(chunk)
        if piece["name"]:  # a tag is marked on its outer side alone
            left, right = left and not piece["end"], right and bool(piece["end"])
        elif piece[0] not in _JOINERS:
            left = right = piece[0] == ":" and left and right
        tokens.append("@" * left + piece[0] + "@" * right)
    return tokens
