"""The Parquet shards of one split: their schema, and how to read them.

This module imports nothing else of ours, so a change to the reader is no change to training's code.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_STRUCTURE = pa.struct(
    {
        "labels": pa.list_(pa.string()),
        "sources": pa.list_(pa.int32()),
        "targets": pa.list_(pa.int32()),
        "roles": pa.list_(pa.string()),
        "distances": pa.list_(pa.list_(pa.uint8())),
    }
)
SCHEMA = pa.schema(
    [
        pa.field("id", pa.string(), nullable=False),
        pa.field("sentence", pa.string(), nullable=False),
        pa.field("tokens", pa.string(), nullable=False),
        # From here to `structure`, a skipped graph has nulls.
        pa.field("graph", pa.string()),
        pa.field("node_count", pa.int32()),
        pa.field("penman", pa.string()),
        pa.field("compact", pa.string()),
        pa.field("pointers", pa.string()),
        pa.field("dfs", pa.string()),
        pa.field("no-edges", pa.string()),
        pa.field("nodes", pa.string()),
        pa.field("bracketed", pa.string()),
        pa.field("structure", _STRUCTURE),
        pa.field("error", pa.string()),  # null unless the graph was skipped
    ]
)


def shard_path(folder: Path, number: int) -> Path:
    """Where a split's shard of this number lies."""
    return folder / f"part-{number:05d}.parquet"


def shard_paths(folder: Path) -> list[Path]:
    """The shards that a folder holds, in order."""
    return sorted(folder.glob("part-*.parquet"))


def read_shards(
    folder: Path, columns: Sequence[str], span: Sequence[int] = (0, sys.maxsize)
) -> Iterator[dict[str, Any]]:
    """Stream some columns of a split's rows, in the corpus's order. `span` has the bounds of a slice."""
    if unknown := [column for column in columns if column not in SCHEMA.names]:
        raise KeyError(f"shards have no column {unknown}, only {SCHEMA.names}")  # pyarrow would say nothing
    start, stop = span
    for shard in _open_each(folder):
        count = shard.metadata.num_rows
        if start < count and stop > 0:
            batches = shard.iter_batches(batch_size=1024, columns=list(columns), use_threads=False)
            yield from islice((row for batch in batches for row in batch.to_pylist()), max(start, 0), stop)
        start, stop = start - count, stop - count


def read_metadata(folder: Path) -> dict[str, str]:
    """What was noted about the split as a whole."""
    metadata = pq.read_schema(shard_path(folder, 0)).metadata or {}
    return {key.decode(): value.decode() for key, value in metadata.items()}


def _open_each(folder: Path) -> Iterator[pq.ParquetFile]:
    # By number, so that a lost shard or a wrong folder is an error and not a shorter split.
    for number in range(max(1, len(shard_paths(folder)))):
        with pq.ParquetFile(shard_path(folder, number)) as shard:
            yield shard
