"""Missing and invented dates and times."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.fidelity.graph import Graph, Node
from amr2text.metrics.fidelity.numerals import Numeral
from amr2text.metrics.fidelity.words import Words, listed

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = listed("monday tuesday wednesday thursday friday saturday sunday")
_SHORT = {"september": {"sept"}, "tuesday": {"tues"}, "thursday": {"thur", "thurs"}}
_FORMS = {name: {name, name + "s", name[:3], *_SHORT.get(name, ())} for name in [*_MONTHS, *_WEEKDAYS]}
_ALSO_COMMON_WORDS = listed("march may august")
_CLOCK = re.compile(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?")
_DIGITS = re.compile(r"-?[0-9]{1,9}")
CALENDAR = frozenset().union(*_FORMS.values())


@dataclass
class _Part:
    """A year, a month, an hour or the like, which any of these values or words would say."""

    label: str
    values: set[float]
    words: set[str] = field(default_factory=set)


class Dates:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.parts: list[_Part] = []
        self.values: set[float] = set()
        """The numbers that the graph's dates account for."""
        for node in graph.nodes:
            if node.concept == "date-entity":
                compact = _compact(dict(node.constants))
                for part in self._parts(node):
                    part.values |= compact
                    self.parts.append(part)
                    self.values |= part.values
                self.values |= compact
        self.words = graph.words.union(*(part.words for part in self.parts))

    def _parts(self, node: Node) -> Iterator[_Part]:
        for role, constant in node.constants:
            label = f"{role[1:]} {constant}"
            if clock := _CLOCK.fullmatch(constant):
                hour, minute, second = (int(digits or 0) for digits in clock.groups())
                self.values |= {0, second}
                yield from _time(label, hour, minute)
            elif _DIGITS.fullmatch(constant):
                value = abs(int(constant))
                if role == ":month" and 1 <= value <= 12:
                    if ":calendar" not in dict(node.children):
                        yield _Part(_MONTHS[value - 1].title(), {value}, _FORMS[_MONTHS[value - 1]])
                elif role in (":year", ":year2", ":decade"):
                    yield _Part(label, {value, value % 100})
                elif role == ":century":
                    yield _Part(label, {value, (value - 1) * 100})
                else:
                    yield _Part(label, {value})
        for role, child in node.children:
            if role == ":weekday" and child.lemma in _WEEKDAYS:
                yield _Part(child.lemma.title(), set(), _FORMS[child.lemma])

    def check(self, words: Words, said: list[Numeral]) -> list[Flag]:
        heard = {value for numeral in said for reading in numeral.readings() for value in reading}
        missing = (
            part.label
            for part in self.parts
            if part.values.isdisjoint(heard) and part.words.isdisjoint(words.present)
        )
        invented = (
            words.written[index] for index in range(len(words.lower)) if self._is_invented(words, index)
        )
        return [Flag("missing date", label) for label in dict.fromkeys(missing)] + [
            Flag("invented date", word) for word in dict.fromkeys(invented)
        ]

    def _is_invented(self, words: Words, index: int) -> bool:
        word = words.lower[index]
        if word not in _FORMS or word in self.words:
            return False
        return word not in _ALSO_COMMON_WORDS or words[index + 1].isdigit() or words[index - 1] == "in"


def _time(label: str, hour: int, minute: int) -> Iterator[_Part]:
    """19:40 is also "7:40 pm", "1940" and "twenty to eight"."""
    hours = {hour, hour + 1} if minute > 30 else {hour}
    run_together: set[float] = {hour * 100 + minute, (hour % 12 or 12) * 100 + minute}
    named = {0: {"midnight"}, 12: {"noon", "midday"}, 24: {"midnight"}}.get(hour, set())
    yield _Part(label, {*hours, *(each % 12 or 12 for each in hours), *run_together}, named)
    if minute:
        fraction = {15: {"quarter"}, 30: {"half"}, 45: {"quarter"}}.get(minute, set())
        yield _Part(label, {minute, min(minute, 60 - minute), *run_together}, fraction)


def _compact(constants: dict[str, str]) -> set[float]:
    """News wires write 12 April 2008 as 20080412 or 080412, and April 2008 as 080400."""
    fields = [constants.get(role, "0") for role in (":year", ":month", ":day")]
    if ":year" not in constants or not all(map(_DIGITS.fullmatch, fields)):
        return set()
    year, month, day = map(int, fields)
    return {each * 10_000 + month * 100 + day for each in (year, year % 100)}
