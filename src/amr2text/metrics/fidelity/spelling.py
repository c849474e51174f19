"""Find a name in a sentence, in any of the ways in which English writes it."""

import re

from amr2text.metrics.fidelity.aliases import ALIASES, forms
from amr2text.metrics.fidelity.words import GREEK, Words, listed, runs

SMALL_WORDS = listed("the a an of and or for in on at to de")
_PARTS = re.compile(r"[\s/−–-]+")
_LONGEST_AFFIX = 3
_LONGEST_LIST = 12


class Name:
    """A name's spelling must be exact, but for case, spacing, punctuation and the endings of adjectives."""

    def __init__(self, text: str, wiki: str = "-") -> None:
        self.text = text
        parts = [part for part in _PARTS.split(text) if runs(part)]
        main = [part for part in parts if part.lower() not in SMALL_WORDS or part.isupper()]
        self.whole = _Phrase(text)
        self.whole.spellings.update(ALIASES.get("".join(runs(wiki)), ()), _initials(runs(" ".join(main))))
        if any(_is_symbol(part) for part in main):  # the rest only describes it: "G4 box"
            main = [part for part in main if not part.islower() or _is_suffix(runs(part)[-1])]
        self.parts = [_Phrase(part) for part in main] if len(parts) > 1 else []

    def claim(self, words: Words) -> bool:
        """Claim each place where the sentence says the name, and tell whether there is one.

        Its parts may stand apart, as in "North and South Korea".
        """
        if self.whole.claim(words):
            return True
        found = [part.claim(words) for part in self.parts]
        return bool(found) and all(found)


class _Phrase:
    def __init__(self, text: str) -> None:
        self.runs = runs(text)
        self.letters = "".join(self.runs)
        self.spellings = {self.letters, *ALIASES.get(self.letters, ())}
        self.codes = [alias for alias in ALIASES.get(self.letters, ()) if len(alias) == 1]  # the S of "pS621"
        if text.isalpha() and text.islower():
            self.room = len(text) * 2 if len(text) > 4 else 0  # a common noun: "phosphoserine"
        elif text.isalpha() and text.istitle() and len(text) > 3:
            self.room = 0  # "India" is not in "Indiana"
        else:
            self.room = _LONGEST_AFFIX if len(self.letters) > 2 else 0  # a symbol: "pERK"

    def claim(self, words: Words) -> bool:
        found = [_claim_words(spelling, words) for spelling in self.spellings]
        found += [self._claim_inside(words), self._claim_in_list(words)]
        return any(found) or any(
            code in word for code in self.codes for word in words.present if len(word) == 2
        )

    def _claim_inside(self, words: Words) -> bool:
        """With other letters attached."""
        found = False
        for first, stop, before, after in words.find(self.letters) if self.room else ():
            cuts_number = before.isdigit() or after.isdigit()
            fits = max(len(before), len(after)) <= self.room or not self.letters.isalpha()
            if fits and stop - first <= len(self.runs) and not cuts_number:
                words.claim(first, stop, len(before), len(after))
                found = True
        return found

    def _claim_in_list(self, words: Words) -> bool:
        """Names may share their start, as in "ERK1/2" and "Figures 5A and B"."""
        *start, last = self.runs
        if not start or not _is_suffix(last):
            return False
        found = False
        for first, stop, before, after in words.find("".join(start)):
            if after or before.isdigit():
                continue
            for index in range(stop, stop + _LONGEST_LIST):
                if words[index] == last or _spans(words, index, last):
                    words.claim(first, stop, len(before))
                    words.claim(index, index + (words[index] == last))
                    found = True
                elif not _is_suffix(words[index]) and words[index] not in ("and", "or", "to"):
                    break
        return found


def _claim_words(spelling: str, words: Words) -> bool:
    """As whole words, with any regular ending."""
    found = False
    for first, stop, before, _ in words.find(spelling[: max(3, len(spelling) - 3)]):
        for end in () if before else range(stop, min(stop + 3, len(words.lower)) + 1):
            if words.joined[words.starts[first] : words.starts[end]] in forms(spelling):
                words.claim(first, end)
                found = True
    return found


def _is_symbol(part: str) -> bool:
    return len(part) > 1 and part.isupper()


def _is_suffix(word: str) -> bool:
    return len(word) == 1 or word.isdigit() or word in GREEK


def _spans(words: Words, index: int, suffix: str) -> bool:
    """Whether a range such as "A-D" ends at this word, and passes over the suffix."""
    low, high = words[index - 1], words[index]
    if not len(low) == len(high) == len(suffix) == 1 or low.isdigit() != high.isdigit():
        return False
    return low < suffix < high and words.gaps[index].strip() in ("-", "–", "−", "--")


def _initials(pieces: list[str]) -> set[str]:
    """Give a name's abbreviations.

    >>> sorted(_initials(["small", "interfering", "rna"]))
    ['sir', 'sirna']
    """
    if len(pieces) < 2 or len(pieces[0]) < 4 or _is_suffix(pieces[1]):
        return set()
    start = "".join(piece if _is_suffix(piece) else piece[0] for piece in pieces[:-1])
    return {start + pieces[-1], start + (pieces[-1] if _is_suffix(pieces[-1]) else pieces[-1][0])}
