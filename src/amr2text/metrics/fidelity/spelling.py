"""Find a name in a sentence: as it is spelled, or else by the words that could stand for it."""

import re
from difflib import SequenceMatcher

from amr2text.metrics.fidelity.aliases import ALIASES, PLACES, forms
from amr2text.metrics.fidelity.words import GREEK, Words, listed, runs

COMMON_WORDS = listed(
    "the a an of and or for in on at to de me my we our you your he his him she her it its they their them "
    "this that these those there here who what when where why how which if but so as by with from not no yes "
    "is are was were be do does did has have will would can all some then now thus however also"
)
_MARKS = GREEK | listed("north south east west")
_SYMBOL = re.compile(r"\w-?[A-Zα-ω]|[A-Za-z]-?[0-9]")


class Name:
    def __init__(self, text: str, wiki: str = "-") -> None:
        self.text = text
        self.letters = "".join(runs(text))
        self.spellings = {self.letters, *ALIASES.get(self.letters, ()), *ALIASES.get("".join(runs(wiki)), ())}
        main = [part for part in text.split() if part not in COMMON_WORDS and part != "The"] or [text]
        self.pieces = runs(" ".join(main)) or runs(text)
        self.marks = {piece for piece in self.pieces if _is_mark(piece)}
        self.is_symbol = len(self.letters) > 2 and bool(_SYMBOL.search(text))
        self.is_proper = len(self.letters) > 3 and all(part.isalpha() and part.istitle() for part in main)
        """Like "Ada Okafor", and unlike terms such as "ERK2" or "lung cancer", which writers vary freely."""

    def claim(self, words: Words) -> int:
        """Claim and count the places that spell the name, in any case and spacing, with regular endings."""
        places = {}
        for spelling in self.spellings:
            for first, stop, before, _ in words.find(spelling[: max(3, len(spelling) - 3)]):
                for end in () if before else range(stop, min(stop + 3, len(words.lower)) + 1):
                    if words.joined[words.starts[first] : words.starts[end]] in forms(spelling):
                        places[first] = end
        if self.is_symbol:  # other letters may be attached, as in "pERK1"
            for first, stop, before, after in words.find(self.letters):
                if stop - first <= len(self.pieces) and not (before.isdigit() or after.isdigit()):
                    places[first] = stop
        words.claimed.update(*(range(first, stop) for first, stop in places.items()))
        return len(places)

    def claim_pieces(self, words: Words, free: list[int]) -> bool:
        """Claim the free words that echo the name, and tell whether they say it, as "ERK1/2" does ERK2."""
        echoes = {index: words[index] for index in free if self._is_echoed_by(words[index])}
        words.claimed.update(echoes)
        needed = self.marks if self.marks and self.has_trace(words) else set(self.pieces)
        return needed.issubset(echoes.values())

    def has_trace(self, words: Words) -> bool:
        """Whether some word could stand for the name, or a code could, as the S of "pS621" for serine."""
        if any(self._is_echoed_by(word) for word in words.present if not _is_mark(word)):
            return self.marks <= words.present
        return any(len(word) < 3 and not self.spellings.isdisjoint(word) for word in words.present)

    def _is_echoed_by(self, word: str) -> bool:
        """Whether a word is a piece of the name or abbreviates it. A term may also be respelled."""
        if any(word in forms(piece) for piece in self.pieces):
            return True
        if _is_mark(word) or word in COMMON_WORDS or word in PLACES:
            return False
        if self.is_proper:
            return word == "".join(piece[0] for piece in self.pieces)
        if len(word) <= min(5, len(self.letters) // 2) and _abbreviates(word, self.letters):
            return True
        return any(_are_alike(word, piece) for piece in self.pieces)


def _is_mark(piece: str) -> bool:
    """Whether it is what tells the members of a family apart, as in "ERK2", "B-Raf" and "North Korea"."""
    return len(piece) == 1 or piece.isdigit() or piece in _MARKS


def _abbreviates(short: str, long: str) -> bool:
    """Whether they start alike, and the short one's letters come in the long one's order.

    >>> _abbreviates("sirna", "smallinterferingrna"), _abbreviates("eu", "ukraine")
    (True, False)
    """
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)


def _are_alike(word: str, piece: str) -> bool:
    short, long = sorted((word, piece), key=len)
    if len(short) < 3:
        return False
    if long.startswith(short[:4]) or long.endswith(short):
        return True
    return len(short) > 3 and len(long) - len(short) < 3 and SequenceMatcher(a=word, b=piece).ratio() >= 0.8
