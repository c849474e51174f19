"""The chosen sentences of a k-best list, and their scores."""

from dataclasses import asdict
from typing import Any

from amr2text.corpus.shards import read_shards
from amr2text.metrics.protocols import score_text
from amr2text.pipeline.kbest import read_kbest
from amr2text.pipeline.spec import Spec


def run(spec: Spec) -> dict[str, Any]:
    chosen = [row for rows in read_kbest(spec.inputs["candidates"]) for row in rows if row["chosen"]]
    sentences = [row["sentence"] for row in chosen]
    references = [row["sentence"] for row in read_shards(spec.inputs["shards"], ["sentence"])]
    (spec.folder / "sentences.txt").write_bytes("".join(f"{sentence}\n" for sentence in sentences).encode())
    return {
        "scores": [asdict(result) for result in score_text(sentences, references)],
        "graphs": len(chosen),
        "shortened": [f"{row['id']}: {row['shortened']}" for row in chosen if row["shortened"]],
        "unfinished": sum(row["finished"] is False for row in chosen),
        "skipped": sum(row["skipped"] for row in chosen),
    }
