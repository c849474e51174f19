"""Scored outputs without any model: the starter corpus's sentences, spoilt at random."""

import random
from itertools import islice

import pyarrow as pa
import pyarrow.parquet as pq

from amr2text.amr.linearise import encode
from amr2text.amr.reader import read
from amr2text.evaluation.candidates import Candidates
from amr2text.evaluation.outputs import Output
from amr2text.evaluation.split import ScoredSplit
from amr2text.metrics.protocols import PROTOCOLS
from amr2text.pipeline.code import PACKAGE

PROTOCOL = PROTOCOLS[0]


def starter(count=None):
    """Give graphs and their sentences."""
    entries = list(islice(read(PACKAGE / "corpus" / "starter" / "train.txt"), count))
    return [encode(entry.tree) for entry in entries], [entry.sentence for entry in entries]


def spoilt(sentences, rate, seed=0):
    """Replace about this share of the words with others from the same sentences."""
    rng, words = random.Random(seed), " ".join(sentences).split()
    return [" ".join(rng.choice(words) if rng.random() < rate else w for w in s.split()) for s in sentences]


def output(system, sentences, references, **fields):
    results = PROTOCOL.score(sentences, references)
    defaults = {
        "folder": system,
        "scores": {result.metric: result.value for result in results},
        "segments": {result.metric: result.segments for result in results},
        "signatures": {result.metric: result.signature for result in results},
        "sentences": sentences,
    }
    return Output(system, **defaults | fields)


def candidates(path, lists, chosen, **columns):
    """Write a k-best file from each graph's sentences and the rank of its chosen one."""
    rows = [
        {"index": index, "rank": rank, "sentence": sentence, "chosen": rank == chosen[index]}
        for index, sentences in enumerate(lists)
        for rank, sentence in enumerate(sentences)
    ]
    table = pa.Table.from_pylist(rows)
    for name, values in columns.items():
        table = table.append_column(name, pa.array(values))
    pq.write_table(table, path)
    return Candidates(path)


def scored(graphs, references, outputs, split="test", baseline=None):
    ids = [f"{split}.{number}" for number in range(1, len(graphs) + 1)]
    return ScoredSplit(
        split, ids, graphs, references, outputs, baseline or outputs[0].system, PROTOCOL, references
    )
