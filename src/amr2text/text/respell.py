"""Stand-ins for words that a model cannot spell, and the way back."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from anyascii import anyascii

_PIECE = re.compile(r"[^\W\d_]+|\S")
_WORDS = re.compile(r"""[^\s"()]*[^\s"().,;:!?]"""), re.compile(r"\w+")


def respell(text: str, knows: Callable[[str], bool]) -> str:
    """Write a text in the characters that a model knows.

    >>> respell("Łąkowo, β-catenin, 5 < 6", lambda character: character.isascii() and character != "<")
    'Lakowo, beta-catenin, 5 less 6'
    """
    if all(map(knows, set(text))):
        return text
    if not knows("\\"):
        text = text.replace('\\"', "'")  # a quote within a graph's string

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
    words: list[str] = re.findall(
        "[a-z]+", unicodedata.name(unicodedata.normalize("NFKC", character)[0], "sign").lower()
    )
    return words[-1] if character.isalpha() else words[0]


def restorer(given: str, respelled: Callable[[str], str]) -> Callable[[str], str]:
    """Give the function that turns the stand-ins for an input's words back into those words.

    >>> restorer('(n / name :op1 "Łąkowo")', lambda word: respell(word, str.isascii))("Lakowo's, Lakowos")
    "Łąkowo's, Lakowos"
    """
    words = dict.fromkeys(word for pattern in _WORDS for word in pattern.findall(given))
    stand_ins = ((respelled(word), word) for word in words if any(map(str.isalnum, word)))
    originals = {stand_in: word for stand_in, word in stand_ins if stand_in not in words}
    if not originals:
        return lambda text: text
    pattern = re.compile(
        rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(originals, key=len, reverse=True)))})(?!\w)"
    )

    def restore(text: str) -> str:
        counts = Counter(pattern.findall(text))

        def original(match: re.Match[str]) -> str:
            opens = text[max(0, match.start() - 2) : match.start()] in ("", ". ", "? ", "! ")
            is_english = opens and len(match[0]) <= 3 and counts[match[0]] > 1  # "The", beside the name "Thế"
            return match[0] if is_english else originals[match[0]]

        return pattern.sub(original, text)

    return restore
