"""Varies training pairs anew in each epoch."""

import random
from collections.abc import Iterable, Mapping
from typing import Any

from amr2text.amr.reader import decode
from amr2text.amr.structure import INPUTS
from amr2text.amr.variation import names_in, shuffled, swapped
from amr2text.settings.model import ModelSettings


class Augmenter:
    def __init__(self, settings: ModelSettings, rows: Iterable[Mapping[str, Any]]) -> None:
        """The names that are swapped in come from these rows."""
        self._settings = settings
        named = (row["graph"] for row in rows if settings.augment.swap and "/ name " in row["graph"])
        self._names = sorted({name for graph in named for name in names_in(decode(graph))})

    def vary(self, row: Mapping[str, Any], rng: random.Random) -> dict[str, Any] | None:
        """Give another shard row, or None if this one is to stay as it is."""
        shares, column = self._settings.augment, self._settings.sentence_column
        shuffles, swaps = rng.random() < shares.shuffle, rng.random() < shares.swap
        if not (shuffles or swaps):
            return None
        tree, sentence = decode(row["graph"]), row[column]
        if swaps:
            tree, sentence = swapped(tree, sentence, self._names, rng)
        read = shuffled(tree, rng) if shuffles else tree
        written = {form: INPUTS[form](tree) for form in self._settings.forms[1:]}  # a parse keeps its order
        return {**row, column: sentence, self._settings.input: INPUTS[self._settings.input](read), **written}
