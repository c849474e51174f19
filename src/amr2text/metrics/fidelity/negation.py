"""Lost and added negation: the graph's negations are counted against the sentence's."""

import re
from collections import Counter
from collections.abc import Iterator

from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.fidelity.graph import Graph, Node, stem
from amr2text.metrics.fidelity.words import Words, listed

_NEGATIVE = listed("not no never without neither nor none nothing nobody noone nowhere non")
_NEGATIVE_CONCEPTS = _NEGATIVE - {"no"} | {"no-one", "no-longer"}
_REWORDABLE = listed(
    "instead-of regardless lack absent dislike unable impossible ignore prohibit have-polarity doubtless"
)
"""Concepts that a negative word may express in place of their own, as "does not like" does `dislike-01`."""
_IMPLYING = listed(
    "unless lack lacks lacked lacking fail fails failed failing failure absent absence devoid free refrain "
    "refrains refrained hardly scarcely barely rarely seldom instead rather except deficient different "
    "cease ceased lest nope nah idk nil otherwise else"
)
"""Words that may express a negation, if the graph has no concept for them."""
_IDIOMS = {
    "not": listed("only just merely"),
    "no": listed("matter doubt sooner wonder more less fewer"),
    "nothing": listed("but"),
}
_AUXILIARIES = listed(
    "am is are was were do does did has have had can ca could will wo would shall should must might ai"
)
_PREFIXES = ("un", "non", "in", "im", "il", "ir", "dis")
_DOUBTFUL_PREFIXES = ("ab", "de", "a")
_NEGATIVE_SHAPE = re.compile(
    r"(?:un(?!der|i[tovfq]|til|less|cle)|non)....+|(?!never|none|regard)...+less(?:ly|ness)?"
)
_IMPOSSIBLE = re.compile(r"(?:un|in|im|il|ir|non).*[aiu]b(?:le|ly|ility)")
_CLAUSE = 12
"""How many words away we look for the start of a question, or for a negation that "or" carries on."""


class Negations:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.negated = [node for node in graph.nodes for _ in range(_negations(node))]
        self.phrases = sum(map(_is_negative_phrase, graph.nodes))
        self.rewordable = [
            node.lemma.replace("-", "")[:5] for node in graph.nodes if node.lemma in _REWORDABLE
        ]
        self.stems = {node: stem(node.lemma.partition("-")[0]) for node in graph.nodes}
        self.affirmed = set(self.stems.values()) - {self.stems[node] for node in self.negated}

    def check(self, words: Words) -> list[Flag]:
        waiting = list(self.negated)  # those that no word such as "unkind" expresses
        plain, reversing, affixed = [], [], set()
        idle = implying = 0  # words that may express a negation, but need not
        for index, word in enumerate(words.lower):
            if word in _NEGATIVE:
                if index in words.claimed or _is_idle(words, index, self.graph):
                    idle += 1
                else:
                    plain.append(word)
            elif waiting and (node := self._negated_by(word, waiting)):
                waiting.remove(node)
                affixed.add(word)
            elif self._reverses(word, words):
                reversing.append(word)
            elif waiting and word not in affixed and _may_negate(word) and not self.graph.has(word):
                implying += 1

        reworded = sum(not any(word.startswith(start) for word in words.present) for start in self.rewordable)
        lost = len(waiting) - _shared(waiting, words) - len(plain) - idle - max(0, implying - reworded)
        spare = len(plain) - len(waiting) - self.phrases - reworded
        added = reversing + [" or ".join(dict.fromkeys(plain))] * spare
        concepts = " or ".join(dict.fromkeys(node.concept for node in waiting))
        return [Flag("lost negation", concepts)] * lost + [Flag("added negation", word) for word in added]

    def _negated_by(self, word: str, nodes: list[Node]) -> Node | None:
        """The node that a word such as "unkind", "inedible" or "windowless" negates."""
        for base in _bases(word, _PREFIXES + _DOUBTFUL_PREFIXES):
            for node in nodes:
                if base.startswith(self.stems[node]) and word not in self.graph.words:
                    return node
        if word in self.graph.words or not _may_negate(word):
            return None
        implied = ["possible", "capable"] * bool(_IMPOSSIBLE.fullmatch(word)) + ["have"] * word.endswith(
            "less"
        )
        return next((node for node in nodes if node.lemma in implied), None)

    def _reverses(self, word: str, words: Words) -> bool:
        """Whether a word such as "unkind" stands in the place of a concept that is not negated."""
        for base in _bases(word, _PREFIXES):
            for root in self.affirmed.intersection((base[:4], base[:5])):
                if len(root) > 3 and not any(known.startswith(word[:-2]) for known in self.graph.words):
                    return not any(other.startswith(root) and other != word for other in words.present)
        return False


def _negations(node: Node) -> int:
    return node.constants.count((":polarity", "-")) + (node.lemma in _NEGATIVE_CONCEPTS)


def _is_negative_phrase(node: Node) -> bool:
    """As `no` and `not-at-all` are, whose words a sentence may leave out."""
    return node.lemma not in _NEGATIVE_CONCEPTS and not _NEGATIVE.isdisjoint(node.lemma.split("-"))


def _may_negate(word: str) -> bool:
    return bool(word in _IMPLYING or _NEGATIVE_SHAPE.fullmatch(word) or _IMPOSSIBLE.fullmatch(word))


def _bases(word: str, prefixes: tuple[str, ...]) -> Iterator[str]:
    """What is left of a word without what may be a negative affix."""
    if word.startswith(prefixes):
        yield from (word[len(prefix) :] for prefix in prefixes if word.startswith(prefix))
    if "less" in word[3:]:
        yield word.rpartition("less")[0]


def _is_idle(words: Words, index: int, graph: Graph) -> bool:
    """Whether AMR may leave this negative word out: "not only", "No, thanks", "isn't it?"."""
    word, following = words[index], words[index + 1]
    if word == "nor" or following in _IDIOMS.get(word, ()):
        return word != "not" or following not in graph.words
    if word == "without":
        return words[index - 2] == "with" and words[index - 1] in ("or", "and")
    if word == "no":
        stands_alone = words.gaps[index + 1].strip() not in ("", "-") or following in ("", "no")
        return stands_alone or following.isdigit()
    if word == "not" and words[index - 1] == "or" and ("whether" in words.present or not following):
        return True
    return word == "not" and _is_in_question(words, index)


def _is_in_question(words: Words, index: int) -> bool:
    """Whether the clause opens with its verb and the sentence asks, which reverses nothing."""
    for start in range(index - 1, max(index - _CLAUSE, -1), -1):
        if start == 0 or words.gaps[start].strip() or words[start - 1] in ("and", "but"):
            asks = any("?" in gap for gap in words.gaps[index : index + 4 * _CLAUSE])
            return words[start] in _AUXILIARIES and asks
    return False


def _shared(nodes: list[Node], words: Words) -> int:
    """How many negations need no word of their own, as the second in "never eats or drinks"."""
    ors = (index for index, word in enumerate(words.lower) if word == "or")
    if len(nodes) < 2 or all(_NEGATIVE.isdisjoint(words.lower[max(0, at - _CLAUSE) : at]) for at in ors):
        return 0
    siblings = Counter(node.parent for node in nodes if node.parent and node.parent.lemma in ("and", "or"))
    return siblings.total() - len(siblings)
