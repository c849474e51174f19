"""Write a split as Parquet shards, holding one shard in memory at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from amr2text.corpus.digest import digest
from amr2text.corpus.examples import examples
from amr2text.corpus.shards import SCHEMA, shard_path, shard_paths
from amr2text.corpus.sources import Source

# A shard ends at whichever comes first, so that huge graphs cannot raise the bound on memory.
SHARD_ROWS = 10_000
SHARD_CHARACTERS = 32_000_000


def write_shards(source: Source, folder: Path) -> dict[str, str]:
    """Replace the shards in `folder` with those of a split, and return its columns' digests."""
    metadata = {"release": source.release, "expected": str(source.expected)} if source.release else {}
    return write_rows(examples(source), folder, metadata)


def write_rows(
    rows: Iterable[dict[str, Any]], folder: Path, metadata: dict[str, str] | None = None
) -> dict[str, str]:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in shard_paths(folder):
        stale.unlink()
    return digest(_written(rows, folder, SCHEMA.with_metadata(metadata or {})))


def _written(rows: Iterable[dict[str, Any]], folder: Path, schema: pa.Schema) -> Iterator[dict[str, Any]]:
    for number, shard in enumerate(_shards(rows)):
        pq.write_table(pa.Table.from_pylist(shard, schema), shard_path(folder, number), compression="zstd")
        yield from shard


def _shards(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    shard, characters = [], 0
    for row in rows:
        shard.append(row)
        characters += sum(len(value) for value in row.values() if isinstance(value, str))
        if row.get("structure") and row["structure"]["distances"]:
            characters += 8 * len(row["structure"]["distances"]) ** 2  # a list spends 8 bytes an item
        if len(shard) >= SHARD_ROWS or characters >= SHARD_CHARACTERS:
            yield shard
            shard, characters = [], 0
    if shard:
        yield shard
