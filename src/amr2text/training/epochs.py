"""What each epoch trains on: a weighted draw from each corpus."""

import random
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from amr2text.models.base import Example, Model
from amr2text.training.examples import examples_of

Row = Mapping[str, Any]
Vary = Callable[[Row, random.Random], Row | None]


class Epochs:
    """Every epoch has the same size, and follows from the seed and its number alone."""

    def __init__(self, model: Model, seed: int, vary: Vary | None = None) -> None:
        self._directions, self._seed, self._vary = model.directions(), seed, vary
        self._corpora: list[tuple[list[tuple[Row | None, list[Example]]], int]] = []
        self.too_long: list[str] = []
        """The ids of the pairs that are left out."""

    def add(self, rows: Iterable[Row], weight: float) -> None:
        """Add a corpus, of which each epoch takes `weight` times as many pairs as it has."""
        pairs = []
        for row in rows:
            if examples := examples_of(self._directions, row):
                pairs.append((row if self._vary else None, examples))
            else:
                self.too_long.append(row["id"])
        if pairs:
            self._corpora.append((pairs, max(1, round(weight * len(pairs)))))

    def pairs(self) -> list[list[Example]]:
        """Each pair once and unvaried, as one example for each of the model's directions."""
        return [examples for pairs, _ in self._corpora for _, examples in pairs]

    def __call__(self, epoch: int) -> list[Example]:
        """Give the examples of an epoch, counted from 1. Each goes on in a corpus where the last stopped."""
        drawn, rng = [], random.Random(f"{self._seed}/{epoch}/vary")
        for number, (pairs, count) in enumerate(self._corpora):
            order = random.Random(f"{self._seed}/{number}/order").sample(range(len(pairs)), len(pairs))
            for index in sorted(order[n % len(pairs)] for n in range((epoch - 1) * count, epoch * count)):
                row, examples = pairs[index]
                if self._vary and row and (varied := self._vary(row, rng)):
                    examples = examples_of(self._directions, varied) or examples
                drawn += examples
        return drawn
