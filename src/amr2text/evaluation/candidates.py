"""A k-best list as the report reads it."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

_NO_SCORES = ("index", "rank", "chosen", "skipped")


class Candidates:
    def __init__(self, path: Path) -> None:
        self.columns = [field.name for field in pq.read_schema(path) if _is_shown(field)]
        """Every number or truth value that the file gives a candidate, and the status of its parse."""
        self.table = pq.read_table(path, columns=["index", "sentence", "chosen", *self.columns])
        self._starts = np.flatnonzero(np.diff(self.table["index"].to_numpy(), prepend=-1, append=-1))
        self.first = self.table.take(self._starts[:-1])
        """A row a graph: what the model put first."""
        self.chosen = self.table.filter(self.table["chosen"])

    def replaced(self) -> dict[int, str]:
        """The model's first choices that gave way to another sentence, by the graph's place."""
        pairs = zip(self.first["sentence"].to_pylist(), self.chosen["sentence"].to_pylist(), strict=True)
        return {index: first for index, (first, chosen) in enumerate(pairs) if first != chosen}

    def lists(self, start: int, stop: int) -> list[list[Any]]:
        """For each of these graphs: its sentences, the rank of the chosen one, and a list for each column."""
        starts = self._starts[start : stop + 1]
        rows = self.table.slice(starts[0], starts[-1] - starts[0])
        sentences, chosen, *columns = (_rounded(rows[name]) for name in ("sentence", "chosen", *self.columns))
        spans = map(slice, starts[:-1] - starts[0], starts[1:] - starts[0])
        return [[sentences[at], chosen[at].index(True), *(column[at] for column in columns)] for at in spans]


def _is_shown(field: pa.Field) -> bool:
    scalar = pa.types.is_floating(field.type) or pa.types.is_integer(field.type) or field.type == pa.bool_()
    return (scalar and field.name not in _NO_SCORES) or field.name == "status"


def _rounded(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_floating(column.type):  # JSON has no infinity
        column = pc.if_else(pc.is_finite(column), pc.round(column.cast(pa.float64()), 3), None)
    return list(column.to_pylist())
