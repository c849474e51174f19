"""What the jobs that score an output share: its sentences, and the file of each sentence's statistics."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from amr2text.corpus.shards import read_shards
from amr2text.metrics.result import Result
from amr2text.pipeline.kbest import Candidate, read_kbest
from amr2text.pipeline.spec import Spec

SEGMENTS = "segments.parquet"


def kbest_folders(spec: Spec) -> list[Path]:
    """The folders that hold the output's k-best lists, in order."""
    return [folder for role, folder in spec.inputs.items() if role.startswith("part")]


def chosen_rows(spec: Spec) -> Iterator[Candidate]:
    return (row for part in kbest_folders(spec) for rows in read_kbest(part) for row in rows if row["chosen"])


def chosen_sentences(spec: Spec) -> list[str]:
    return [row["sentence"] for row in chosen_rows(spec)]


def column(spec: Spec, name: str) -> list[Any]:
    """One column of the split's shards."""
    return [row[name] for row in read_shards(spec.inputs["shards"], [name])]


def save(spec: Spec, results: Sequence[Result], **more: Any) -> dict[str, Any]:
    """Write the statistics, and give the scores for the job's record."""
    columns = {one.metric: pa.array(one.segments.tolist(), pa.list_(pa.float64())) for one in results}
    pq.write_table(pa.table(columns | more), spec.folder / SEGMENTS)
    return {"scores": [{"metric": r.metric, "value": r.value, "signature": r.signature} for r in results]}
