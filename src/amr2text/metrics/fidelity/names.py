"""Missing and invented names. Labels such as "6A", and addresses, count as names."""

import re
from collections.abc import Iterator

from amr2text.metrics.fidelity.aliases import PLACES
from amr2text.metrics.fidelity.dates import CALENDAR
from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.fidelity.graph import Graph
from amr2text.metrics.fidelity.numbers import is_number
from amr2text.metrics.fidelity.numerals import NUMBER_WORDS
from amr2text.metrics.fidelity.spelling import SMALL_WORDS, Name
from amr2text.metrics.fidelity.words import Words, listed, runs

_NOT_NAMES = (SMALL_WORDS | CALENDAR | NUMBER_WORDS).union(
    listed(
        "me my we our you your he his him she her it its they their them this that these those there here "
        "who what when where why how which if but so as by with from not no yes is are was were be do does "
        "did has have will would can all some then now thus however also mr mrs ms dr prof sir ok am pm tv "
        "ii iii iv northern southern eastern western"
    )
)
_NOT_LABELS = (":wiki", ":mode", ":polarity", ":polite", ":li", ":time")
_OPENS_SENTENCE = re.compile(r"""[.!?:;"“”‘(\[*•)—]|- ?-|\s['`-]\S*$""")


class Names:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.names = [Name(text, wiki) for text, wiki in dict(_names(graph)).items() if runs(text)]
        unnamed = (node for node in graph.nodes if ":name" not in dict(node.children))
        self.concepts = {word for node in unnamed for word in node.lemma.split("-") if len(word) > 3}
        self.concepts.discard("name")

    def check(self, words: Words) -> list[Flag]:
        missing = [Flag("missing name", name.text) for name in self.names if not name.claim(words)]
        return missing + [Flag("invented name", word) for word in dict.fromkeys(self._invented(words))]

    def _invented(self, words: Words) -> Iterator[str]:
        """The places that we know and, where the sentence has case, whatever its capitals mark as a name."""
        is_headline = not any(word.islower() for word in words.written if len(word) > 3)
        said = {word[:4] for word in words.present}
        unsaid = {concept[0] for concept in self.concepts if concept[:4] not in said}
        for index, (written, word) in enumerate(zip(words.written, words.lower, strict=True)):
            if word in PLACES:
                is_new = word not in self.graph.words
            elif is_headline or written.islower() or len(word) < 3 or word.isdigit() or word in _NOT_NAMES:
                continue
            else:
                is_new = _has_capitals_of_a_name(words, index, unsaid) and not self.graph.has(word)
            if is_new and not _is_claimed(words, index):
                yield written


def _has_capitals_of_a_name(words: Words, index: int, unsaid: set[str]) -> bool:
    written = words.written[index]
    if written.istitle():
        return not _opens_sentence(words, index)
    return not _is_unit_or_gloss(words, index) and not _abbreviates(written, unsaid)


def _opens_sentence(words: Words, index: int) -> bool:
    """After a stop or a quote, or after a number, as a caption or a list's item does."""
    gap = words.gaps[index]
    return index == 0 or bool(_OPENS_SENTENCE.search(gap)) or (gap == " " and words[index - 1].isdigit())


def _is_claimed(words: Words, index: int) -> bool:
    """Whether a name accounts for the word's capitals, as "ERK" does in "pERK"."""
    claimed = words.claimed[words.starts[index] : words.starts[index + 1]]
    letters = zip(words.written[index], claimed, strict=False)
    return any(claimed) and all(is_claimed or letter.islower() for letter, is_claimed in letters)


def _is_unit_or_gloss(words: Words, index: int) -> bool:
    """As in "5 kDa", and in "gross domestic product (GDP)"."""
    return (words[index - 1].isdigit() and len(words[index]) <= 3) or words.gaps[index].strip() == "("


def _abbreviates(written: str, initials: set[str]) -> bool:
    """AMR spells "CEO" out: at least half of its capitals are the initials of concepts that no word says."""
    capitals = [letter.lower() for letter in written if letter.isupper()]
    return 2 * sum(letter in initials for letter in capitals) >= len(capitals)


def _names(graph: Graph) -> Iterator[tuple[str, str]]:
    """Each name or label, with its `:wiki`."""
    for node in graph.nodes:
        if node.concept == "name":
            ops = sorted((len(role), role, value) for role, value in node.constants if role.startswith(":op"))
            named = dict(node.parent.constants if node.parent else ())
            yield " ".join(value for _, _, value in ops), named.get(":wiki", "-")
        elif node.concept != "date-entity":
            labels = (value for role, value in node.constants if role not in _NOT_LABELS)
            yield from ((label, "-") for label in labels if not is_number(label))
