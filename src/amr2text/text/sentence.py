"""The sentence that goes with a graph."""

import re
from collections.abc import Iterable

from amr2text.amr.reader import Entry, Invalid
from amr2text.text.detokenize import detokenize
from amr2text.text.markup import clean

_METADATA = re.compile(r"\s*#+\s*::(?:id|snt|tok)\b")
_GRAPH = re.compile(r"\s*\(\s*\w+\s*/\s*[^\s()]+(?:\s+:\w|\s*\)?\s*$)")


def sentence_of(entry: Entry | Invalid) -> str:
    """The cleaned `::snt`, else the detokenised `::tok` of an alignment file, else the empty string."""
    return clean(entry.sentence or detokenize(entry.tokens or ""))


def first_amr_line(lines: Iterable[str]) -> int | None:
    """A sentence may begin with "(" or "#", so it takes AMR's metadata, or a graph on top, to tell."""
    on_top = True
    for number, line in enumerate(lines, 1):
        if _METADATA.match(line) or (on_top and _GRAPH.match(line)):
            return number
        on_top = on_top and line.lstrip()[:1] in ("", "#")
    return None


def letters_of(sentence: str) -> str:
    """A sentence is the same whatever its case, spaces and punctuation.

    >>> letters_of("Do n't go , Ada !") == letters_of("don’t go Ada")
    True
    """
    return "".join(filter(str.isalnum, sentence.casefold()))
