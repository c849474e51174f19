"""Reads an experiment's finished jobs from the store, for its report."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from amr2text.corpus.shards import read_shards
from amr2text.evaluation.candidates import Candidates
from amr2text.evaluation.outputs import Output
from amr2text.evaluation.split import ScoredSplit
from amr2text.metrics.protocols import BY_NAME
from amr2text.pipeline.kbest import FILE
from amr2text.pipeline.scored import SEGMENTS
from amr2text.pipeline.spec import Spec
from amr2text.report.page import report
from amr2text.report.training import Training


def report_files(spec: Spec, outcomes: Mapping[str, Any], notes: Sequence[str]) -> dict[str, bytes]:
    """`outcomes` has those of the finished jobs, by label."""
    trainings = [
        Training(
            model.partition("@")[0], spec.inputs[label] / "history.tsv", outcomes[label]["kept"]["epoch"]
        )
        for model in spec.arguments["models"]
        if (label := f"train/{model}") in outcomes
    ]
    unfinished = [
        f"{o['folder']}, {o['split']}" for o in spec.arguments["outputs"] if o["job"] not in outcomes
    ]
    return report(spec.name, _splits(spec, outcomes), trainings=trainings, notes=notes, unfinished=unfinished)


def _splits(spec: Spec, outcomes: Mapping[str, Any]) -> Iterator[ScoredSplit]:
    """One at a time, to spare memory."""
    finished = [output for output in spec.arguments["outputs"] if output["job"] in outcomes]
    protocol = BY_NAME[spec.arguments["protocol"]]
    for split in sorted({output["split"] for output in finished}):
        rows = list(read_shards(spec.inputs[f"shard/{split}"], ["id", "graph", "sentence", "tokens"]))
        yield ScoredSplit(
            split,
            ids=[row["id"] for row in rows],
            graphs=[row["graph"] for row in rows],
            references=[row["sentence"] for row in rows],
            outputs=[
                _output(o, spec.inputs[o["job"]], outcomes[o["job"]]) for o in finished if o["split"] == split
            ],
            baseline=spec.arguments["baseline"],
            protocol=protocol,
            scored_against=[row[protocol.column] for row in rows],
        )


def _output(planned: Mapping[str, Any], folder: Path, outcome: Mapping[str, Any]) -> Output:
    scores = {score["metric"]: score["value"] for score in outcome["scores"]}
    table = pq.read_table(folder / SEGMENTS)
    return Output(
        planned["system"],
        planned["folder"],
        scores,
        segments={m: np.stack(table[m].to_numpy()) for m in scores if m in table.column_names},
        signatures={score["metric"]: score["signature"] for score in outcome["scores"]},
        kind=planned["kind"],
        sentences=(folder / "sentences.txt").read_bytes().decode().split("\n")[:-1],
        flags=table["flags"].to_pylist(),
        candidates=Candidates(folder / FILE) if planned["kind"] == "system" else None,
        same_parser=planned["same_parser"],
        published=planned["published"],
    )
