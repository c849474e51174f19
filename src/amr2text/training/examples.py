"""Training examples: from shards to token ids, and into batches by length."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from amr2text.iteration import batched
from amr2text.models.base import Example, Model

POOL = 50
"""Batches that are sorted together. More means less padding, and less variety between epochs."""


def encode_examples(model: Model, rows: Iterable[Mapping[str, Any]]) -> tuple[list[Example], list[str]]:
    """Encode shard rows. Give the examples that fit the model's window, and the ids of the others."""
    settings = model.settings
    examples, too_long = [], []
    for row in rows:
        graph, sentence = row[settings.input], row[settings.sentence_column]
        sentence = sentence if settings.cased else sentence.lower()
        source, target = (sentence, graph) if settings.task == "parse" else (graph, sentence)
        example = Example(
            row["id"],
            np.array(model.encode_source(source), dtype=np.int32),
            np.array(model.encode_target(target), dtype=np.int32),
        )
        if len(example.target) <= model.room(len(example.source)):
            examples.append(example)
        else:
            too_long.append(example.id)
    return examples, too_long


def length_ratio(examples: Sequence[Example]) -> float:
    """The ratio of output to input tokens that nine examples in ten stay within."""
    return float(np.quantile([max(len(e.target), 1) / max(len(e.source), 1) for e in examples], 0.9))


def batches_by_length(examples: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Put every example into one batch with others of about its length. The batches come shuffled."""
    pools = batched(rng.sample(examples, len(examples)), size * POOL)
    batches = [batch for pool in pools for batch in batched(sorted(pool, key=len), size)]
    rng.shuffle(batches)
    return batches
