"""The k-best Parquet file: a row for each candidate, in the order of the graphs and then of the model."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

FILE = "candidates.parquet"
CHUNK = 2048
"""Graphs that are worked on at once. Every dev and test split of the LDC is one chunk."""

GENERATED = pa.schema(
    {
        "index": pa.int32(),
        "id": pa.string(),
        "rank": pa.int32(),
        "sentence": pa.string(),
        "chosen": pa.bool_(),
        "log_prob": pa.float64(),
        "score": pa.float64(),
        "tokens": pa.int32(),
        "finished": pa.bool_(),
        "shortened": pa.string(),
        "skipped": pa.bool_(),
    }
)
RESCORED = pa.unify_schemas(
    [
        GENERATED,
        pa.schema(
            {"parse": pa.string(), "status": pa.string(), "reason": pa.string(), "smatch": pa.float64()}
        ),
    ]
)

Candidate = dict[str, Any]


def write_kbest(folder: Path, schema: pa.Schema, chunks: Iterable[list[Candidate]]) -> None:
    with pq.ParquetWriter(folder / FILE, schema) as writer:
        for rows in chunks:
            writer.write_table(pa.Table.from_pylist(rows, schema))


def read_kbest(folder: Path) -> Iterator[list[Candidate]]:
    """Stream the candidates, a list for each graph."""
    with pq.ParquetFile(folder / FILE) as file:
        rows = (row for batch in file.iter_batches(CHUNK) for row in batch.to_pylist())
        for _, candidates in groupby(rows, lambda row: row["index"]):
            yield list(candidates)
