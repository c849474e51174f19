"""The k-best list of a whole split, its chosen sentences, and their scores."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from amr2text.corpus.shards import read_shards
from amr2text.metrics.protocols import score_text
from amr2text.pipeline.kbest import join, read_kbest
from amr2text.pipeline.spec import Spec


def run(spec: Spec) -> dict[str, Any]:
    join([folder for role, folder in spec.inputs.items() if role != "shards"], spec.folder)
    chosen, parses = [], Counter[str]()
    for rows in read_kbest(spec.folder):
        chosen += [row for row in rows if row["chosen"]]
        parses.update(row["status"] for row in rows if row.get("status"))
    sentences = [row["sentence"] for row in chosen]
    references = [row["sentence"] for row in read_shards(spec.inputs["shards"], ["sentence"])]
    (spec.folder / "sentences.txt").write_bytes("".join(f"{sentence}\n" for sentence in sentences).encode())
    return {
        "scores": [asdict(result) for result in score_text(sentences, references)],
        "graphs": len(chosen),
        "shortened": [f"{row['id']}: {row['shortened']}" for row in chosen if row["shortened"]],
        "unfinished": sum(row["finished"] is False for row in chosen),
        "skipped": sum(row["skipped"] for row in chosen),
        "parses": parses and {status: parses[status] for status in ("ok", "repaired", "failed")},
        "changed": sum(row["rank"] > 0 for row in chosen),
    }
