"""Missing and invented numbers, compared by value."""

import re
from collections.abc import Iterable
from itertools import pairwise

from amr2text.metrics.fidelity.flag import Clue, Flag
from amr2text.metrics.fidelity.graph import Graph, Node
from amr2text.metrics.fidelity.numerals import Numeral, numerals, rounded
from amr2text.metrics.fidelity.words import Words, listed, runs

_NUMBER = re.compile(r"[-+]?(?P<value>[0-9]*\.?[0-9]+(?:[eE][-+][0-9]+)?)(?:/(?P<under>[1-9][0-9]*))?")
_GROUPING = re.compile(r"(?<=[0-9]),(?=[0-9]{3})")
_POINTERS = listed("fig figs figure figures table tables ref refs")


def is_number(constant: str) -> bool:
    return _NUMBER.fullmatch(_GROUPING.sub("", constant)) is not None


class Numbers:
    def __init__(self, graph: Graph, also: Iterable[float]) -> None:
        self.graph = graph
        self.required: dict[str, set[float]] = {}
        """Each number as the graph writes it, with the values that would say it."""
        self.essential: set[str] = set()
        self.known = set(also)
        self.families: dict[str, set[str]] = {}
        """The numbers that follow each word in names: 1 and 2 for "erk", given ERK1 and ERK2."""
        self.listed = {sum(role.startswith(":op") for role, _ in node.children) for node in graph.nodes}
        for node in graph.nodes:
            if not node.lemma.isalpha():
                self.known |= {numeral.value for numeral in numerals(Words(node.lemma))}
            for role, constant in node.constants:
                if node.concept != "date-entity" and role != ":wiki":
                    self._add(node, role, constant)

    def _add(self, node: Node, role: str, constant: str) -> None:
        if node.concept == "name" or not (number := _NUMBER.fullmatch(_GROUPING.sub("", constant))):
            for word, digits in pairwise(runs(constant)):
                if digits.isdigit():
                    self.families.setdefault(word, set()).add(digits)
            return
        value = rounded(float(number["value"]))
        self.known.add(value)
        values = {value}
        if number["under"]:
            values = {float(number["under"]), rounded(value / float(number["under"]))}
            self.known |= values
        if number["under"] or not _may_go_unsaid(node, role, constant):
            self.required[constant] = values
            if not node.is_reference:
                self.essential.add(constant)

    def check(self, words: Words, said: list[Numeral]) -> list[Clue]:
        heard: set[float] = set()
        invented = []
        for numeral in said:
            fitting = [reading for reading in numeral.readings() if self.known.issuperset(reading)]
            heard.update(*fitting)
            is_in_name = words.claimed.issuperset(range(numeral.first, numeral.stop))
            if numeral.is_sure and not fitting and not is_in_name:
                flag = Flag("invented number", words.text(numeral.first, numeral.stop))
                invented.append(Clue(flag, self._is_plain(numeral, words)))
        return [
            Clue(
                Flag("missing number", constant), constant in self.essential and constant not in words.present
            )
            for constant, values in self.required.items()
            if values.isdisjoint(heard)
        ] + invented

    def _is_plain(self, numeral: Numeral, words: Words) -> bool:
        """Whether it changes a name or is a quantity, and no citation, item or count of known things."""
        first = numeral.first
        word, previous, gap = words[first], words[first - 1], words.gaps[first]
        if word.isdigit() and previous in self.families and gap in ("", "-"):
            return word not in self.families[previous]
        if words.in_brackets[first] or word.removesuffix("s") in self.graph.words:
            return False
        if not word.isdigit():
            refers_back = numeral.value < 10 and previous in ("the", "these", "those", "all")
            return not refers_back and numeral.value not in self.listed
        is_attached = first > 0 and (not gap or gap.strip() in ("-", "−", "/"))
        after = words.gaps[numeral.stop].strip()
        is_item = after.startswith(")") or (first == 0 and after in (".", "-"))
        return not (is_attached or is_item or previous in _POINTERS)


def _may_go_unsaid(node: Node, role: str, constant: str) -> bool:
    """AMR counts 1 for "a year" and "daily", and -1 for "last". A list's numbers are no part of its text."""
    if role == ":li" or (node.concept == "ordinal-entity" and constant.startswith("-")):
        return True
    return constant == "1" and role not in (":value", ":mod")
