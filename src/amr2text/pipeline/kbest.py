"""The k-best Parquet file: a row for each candidate, in the order of the graphs and then of the model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from amr2text.disk import whole_folder
from amr2text.iteration import batched
from amr2text.pipeline.spec import Spec

FILE = "candidates.parquet"
CHUNK = 250
"""Graphs that are worked on at once, and the most that an interrupted job loses."""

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
PARSED = pa.schema(dict.fromkeys(("parse", "status", "reason"), pa.string()))

Candidate = dict[str, Any]
T = TypeVar("T")


def write_kbest(
    spec: Spec, schema: pa.Schema, graphs: Iterable[T], work: Callable[[list[T]], Iterable[Candidate]]
) -> None:
    """Write the candidates that `work` finds for each chunk, unless an earlier try has saved them."""
    chunks = []
    for number, chunk in enumerate(batched(graphs, CHUNK)):
        chunks.append(folder := spec.scratch / f"chunk-{number}")
        if not folder.exists():
            table = pa.Table.from_pylist(list(work(chunk)), schema)
            with whole_folder(folder) as partial:
                pq.write_table(table, partial / FILE)
    join(chunks, spec.folder)


def schema_of(folder: Path) -> pa.Schema:
    return pq.read_schema(folder / FILE)


def join(parts: Sequence[Path], folder: Path) -> None:
    """Write the lists of several folders as one."""
    with pq.ParquetWriter(folder / FILE, schema_of(parts[0])) as writer:
        for part in parts:
            with pq.ParquetFile(part / FILE) as file:
                writer.write_table(file.read())


def read_kbest(folder: Path) -> Iterator[list[Candidate]]:
    """Stream the candidates, a list for each graph."""
    with pq.ParquetFile(folder / FILE) as file:
        rows = (row for batch in file.iter_batches(4096) for row in batch.to_pylist())
        for _, candidates in groupby(rows, lambda row: row["index"]):
            yield list(candidates)
