"""A sentence as runs of letters and of digits, which are the same however it was tokenised."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa lambda sigma omega"
_GREEK = dict(zip("αβγδεζηθκλσω", _GREEK_NAMES.split(), strict=True))
GREEK = frozenset(_GREEK.values())
_RUN = re.compile(r"([0-9]+|[^\W\d_α-ω]+|[α-ω])")
_NOT = re.compile(
    r"n ?['’`´] ?t\b|(?<=\bcan)not\b"
    r"|\b(do|does|did|is|are|was|were|has|have|had|ca|wo|ai|could|would|should)nt\b",
    re.IGNORECASE,
)


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


def runs(text: str) -> list[str]:
    """Give the lower-cased runs of a text.

    >>> runs("TGF-β1 isn't")
    ['tgf', 'beta', '1', 'is', 'not']
    """
    return [_folded(run) for run in _split(text)[1::2]]


class Words:
    """The runs of a sentence, and which of them belong to a name."""

    def __init__(self, sentence: str) -> None:
        pieces = _split(sentence)
        self.written: list[str] = pieces[1::2]
        self.gaps: list[str] = pieces[::2]
        """What stands before each word, and after the last."""
        self.lower = [_folded(word) for word in self.written]
        self.present = frozenset(self.lower)
        self.joined = "".join(self.lower)
        self.starts = [0, *accumulate(map(len, self.lower))]
        self.claimed: set[int] = set()

    def __getitem__(self, index: int) -> str:
        """The lower-cased word, or nothing beyond either end."""
        return self.lower[index] if 0 <= index < len(self.lower) else ""

    def text(self, first: int, stop: int) -> str:
        """Words as they were written."""
        return self.written[first] + "".join(self.gaps[i] + self.written[i] for i in range(first + 1, stop))

    def find(self, letters: str) -> Iterator[tuple[int, int, str, str]]:
        """Find letters across any gaps: the words that they touch, and those words' letters on each side.

        >>> list(Words("No pERK-1").find("erk1"))
        [(1, 3, 'p', '')]
        """
        start = self.joined.find(letters)
        while start >= 0:
            end = start + len(letters)
            first, stop = bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1)
            yield first, stop, self.joined[self.starts[first] : start], self.joined[end : self.starts[stop]]
            start = self.joined.find(letters, start + 1)

    @cached_property
    def in_brackets(self) -> list[bool]:
        steps = (sum(map(gap.count, "([")) - sum(map(gap.count, ")]")) for gap in self.gaps)
        return [depth > 0 for depth in accumulate(steps, lambda depth, step: max(0, depth + step))]


def _split(text: str) -> list[str]:
    """Gaps and runs in turn. JAMR's tokeniser writes β as ß."""
    return _RUN.split(_NOT.sub(r"\1 not", unicodedata.normalize("NFKC", text).replace("ß", "β")))


def _folded(run: str) -> str:
    lower = run.casefold()
    return _GREEK.get(lower, lower)
