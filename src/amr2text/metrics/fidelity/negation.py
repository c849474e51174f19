"""Lost and added negation: the graph's negations are counted against the sentence's."""

import re
from collections import Counter
from collections.abc import Iterator

from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.fidelity.graph import Graph, Node, stem
from amr2text.metrics.fidelity.words import Words, listed

_NEGATIVE = listed("not no never without neither nor none nothing nobody noone nowhere non")
_NEGATIVE_CONCEPTS = _NEGATIVE - {"no"} | {"no-one", "no-longer"}
_MAY_BE_NEGATED = listed(
    "instead-of regardless lack absent dislike unable impossible ignore refuse prohibit ban forbid "
    "have-polarity doubtless"
)
"""Concepts that a negative word may express, as "does not like" does `dislike-01`."""
_IMPLIED = listed(
    "unless lack lacks lacked lacking fail fails failed failing failure absent absence devoid free refrain "
    "refrains refrained hardly scarcely barely rarely seldom instead rather except deficient different "
    "neither cease ceased lest nope nah idk nil negative"
)
"""Words that may express a negation, if the graph has no concept for them."""
_IDIOMS = {
    "not": listed("only just merely"),
    "no": listed("matter doubt sooner wonder"),
    "nothing": listed("but"),
}
_AUXILIARIES = listed(
    "am is are was were do does did has have had can ca could will wo would shall should must might ai"
)
_PREFIX = re.compile(r"(?:un|non|in|im|il|ir|dis|ab|de|a)(?=...)")
_SURELY_NEGATIVE = re.compile(
    r"(?:un(?!der|i[tovfq]|til|less|cle)|non)....+|(?!never|none|regard)...+less(?:ly|ness)?"
)
_IMPOSSIBLE = re.compile(r"(?:un|in|im|il|ir|non).*[aiu]b(?:le|ly|ility)")


class Negations:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.negated = [node for node in graph.nodes for _ in range(_negations(node))]
        self.allowed = sum(node.lemma in _MAY_BE_NEGATED or _is_negative_phrase(node) for node in graph.nodes)
        self.stems = {node: stem(node.lemma.partition("-")[0]) for node in graph.nodes}
        self.affirmed = set(self.stems.values()) - {self.stems[node] for node in self.negated}

    def check(self, words: Words) -> list[Flag]:
        waiting = list(self.negated)
        plain, possible, added = [], 0, []
        for index, word in enumerate(words.lower):
            if word in _NEGATIVE:
                if words.is_claimed(index) or _is_idle(words, index):
                    possible += not words.is_claimed(index) or word == "non"
                else:
                    plain.append(word)
            elif words.is_claimed(index):
                continue
            elif waiting and (node := self._negated_by(word, waiting)):
                waiting.remove(node)
            elif self._reverses(word, words):
                added.append(word)
            elif waiting and not self.graph.has(word):
                possible += bool(
                    word in _IMPLIED or _SURELY_NEGATIVE.fullmatch(word) or _IMPOSSIBLE.fullmatch(word)
                )

        lost = len(waiting) - _shared(waiting, words) - len(plain) - possible
        added += [" or ".join(dict.fromkeys(plain))] * (len(plain) - len(waiting) - self.allowed)
        concepts = " or ".join(dict.fromkeys(node.concept for node in waiting))
        return [Flag("lost negation", concepts)] * lost + [Flag("added negation", word) for word in added]

    def _negated_by(self, word: str, nodes: list[Node]) -> Node | None:
        """The node that a word such as "unkind" or "useless" negates."""
        for base in _bases(word):
            for node in nodes:
                if base.startswith(self.stems[node]) and not word.startswith(node.lemma + "e"):
                    return node
        if _IMPOSSIBLE.fullmatch(word) and word not in self.graph.words:
            return next((node for node in nodes if node.lemma in ("possible", "capable")), None)
        return None

    def _reverses(self, word: str, words: Words) -> bool:
        """Whether a word such as "unkind" stands in the place of a concept that is not negated."""
        if not word.startswith(("un", "non", "in", "im", "il", "ir", "dis")) and "less" not in word:
            return False
        for base in _bases(word):
            for root in self.affirmed.intersection((base[:4], base[:5])):
                if len(root) > 3 and not self.graph.has(word if "less" not in word else "less"):
                    said = any(other.startswith(root) and other != word for other in words.present)
                    return not said and word not in self.graph.words
        return False


def _negations(node: Node) -> int:
    marked = node.constants.count((":polarity", "-"))
    if node.lemma == "have-polarity":
        marked += (":ARG2", "-") in node.constants
    return marked + (node.lemma in _NEGATIVE_CONCEPTS)


def _is_negative_phrase(node: Node) -> bool:
    """As `no` and `not-at-all` are, whose words a sentence may leave out."""
    return node.lemma not in _NEGATIVE_CONCEPTS and not _NEGATIVE.isdisjoint(node.lemma.split("-"))


def _bases(word: str) -> Iterator[str]:
    if prefix := _PREFIX.match(word):
        yield word[prefix.end() :]
    base, less, _ = word.rpartition("less")
    if less and len(base) > 2:
        yield base


def _is_idle(words: Words, index: int) -> bool:
    """Whether AMR may leave this negative word out: "not only", "No, thanks", "isn't it?"."""
    word, following = words[index], words[index + 1]
    if word == "nor" or following in _IDIOMS.get(word, ()):
        return True
    if word == "no":
        return (
            words.gaps[index + 1].strip() not in ("", "-") or following in ("", "no") or following.isdigit()
        )
    if word != "not":
        return False
    if words[index - 1] == "or" and ("whether" in words.present or not following):
        return True
    return _is_in_question(words, index)


def _is_in_question(words: Words, index: int) -> bool:
    """Whether the clause opens with its verb and the sentence asks, which reverses nothing."""
    if not any("?" in gap for gap in words.gaps[index : index + 40]):
        return False
    for start in range(index - 1, max(index - 10, -1), -1):
        opens = start == 0 or words.gaps[start].strip() or words[start - 1] in ("and", "but")
        if opens:
            return words[start] in _AUXILIARIES
    return False


def _shared(nodes: list[Node], words: Words) -> int:
    """How many negations need no word of their own, as the second in "never eats or drinks"."""
    if "or" not in words.present:
        return 0
    siblings = Counter(node.parent for node in nodes if node.parent and node.parent.lemma in ("and", "or"))
    return siblings.total() - len(siblings)
