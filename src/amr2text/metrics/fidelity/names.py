"""Missing and invented names. Labels such as "6A", and addresses, count as names."""

import re
from collections import Counter
from collections.abc import Iterator

from amr2text.metrics.fidelity.aliases import PLACES
from amr2text.metrics.fidelity.dates import CALENDAR
from amr2text.metrics.fidelity.flag import Clue, Flag
from amr2text.metrics.fidelity.graph import Graph, Node
from amr2text.metrics.fidelity.numbers import is_number
from amr2text.metrics.fidelity.numerals import NUMBER_WORDS
from amr2text.metrics.fidelity.spelling import COMMON_WORDS, Name
from amr2text.metrics.fidelity.words import GREEK, Words, listed, runs

_NOT_NAMES = (COMMON_WORDS | CALENDAR | NUMBER_WORDS).union(
    listed("mrs prof sir iii figure table northern southern eastern western")
)
_NOT_LABELS = (":wiki", ":mode", ":polarity", ":polite", ":li", ":time")
_OPENS_SENTENCE = re.compile(r"""[.!?:;"“”‘(\[*•)—]|- |--|\s['`-]""")


class Names:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        found = [(text, wiki, node) for text, wiki, node in _names(graph) if runs(text)]
        self.names = list({text: Name(text, wiki) for text, wiki, _ in found}.values())
        self.uses = Counter(text for text, _, node in found for _ in range((node.parent or node).uses))
        self.essential = {text for text, _, node in found if not node.is_reference}
        self.roots = tuple(name.letters for name in self.names if len(name.letters) > 2)  # "Akt" of "pAkt"
        self.is_technical = any(name.is_symbol for name in self.names)
        unnamed = (node for node in graph.nodes if ":name" not in dict(node.children))
        self.concepts = {word for node in unnamed for word in node.lemma.split("-") if len(word) > 3}
        self.concepts.discard("name")

    def check(self, words: Words) -> list[Clue]:
        mentions = {name: name.claim(words) for name in self.names}
        free = [index for index in range(len(words.lower)) if index not in words.claimed]
        found = {name.pieces[0] for name, count in mentions.items() if count}
        clues = []
        for name, count in mentions.items():
            if count or name.claim_pieces(words, free):
                continue
            if name.text in self.essential:
                clues.append(Clue(Flag("missing name", name.text), not name.has_trace(words)))
            elif name.pieces[0] not in found:  # "3A-C" says 3B too
                clues.append(Clue(Flag("missing name", name.text), is_plain=False))
        # Technical text is full of abbreviations, so one counts only if it could have taken a name's place.
        is_short = any(count < self.uses[name.text] for name, count in mentions.items())
        invented = self._invented(words, is_short or not self.is_technical)
        return clues + [Clue(Flag("invented name", text), is_plain=True) for text in invented]

    def _invented(self, words: Words, has_room: bool) -> Iterator[str]:
        """Symbols with a number, the places that we know, and whatever its capitals mark as a name."""
        is_headline = not any(word.islower() for word in words.written if len(word) > 3)
        said = {word[:4] for word in words.present}
        unsaid = {concept[0] for concept in self.concepts if concept[:4] not in said}
        for index, (written, word) in enumerate(zip(words.written, words.lower, strict=True)):
            if index in words.claimed or word in self.graph.words or word in _NOT_NAMES or word.isdigit():
                continue
            if words.in_brackets[index]:
                continue
            if self._is_new_symbol(words, index):
                yield words.text(index, index + 2)
            elif has_room and not word.endswith(self.roots):
                is_capitalised = not is_headline and _has_capitals_of_a_name(words, index, unsaid)
                if word in PLACES or word in GREEK or (is_capitalised and not self.graph.has(word)):
                    yield written

    def _is_new_symbol(self, words: Words, index: int) -> bool:
        """Such as "p53" or "IL-6"."""
        number = words[index + 1]
        if not number.isdigit() or index + 1 in words.claimed or number in self.graph.words:
            return False
        return words.gaps[index + 1] in (("",) if words.written[index].islower() else ("", "-"))


def _has_capitals_of_a_name(words: Words, index: int, unsaid: set[str]) -> bool:
    written = words.written[index]
    if written.islower() or len(written) < 3:
        return False
    if written.istitle():
        return not _opens_sentence(words, index)
    is_unit = words[index - 1].isdigit() and len(written) == 3
    return not is_unit and not _abbreviates(written, unsaid)


def _opens_sentence(words: Words, index: int) -> bool:
    """After a stop or a quote, or after a number, as a caption or a list's item does."""
    gap = words.gaps[index]
    return index == 0 or bool(_OPENS_SENTENCE.search(gap)) or (gap == " " and words[index - 1].isdigit())


def _abbreviates(written: str, initials: set[str]) -> bool:
    """AMR spells "CEO" out: most of its capitals are the initials of concepts that no word says."""
    capitals = [letter.lower() for letter in written if letter.isupper()]
    return 2 * sum(letter in initials for letter in capitals) > len(capitals)


def _names(graph: Graph) -> Iterator[tuple[str, str, Node]]:
    """Each name or label, with its `:wiki` and its node."""
    for node in graph.nodes:
        if node.concept == "name":
            ops = sorted((len(role), role, value) for role, value in node.constants if role.startswith(":op"))
            named = dict(node.parent.constants if node.parent else ())
            yield " ".join(value for _, _, value in ops), named.get(":wiki", "-"), node
        elif node.concept != "date-entity":
            labels = (value for role, value in node.constants if role not in _NOT_LABELS)
            yield from ((label, "-", node) for label in labels if not is_number(label))
