"""Missing and invented numbers, compared by value."""

import re
from collections.abc import Iterable

from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.fidelity.graph import Graph, Node
from amr2text.metrics.fidelity.numerals import Numeral, numerals, rounded
from amr2text.metrics.fidelity.words import Words, runs

_NUMBER = re.compile(r"[-+]?(?P<value>[0-9]*\.?[0-9]+(?:[eE][-+][0-9]+)?)(?:/(?P<under>[1-9][0-9]*))?")
_GROUPING = re.compile(r"(?<=[0-9]),(?=[0-9]{3})")


def is_number(constant: str) -> bool:
    return _NUMBER.fullmatch(_GROUPING.sub("", constant)) is not None


class Numbers:
    def __init__(self, graph: Graph, also: Iterable[float]) -> None:
        self.graph = graph
        self.required: dict[str, set[float]] = {}
        """Each number as the graph writes it, with the values that would say it."""
        self.known = set(also)
        self.listed = {sum(role.startswith(":op") for role, _ in node.children) for node in graph.nodes}
        for node in graph.nodes:
            if not node.lemma.isalpha():
                self.known |= {numeral.value for numeral in numerals(Words(node.lemma))}
            for role, constant in node.constants:
                if node.concept == "name":  # "IL-2" may be spelled out as "interleukin 2"
                    self.known |= {float(run) for run in runs(constant) if run.isdigit()}
                elif node.concept != "date-entity" and role != ":wiki":
                    self._add(node, role, constant)

    def _add(self, node: Node, role: str, constant: str) -> None:
        if not (number := _NUMBER.fullmatch(_GROUPING.sub("", constant))):
            if role == ":li":
                self.known |= {numeral.value for numeral in numerals(Words(constant))}
            return
        value = rounded(float(number["value"]))
        self.known.add(value)
        values = {value}
        if number["under"]:
            values = {float(number["under"]), rounded(value / float(number["under"]))}
            self.known |= values
        if number["under"] or not _may_go_unsaid(node, role, constant):
            self.required[constant] = values

    def check(self, words: Words, said: list[Numeral]) -> list[Flag]:
        heard: set[float] = set()
        invented = []
        for numeral in said:
            fitting = [reading for reading in numeral.readings() if self.known.issuperset(reading)]
            heard.update(*fitting)
            if not fitting and numeral.is_sure and not self._is_accounted_for(numeral, words):
                invented.append(words.text(numeral.first, numeral.stop))
        missing = [constant for constant, values in self.required.items() if values.isdisjoint(heard)]
        return [Flag("missing number", constant) for constant in missing] + [
            Flag("invented number", text) for text in dict.fromkeys(invented)
        ]

    def _is_accounted_for(self, numeral: Numeral, words: Words) -> bool:
        """By a name, by a concept such as `third`, as a count of known things, or as the power in "kg−1"."""
        word = words[numeral.first]
        if word == "1" and words.gaps[numeral.first].strip() == "−":
            return True
        if not word.isdigit():
            refers_back = numeral.value < 10 and words[numeral.first - 1] in ("the", "these", "those", "all")
            if refers_back or numeral.value in self.listed or word.removesuffix("s") in self.graph.words:
                return True
        return all(map(words.is_claimed, range(numeral.first, numeral.stop)))


def _may_go_unsaid(node: Node, role: str, constant: str) -> bool:
    """AMR counts 1 for "a year" and "daily", and -1 for "last". A list's numbers are no part of its text."""
    if role == ":li" or (node.concept == "ordinal-entity" and constant.startswith("-")):
        return True
    return constant == "1" and role not in (":value", ":mod")
