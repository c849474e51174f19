"""Stand-ins for words that a model cannot spell, and the way back."""

import re
import unicodedata
from collections.abc import Callable

from anyascii import anyascii

_PIECE = re.compile(r"[^\W\d_]+|\S")
_WORD = re.compile(r"""[^\s"()]*[^\s"().,;:!?]""")


def respell(text: str, knows: Callable[[str], bool]) -> str:
    """Write a text in the characters that a model knows.

    >>> respell("Łąkowo, β-catenin, 5 < 6", lambda character: character.isascii() and character != "<")
    'Lakowo, beta-catenin, 5 less 6'
    """
    if all(map(knows, set(text))):
        return text

    def stand_in(piece: re.Match[str]) -> str:
        if all(map(knows, piece[0])):
            return piece[0]
        plain = "".join(c if knows(c) else anyascii(c) for c in piece[0])
        if (
            plain and all(map(knows, plain)) and not (len(plain) == 1 and plain.isalpha())
        ):  # it would be a word
            return plain
        return "".join(c if knows(c) else _name(c) for c in piece[0])

    return _PIECE.sub(stand_in, text)


def _name(character: str) -> str:
    words: list[str] = re.findall("[a-z]+", unicodedata.name(character, "sign").lower())
    return words[-1] if character.isalpha() else words[0]


def restorer(given: str, respelled: Callable[[str], str]) -> Callable[[str], str]:
    """Give the function that turns the stand-ins for an input's words back into those words.

    >>> restorer('(n / name :op1 "Łąkowo")', lambda word: respell(word, str.isascii))("Lakowo's, Lakowos")
    "Łąkowo's, Lakowos"
    """
    words = dict.fromkeys(_WORD.findall(given))
    originals = {stand_in: word for word in words if (stand_in := respelled(word)) not in words and stand_in}
    if not originals:
        return lambda text: text
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(originals, key=len, reverse=True)))})(?!\w)"
    folded = {stand_in.lower(): word for stand_in, word in originals.items()}

    def restore(text: str) -> str:
        restored, count = re.subn(pattern, lambda match: originals[match[0]], text)
        if count >= len(originals):
            return restored
        return re.sub(pattern, lambda match: folded.get(match[0].lower(), match[0]), restored, flags=re.I)

    return restore
