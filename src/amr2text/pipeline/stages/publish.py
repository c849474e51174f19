"""Publishes an experiment's finished outputs from the store to `results/<experiment>/`."""

import logging
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from amr2text.corpus.shards import read_shards
from amr2text.evaluation.table import Row, print_scores, scores_tsv
from amr2text.pipeline.claims import note_published
from amr2text.pipeline.kbest import FILE
from amr2text.pipeline.notes import notes_on_corpus, notes_on_model, notes_on_output
from amr2text.pipeline.results import RUN, Content, last_run, replace
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, as_json, is_done, read_json, shared_with_group

_SUMMARY = "summarise/corpus"

log = logging.getLogger(__name__)


def begin(spec: Spec) -> None:
    """Make this the experiment's latest plan, and withdraw all that it does not share with the last."""
    results = Path(spec.arguments["results"])
    with FileLock(results / ".lock"):
        _publish(spec, results)
    register(spec)


def register(spec: Spec) -> None:
    """Tell the store that the results need this plan's jobs."""
    with shared_with_group(spec.store):
        note_published(spec.store, Path(spec.arguments["results"], RUN), spec.inputs.values())


def run(spec: Spec) -> None:
    """Publish what has finished, and show the scores."""
    results = Path(spec.arguments["results"])
    with FileLock(results / ".lock"):
        if last_run(results)["key"] not in (spec.key, None):
            log.warning(
                "A later run with other settings has taken over %s. These stay in the store.", results
            )
            return
        rows, notes = _publish(spec, results)
    if rows:
        print_scores(rows)
        print(*notes, f"Sentences, models and scores.tsv are in {results}", sep="\n")


def _publish(spec: Spec, results: Path) -> tuple[list[Row], list[str]]:
    folders = spec.inputs
    records = {label: read_json(folder / RECORD) for label, folder in folders.items() if is_done(folder)}
    outcomes = {label: record["outcome"] for label, record in records.items()}
    files: dict[str, Content] = {}
    rows: list[Row] = []
    notes = list(notes_on_corpus(outcomes[_SUMMARY])) if _SUMMARY in outcomes else []
    past_window: dict[str, dict[str, Any]] = {}

    for model in spec.arguments["models"]:
        if (label := f"train/{model}") in outcomes:
            files |= {f"models/{model}/{file.name}": file for file in (folders[label] / "model").iterdir()}
            files[f"training/{model}.tsv"] = folders[label] / "history.tsv"
            past_window[model] = {"train": outcomes[label]["left_out"]}
            notes += notes_on_model(model, outcomes[label])
    for output in spec.arguments["outputs"]:
        folder, split = output["folder"], output["split"]
        if (scored := outcomes.get(label := f"evaluate/{folder}.{split}")) is None:
            notes.append(f"{folder}, {split}: not finished.")
            continue
        if output.get("kind") != "references":
            files[f"{folder}/{split}.parquet"] = folders[label] / FILE
            files[f"{folder}/{split}.txt"] = folders[label] / "sentences.txt"
            notes += notes_on_output(f"{folder}, {split}", scored)
        rows += [Row(output["system"], output["seed"], split, **score) for score in scored["scores"]]
        if output["model"]:
            past_window.setdefault(output["model"], {})[split] = len(scored["shortened"])
    for split in dict.fromkeys(output["split"] for output in spec.arguments["outputs"]):
        if (label := f"shard/{split}") in outcomes:
            files[f"references/{split}.parquet"] = _references(folders[label])
    if rows:
        files["scores.tsv"] = scores_tsv(rows).encode()
    if _SUMMARY in outcomes:
        files["corpus.json"] = as_json(outcomes[_SUMMARY] | {"past_window": past_window})

    run = {"key": spec.key, "complete": len(records) == len(folders), "notes": notes, "jobs": records}
    replace(results, files, run | {"planned": spec.arguments["planned"]})
    return rows, notes


def _references(shards: Path) -> bytes:
    schema = pa.schema(dict.fromkeys(("id", "graph", "sentence"), pa.string()))
    table = pa.Table.from_pylist(list(read_shards(shards, schema.names)), schema)
    pq.write_table(table, file := pa.BufferOutputStream())
    return bytes(file.getvalue())
