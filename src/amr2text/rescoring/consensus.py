"""How much each candidate agrees with the others."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

_WORD = re.compile(r"\w+|[^\w\s]")
_BETA = 2


def consensus(sentences: Sequence[str]) -> list[float]:
    """Give each sentence's mean lower-cased chrF++ with each other one as its reference, from 0 to 1.

    >>> [round(score, 2) for score in consensus(["It rains.", "It rains!", "Go"])]
    [0.37, 0.37, 0.0]
    """
    words = [_WORD.findall(sentence.lower()) for sentence in sentences]
    of_characters = [_shared(map("".join, words), n) for n in range(1, 7)]
    shared = np.stack([*of_characters, _shared(words, 1), _shared(words, 2)])  # [orders, K, K]
    sizes = shared.diagonal(axis1=1, axis2=2)
    counted = ((sizes[:, :, None] > 0) & (sizes[:, None] > 0)).sum(0).clip(min=1)
    precision = (shared / sizes[:, :, None].clip(min=1)).sum(0) / counted
    recall = precision.T
    scores = (1 + _BETA**2) * precision * recall / (_BETA**2 * precision + recall).clip(min=1e-12)
    return list(map(float, (scores.sum(1) - scores.diagonal()) / max(len(sentences) - 1, 1)))


def _shared(texts: Iterable[Sequence[str]], n: int) -> NDArray[np.float64]:
    """Count the n-grams that each two texts share. An n-gram's second occurrence is a feature of its own."""
    features: dict[Hashable, int] = {}
    rows = []
    for text in texts:
        counts = Counter(zip(*(text[start:] for start in range(n)), strict=False))
        occurrences = ((gram, k) for gram, count in counts.items() for k in range(count))
        rows.append([features.setdefault(occurrence, len(features)) for occurrence in occurrences])
    has = np.zeros((len(rows), len(features)))
    for number, row in enumerate(rows):
        has[number, row] = 1
    return has @ has.T
