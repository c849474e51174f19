"""The one vocabulary of node labels and words, and the edge labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from amr2text.text.jamr import tokenize

UNKNOWN, START, END = SPECIAL = range(3)
"""These ids come before the words, and have no spelling that a text could hold."""
UNKNOWN_ROLE = 0


@dataclass(frozen=True, slots=True)
class EncodedGraph:
    """A graph of N nodes and E edges, as ids."""

    copies: NDArray[np.int32]
    """[N] The token that copying a node gives. For a label outside the vocabulary of V words, that
    is V + j, where j is the first node with that label."""
    labels: Sequence[str]
    edges: NDArray[np.int32]
    """[3, E] Source, target and role."""
    distances: NDArray[np.uint8] | None
    """[N, N]"""

    def __len__(self) -> int:
        return len(self.copies)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.copies)


class Vocabulary:
    def __init__(self, words: list[str], roles: list[str], cased: bool) -> None:
        self.words, self.roles, self._cased = words, roles, cased
        self._word_ids = {word: id_ for id_, word in enumerate(words, len(SPECIAL))}
        self._role_ids = {role: id_ for id_, role in enumerate(roles, UNKNOWN_ROLE + 1)}
        self.size, self.role_count = len(words) + len(SPECIAL), len(roles) + 1

    @classmethod
    def count(
        cls, pairs: Iterable[tuple[Any, str]], *, size: int, roles: int, min_count: int, cased: bool
    ) -> Self:
        """Take the words and roles that occur in the most pairs.

        Leaving out the rarest words is what teaches the model to copy one that it does not know.
        """
        words_seen: Counter[str] = Counter()
        roles_seen: Counter[str] = Counter()
        for graph, sentence in pairs:
            words = [*graph["labels"], *sentence.split()]
            words_seen.update({word if cased else word.lower() for word in words})
            roles_seen.update(set(graph["roles"]))
        return cls(
            _commonest(words_seen, size - len(SPECIAL), min_count), _commonest(roles_seen, roles - 1), cased
        )

    def _fold(self, word: str) -> str:
        return word if self._cased else word.lower()

    def encode_graph(self, graph: Mapping[str, Any]) -> EncodedGraph:
        unknown: dict[str, int] = {}
        copies = [
            self._word_ids.get(label) or unknown.setdefault(label, self.size + node)
            for node, label in enumerate(map(self._fold, graph["labels"]))
        ]
        roles = [self._role_ids.get(role, UNKNOWN_ROLE) for role in graph["roles"]]
        return EncodedGraph(
            np.array(copies, dtype=np.int32),
            graph["labels"],
            np.array([graph["sources"], graph["targets"], roles], dtype=np.int32),
            None if graph["distances"] is None else np.array(graph["distances"], dtype=np.uint8),
        )

    def encode_sentence(self, sentence: str, graph: EncodedGraph) -> list[int]:
        """Words that together spell a label, such as `RT - PCR`, become the one token that copies it."""
        copies = {
            tuple(self._fold(spelling).split()): token
            for label, token in zip(graph.labels, graph, strict=True)
            for spelling in ([label] if label.isalpha() else [tokenize(label), label])
        }
        lengths = sorted({len(run) for run in copies if run}, reverse=True)
        words, start, tokens = tuple(self._fold(sentence).split()), 0, []
        while start < len(words):
            runs = (words[start : start + length] for length in lengths)
            run = next(filter(copies.__contains__, runs), words[start : start + 1])
            tokens.append(copies.get(run) or self._word_ids.get(run[0], UNKNOWN))
            start += len(run)
        return tokens

    def decode(self, tokens: Sequence[int], graph: EncodedGraph) -> str:
        """A word from outside the vocabulary is spelt as the graph spells it."""
        words = (
            graph.labels[t - self.size] if t >= self.size else self.words[t - len(SPECIAL)] for t in tokens
        )
        return " ".join(filter(None, words))


def _commonest(counts: Counter[str], most: int, at_least: int = 1) -> list[str]:
    kept = (item for item, count in counts.items() if count >= at_least)
    return sorted(kept, key=lambda item: (-counts[item], item))[:most]
