"""Stand-ins for words that a model cannot spell, and the way back."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from anyascii import anyascii

_WORDS = re.compile(r"""[^\s"()]*[^\s"().,;:!?]"""), re.compile(r"\w+")
_SHORT = 3
"""Letters up to which a stand-in may well be an English word, as "The" is for the name "Thế"."""


def respell(text: str, knows: Callable[[str], bool]) -> str:
    """Write a text in the characters that a model knows.

    >>> respell("Łąkowo, β-catenin, 5 < 6", lambda character: character.isascii() and character != "<")
    'Lakowo, beta-catenin, 5 less 6'
    """
    if all(map(knows, set(text))):
        return text
    if not knows("\\"):
        text = text.replace('\\"', "'")  # a quote within a graph's string

    runs = groupby(unicodedata.normalize("NFC", text), lambda c: unicodedata.category(c)[0] in "LM")
    pieces = (piece for is_word, run in runs for piece in (["".join(run)] if is_word else run))
    return "".join(_stand_in(piece, knows) for piece in pieces)


def _stand_in(piece: str, knows: Callable[[str], bool]) -> str:
    """`piece` is a run of letters with their marks, or one other character."""
    if all(map(knows, piece)):
        return piece
    plain = "".join(c if knows(c) else anyascii(c) for c in piece)
    if plain and all(map(knows, plain)) and not (len(plain) == 1 and plain.isalpha()):  # it would be a word
        return plain
    return "".join(c if knows(c) else _name(c) for c in piece)


def _name(character: str) -> str:
    if unicodedata.category(character)[0] == "M":
        return ""
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "sign")
    words: list[str] = re.findall("[a-z]+", name.lower())
    return words[-1] if character.isalpha() else words[0]


def restorer(given: str, respelled: Callable[[str], str]) -> Callable[[str], str]:
    """Give the function that turns the stand-ins for an input's words back into those words.

    >>> restorer('(n / name :op1 "Łąkowo")', lambda word: respell(word, str.isascii))("Lakowo's, Lakowos")
    "Łąkowo's, Lakowos"
    """
    words = dict.fromkeys(word for pattern in _WORDS for word in pattern.findall(given))
    stand_ins = {word: respelled(word) for word in words if any(map(str.isalnum, word))}
    sharing = Counter(stand_ins.values())  # of two names with one stand-in, either could be meant
    originals = {new: word for word, new in stand_ins.items() if new not in words and sharing[new] == 1}
    opening = {new[0].upper() + new[1:]: word for new, word in originals.items() if len(new) > _SHORT}
    originals |= {new: word for new, word in opening.items() if new not in words and new not in sharing}
    if not originals:
        return lambda text: text
    pattern = re.compile(
        rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(originals, key=len, reverse=True)))})(?!\w)"
    )

    def restore(text: str) -> str:
        counts = Counter(pattern.findall(text))

        def original(match: re.Match[str]) -> str:
            opens = text[: match.start()].removesuffix('"')[-2:] in ("", ". ", "? ", "! ")
            is_english = (opens or match[0].islower()) and len(match[0]) <= _SHORT and counts[match[0]] > 1
            return match[0] if is_english else originals[match[0]]

        return pattern.sub(original, text)

    return restore
