"""Collapse the loop in which a language model sometimes ends a sentence."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

_UNIT = re.compile(r"[^\W_]++(?:[.,'’][^\W_]++)*+|\S")  # a word, a number or one mark
_STOPS = frozenset(".!?")
_JOINERS = frozenset({"and", "or", "but", ",", ";", ":", "-"})
_LONGEST_ENDING = 10  # marks after the last word


class _Loop(NamedTuple):
    """Units from `start` to `end` repeat every `period`."""

    start: int
    period: int
    end: int


def trim_repeats(sentence: str) -> str:
    """Keep one copy of a phrase that repeats until the end of the sentence, the last copy perhaps cut short.

    English repeats itself too, so a word needs four copies, up to four words three, and a longer phrase two.
    Numbers alone need twice as many.

    >>> trim_repeats("We left the town and the farm and the farm and the farm and the fa")
    'We left the town and the farm'
    >>> trim_repeats("It was a friend of a friend of a friend.")
    'It was a friend of a friend of a friend.'
    """
    spans = list(_UNIT.finditer(sentence))
    units = _without_opening_capitals([span[0] for span in spans])
    body = len(units)
    while body and not units[body - 1][0].isalnum():
        body -= 1
    if len(units) - body > _LONGEST_ENDING:
        sentence = sentence[: spans[body].end()]
    ending = sentence[spans[body - 1].end() :] if body else sentence

    loops = list(_loops(units[:body]))
    if not ending.strip():  # the last word may be cut short
        loops += [loop for loop in _loops(units[:-1]) if units[loop.end - loop.period].startswith(units[-1])]
    if not loops:
        return sentence
    kept = _first_copy_end(units, min(loops), finished=not _STOPS.isdisjoint(ending))
    if units[kept - 1] in _STOPS or ending.strip() in {"", *_JOINERS}:
        ending = ""
    return sentence[: spans[kept - 1].end()] + ending


def _without_opening_capitals(units: list[str]) -> list[str]:
    """Case tells words apart, except where a sentence begins."""
    seen = set(units)
    return [
        unit.lower() if before in _STOPS and unit.lower() in seen else unit
        for before, unit in pairwise([".", *units])
    ]


def _loops(units: list[str]) -> Iterator[_Loop]:
    end = len(units)
    words = [0, *accumulate(unit[0].isalnum() for unit in units)]  # how many come before each place
    letters = [0, *accumulate(any(map(str.isalpha, unit)) for unit in units)]
    for period, overlap in enumerate(_overlaps(units[::-1])):
        start = end - period - overlap
        phrase = words[end] - words[end - period]
        copies = 4 if phrase == 1 else 3 if phrase < 5 else 2
        if letters[end] == letters[end - period]:  # 1 000 000 000 000, or 6-4, 6-4, 6-4
            copies *= 2
        if phrase and words[end] - words[start] >= copies * phrase:
            yield _Loop(start, period, end)


def _overlaps(units: list[str]) -> list[int]:
    """For each shift, how far the list agrees with itself: the Z algorithm, in linear time.

    >>> _overlaps(list("ababac"))
    [0, 0, 3, 0, 1, 0]
    """
    overlaps = [0] * len(units)
    left = right = 0
    for shift in range(1, len(units)):
        length = min(right - shift, overlaps[shift - left]) if shift < right else 0
        while shift + length < len(units) and units[length] == units[shift + length]:
            length += 1
        overlaps[shift] = length
        if shift + length > right:
            left, right = shift, shift + length
    return overlaps


def _first_copy_end(units: list[str], loop: _Loop, *, finished: bool) -> int:
    """A loop can begin in mid-phrase ("The cat sat. A dog sat. A dog sat."), so look for a place to stop."""
    end = loop.start + loop.period
    for place in range(end - 1, min(end - 1 + loop.period, len(units))):
        if units[place] in _STOPS:
            return place + 1
    if finished and units[end - 1] not in _JOINERS:
        return end + (loop.end - loop.start) % loop.period
    while end > loop.start + 1 and units[end - 1] in _JOINERS:
        end -= 1
    return end
