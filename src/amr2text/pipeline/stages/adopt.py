"""Sentences that no model here wrote, as a k-best list of one: another system's, or the references."""

from pathlib import Path
from typing import Any

from amr2text.metrics.hypotheses import read_hypotheses
from amr2text.pipeline.kbest import GENERATED, write_kbest
from amr2text.pipeline.scored import column
from amr2text.pipeline.spec import Spec

_ALONE = {"rank": 0, "chosen": True, "shortened": "", "skipped": False}


def run(spec: Spec) -> dict[str, Any]:
    sentences = column(spec, "sentence")
    if file := spec.arguments["file"]:
        sentences = read_hypotheses(Path(file), len(sentences), "the split")
    rows = (
        _ALONE | {"index": index, "id": name, "sentence": sentence}
        for index, (name, sentence) in enumerate(zip(column(spec, "id"), sentences, strict=True))
    )
    write_kbest(spec, GENERATED, rows, list)
    return {}
