"""Missing and invented names. Labels such as "6A" and addresses count as names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from amr2text.metrics.fidelity.aliases import ALIASES, PLACES, forms
from amr2text.metrics.fidelity.dates import CALENDAR
from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.fidelity.graph import Graph
from amr2text.metrics.fidelity.numbers import is_number
from amr2text.metrics.fidelity.numerals import NUMBER_WORDS
from amr2text.metrics.fidelity.words import GREEK, Words, listed, runs

_SMALL = listed("the a an of and or for in on at to de")
_NOT_NAMES = (
    _SMALL
    | CALENDAR
    | NUMBER_WORDS
    | listed(
        "i me my we our you your he his him she her it its they their them this that these those there here "
        "who what when where why how which if but so as by with from not no yes is are was were be do does "
        "did has have will would can all some then now thus however also mr mrs ms dr sir ok am pm tv"
    )
)
_NOT_LABELS = (":wiki", ":mode", ":polarity", ":polite", ":li", ":time")
_OPENS_SENTENCE = re.compile(r"""[.!?:;"“”‘(\[*•)—]|- ?-|(?:^|\s)['`-]""")
_PLACE_FORMS = frozenset(form for place in PLACES if len(place) > 4 for form in forms(place)) | PLACES
_LONGEST_AFFIX = 3
_LONGEST_LIST = 12


@dataclass(frozen=True)
class _Phrase:
    """Letters to look for, with the other ways to say them."""

    runs: list[str]
    forms: set[str]
    is_symbol: bool

    @classmethod
    def of(cls, text: str) -> "_Phrase":
        pieces = runs(text)
        letters = "".join(pieces)
        is_symbol = len(letters) > 2 and (len(letters) < 5 or not text[1:].islower() or not letters.isalpha())
        return cls(pieces, {letters, *ALIASES.get(letters, ())}, is_symbol and not text.islower())

    def claim(self, words: Words) -> bool:
        """Claim each place where the sentence says this, and tell whether there is one."""
        found = False
        for form in self.forms:
            for first, stop, before, _ in words.find(form[: max(4, len(form) - 3)]):
                if not before and (end := _end_of(form, words, first, stop)):
                    words.claim(first, end)
                    found = True
        if self.is_symbol:
            found |= self._claim_inside(words)
        return self._claim_in_list(words) or found

    def _claim_inside(self, words: Words) -> bool:
        """A symbol may have letters attached, as in "pERK" and "BRAFV600E"."""
        found = False
        for first, stop, before, after in words.find("".join(self.runs)):
            if stop - first == len(self.runs) and not (before[-1:].isdigit() or after[:1].isdigit()):
                if (
                    max(len(before), len(after)) <= _LONGEST_AFFIX
                    or not self.runs[-1].isalpha()
                    or len(self.runs) > 1
                ):
                    words.claim(first, stop, len(before), len(after))
                    found = True
        return found

    def _claim_in_list(self, words: Words) -> bool:
        """Names may share their start, as in "ERK1/2" and "5A and B"."""
        *start, last = self.runs
        if not start or not _is_suffix(last) or last not in words.present:
            return False
        found = False
        for first, stop, before, after in words.find("".join(start)):
            if after or before.isdigit():
                continue
            for index in range(stop, stop + _LONGEST_LIST):
                if words[index] == last:
                    words.claim(first, stop, len(before))
                    words.claim(index, index + 1)
                    found = True
                elif not _is_suffix(words[index]) and words[index] not in ("and", "or", "to"):
                    break
        return found


def _end_of(name: str, words: Words, first: int, stop: int) -> int | None:
    """Where a form of the name ends, if one starts at this word."""
    known = forms(name)
    for end in range(stop, min(stop + 4, len(words.lower) + 1)):
        if words.joined[words.starts[first] : words.starts[end]] == name:
            return end
    for end in range(stop, min(stop + 3, len(words.lower) + 1)):
        if words.joined[words.starts[first] : words.starts[end]] in known:
            return end
    return None


def _is_suffix(word: str) -> bool:
    return len(word) == 1 or word.isdigit() or word in GREEK


class _Name:
    def __init__(self, parts: list[str], wiki: str = "-") -> None:
        self.text = " ".join(parts)
        self.whole = _Phrase.of(self.text)
        main = [part for part in self.text.split() if runs(part) and part.lower() not in _SMALL]
        self.parts = [_Phrase.of(part) for part in main] if self.text.split() != main[:1] else []
        self.whole.forms.update(ALIASES.get("".join(runs(wiki)), ()))
        if len(main) > 1:
            self.whole.forms.add("".join(runs(part)[0][0] for part in main))

    def claim(self, words: Words) -> bool:
        """Its words may stand apart, as in "North and South Korea"."""
        found = self.whole.claim(words)
        if found or not self.parts:
            return found
        return all([part.claim(words) for part in self.parts])  # noqa: C419 (each must claim its words)


class Names:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.names = list({name.text: name for name in _names(graph)}.values())

    def check(self, words: Words) -> list[Flag]:
        missing = [Flag("missing name", name.text) for name in self.names if not name.claim(words)]
        return missing + [Flag("invented name", word) for word in dict.fromkeys(self._invented(words))]

    def _invented(self, words: Words) -> Iterator[str]:
        plain = [word for word in words.written if len(word) > 3]
        is_headline = sum(word.islower() for word in plain) == 0
        for index, (written, word) in enumerate(zip(words.written, words.lower, strict=True)):
            if word in _PLACE_FORMS:
                looks_like_name = True
            elif written.islower() or len(word) < 2 or word.isdigit() or word in _NOT_NAMES or is_headline:
                continue
            elif written.istitle():
                looks_like_name = index > 0 and not _OPENS_SENTENCE.search(words.gaps[index])
            else:
                looks_like_name = not _is_unit_or_initials(words, index)
            if looks_like_name and not _is_claimed(words, index) and not self.graph.has(word):
                yield written


def _is_claimed(words: Words, index: int) -> bool:
    """Whether a name accounts for the word's capitals, as "ERK" does in "pERK"."""
    claimed = words.claimed[words.starts[index] : words.starts[index + 1]]
    letters = zip(words.written[index], claimed, strict=False)
    return any(claimed) and all(is_claimed or letter.islower() for letter, is_claimed in letters)


def _is_unit_or_initials(words: Words, index: int) -> bool:
    """As in "5 mL", and in "ionising radiation (IR)"."""
    is_unit = (
        (words[index - 1].isdigit()
        and len(words[index]) <= 3)
        or ("/" in words.gaps[index]
        and len(words[index]) <= 2)
    )
    return is_unit or ("(" in words.gaps[index] and ")" in words.gaps[index + 1])


def _names(graph: Graph) -> Iterator[_Name]:
    for node in graph.nodes:
        if node.concept == "name":
            ops = sorted((len(role), role, value) for role, value in node.constants if role.startswith(":op"))
            parts = [value for _, _, value in ops]
            if runs(" ".join(parts)):
                yield _Name(parts, dict(node.parent.constants if node.parent else ()).get(":wiki", "-"))
        elif node.concept != "date-entity":
            for role, value in node.constants:
                if role not in _NOT_LABELS and not is_number(value) and runs(value):
                    yield _Name([value])
