"""Training examples: from shards to token ids, and into batches by length."""

import random
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from amr2text.iteration import batched
from amr2text.models.base import Example, Model
from amr2text.settings.model import ModelSettings

POOL = 50
"""Batches that are sorted together. More means less padding, and less variety between epochs."""


def pair_of(settings: ModelSettings, row: Mapping[str, Any], form: str | None = None) -> tuple[Any, str]:
    """A shard row's graph and sentence, as a model with these settings sees them."""
    sentence = row[settings.sentence_column]
    return row[form or settings.input], sentence if settings.cased else sentence.lower()


def examples_of(directions: Sequence[Model], row: Mapping[str, Any]) -> list[Example]:
    """Encode a shard row for each of a model's directions, or for none if it is too long to train on."""
    examples = []
    for model in directions:
        graph, sentence = pair_of(model.settings, row)
        given, wanted = (sentence, graph) if model.settings.task == "parse" else (graph, sentence)
        source = model.encode_source(given)
        examples.append(Example(row["id"], source, array("i", model.encode_target(wanted, source))))
        if not model.trains_on(examples[-1]):
            return []
    return examples


def length_ratio(examples: Sequence[Example]) -> float:
    """The ratio of output to input tokens that nine examples in ten stay within."""
    return float(np.quantile([max(len(e.target), 1) / max(len(e.source), 1) for e in examples], 0.9))


def batches_by_length(examples: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Put every example into one batch with others of about its length. The batches come shuffled."""
    pools = batched(rng.sample(examples, len(examples)), size * POOL)
    batches = [batch for pool in pools for batch in batched(sorted(pool, key=len), size)]
    rng.shuffle(batches)
    return batches
