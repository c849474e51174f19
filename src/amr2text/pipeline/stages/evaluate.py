"""The k-best list of a whole split, its chosen sentences, and all their scores."""

from collections import Counter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from amr2text.amr.reader import decode
from amr2text.metrics.flagged import flag_each, flagged
from amr2text.metrics.protocols import score_text
from amr2text.pipeline.kbest import join, read_kbest
from amr2text.pipeline.scored import SEGMENTS, column, kbest_folders, save
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, read_json


def run(spec: Spec) -> dict[str, Any]:
    join(kbest_folders(spec), spec.folder)
    chosen, parses = [], Counter[str]()
    for rows in read_kbest(spec.folder):
        chosen += [row for row in rows if row["chosen"]]
        parses.update(row["status"] for row in rows if row.get("status"))
    sentences = [row["sentence"] for row in chosen]
    (spec.folder / "sentences.txt").write_bytes("".join(f"{sentence}\n" for sentence in sentences).encode())
    return _scores(spec, sentences) | {
        "graphs": len(chosen),
        "shortened": [f"{row['id']}: {row['shortened']}" for row in chosen if row["shortened"]],
        "unfinished": sum(row["finished"] is False for row in chosen),
        "skipped": sum(row["skipped"] for row in chosen),
        "parses": parses and {status: parses[status] for status in ("ok", "repaired", "failed")},
        "changed": sum(row["rank"] > 0 for row in chosen),
    }


def _scores(spec: Spec, sentences: list[str]) -> dict[str, Any]:
    """Score what is cheap, and add what the jobs of the costly metrics found."""
    results = []
    if protocols := spec.arguments["protocols"]:
        references, tokens = column(spec, "sentence"), column(spec, "tokens")
        results = score_text(sentences, references, protocols[0], protocols[1:], tokens)
    flags = flag_each([graph and decode(graph) for graph in column(spec, "graph")], sentences)
    columns = {"flags": pa.array([[*map(str, found or ())] for found in flags], pa.list_(pa.string()))}
    outcome: dict[str, Any] = {}
    scores = []
    for folder in (spec.inputs[stage] for stage in spec.arguments["costly"]):
        outcome |= read_json(folder / RECORD)["outcome"]
        scores += outcome["scores"]
        table = pq.ParquetFile(folder / SEGMENTS).read()
        columns |= {name: table[name] for name in table.column_names}
    return outcome | {"scores": save(spec, [*results, flagged(flags)], **columns)["scores"] + scores}
