"""Publishes an experiment's finished outputs from the store to `results/<experiment>/`, with their report."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from amr2text.corpus.shards import read_shards
from amr2text.evaluation.table import Row, print_scores, tsv
from amr2text.pipeline.claims import note_published
from amr2text.pipeline.kbest import FILE
from amr2text.pipeline.notes import notes_on_corpus, notes_on_job, notes_on_output
from amr2text.pipeline.published_models import model_files
from amr2text.pipeline.results import RUN, Content, last_run, replace
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, as_json, is_done, read_json, shared_with_group

_SUMMARY = "summarise/corpus"

log = logging.getLogger(__name__)


def begin(spec: Spec) -> None:
    """Make this the latest plan. Withdraw the report, and all that it does not share with the last."""
    results = Path(spec.arguments["results"])
    with FileLock(results / ".lock"):
        _Finished(spec).publish(results)
    register(spec)


def register(spec: Spec) -> None:
    """Tell the store that the results need this plan's jobs."""
    with shared_with_group(spec.store):
        note_published(spec.store, Path(spec.arguments["results"], RUN), spec.inputs.values())


def run(spec: Spec) -> None:
    """Publish what has finished, show the scores, and add the report."""
    results = Path(spec.arguments["results"])
    with FileLock(results / ".lock"):
        if last_run(results)["key"] not in (spec.key, None):
            log.warning(
                "A later run with other settings has taken over %s. These stay in the store.", results
            )
            return
        finished = _Finished(spec)
        finished.publish(results)  # first, so that nothing that befalls the report holds the rest back
        if finished.rows:
            from amr2text.pipeline.reporting import (
                report_files,
            )  # slow to import, and planning needs none of it

            print_scores(finished.rows)
            print(*finished.notes, f"Sentences, models and scores.tsv are in {results}", sep="\n", flush=True)
            finished.publish(results, report_files(spec, finished.outcomes, finished.notes))
            print(f"The report is {results / 'report.html'}")


class _Finished:
    """The files, scores and notes of those of a plan's jobs that have finished."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._records = {label: read_json(at / RECORD) for label, at in spec.inputs.items() if is_done(at)}
        self.outcomes = {label: record["outcome"] for label, record in self._records.items()}
        summary = self.outcomes.get(_SUMMARY)
        self.rows: list[Row] = []
        self.notes = list(notes_on_corpus(summary)) if summary else []
        self._files: dict[str, Content] = {}
        self._past_window: dict[str, dict[str, int]] = {}

        self.notes += (note for pair in self.outcomes.items() for note in notes_on_job(*pair))
        for output in spec.arguments["outputs"]:
            self._add_output(output)
        for model, about in spec.arguments["models"].items():
            self._add_model(model, about)
        for split in dict.fromkeys(output["split"] for output in spec.arguments["outputs"]):
            if (label := f"shard/{split}") in self.outcomes:
                self._files[f"references/{split}.parquet"] = _references(spec.inputs[label])
        if self.rows:
            self._files["scores.tsv"] = tsv(Row._fields, self.rows)
        if summary:
            self._files["corpus.json"] = as_json(summary | {"past_window": self._past_window})

    def publish(self, results: Path, report: Mapping[str, bytes] | None = None) -> None:
        complete = report is not None and len(self._records) == len(self._spec.inputs)
        run = {"key": self._spec.key, "complete": complete, "notes": self.notes, "jobs": self._records}
        replace(
            results, {**self._files, **(report or {})}, run | {"planned": self._spec.arguments["planned"]}
        )

    def _add_model(self, model: str, about: Mapping[str, Any]) -> None:
        if (trained := self.outcomes.get(label := f"train/{model}")) is not None:
            stored = self._spec.inputs[label]
            files = model_files(model, about, stored / "model", self.outcomes, self.rows)
            self._files |= {f"models/{model}/{name}": content for name, content in files}
            self._files[f"training/{model}.tsv"] = stored / "history.tsv"
            self._past_window.setdefault(model, {})["train"] = trained["left_out"]

    def _add_output(self, output: Mapping[str, Any]) -> None:
        folder, split, stored = output["folder"], output["split"], self._spec.inputs[output["job"]]
        if (scored := self.outcomes.get(output["job"])) is None:
            self.notes.append(f"{folder}, {split}: not finished.")
            return
        self.rows += [Row(output["system"], output["seed"], split, **score) for score in scored["scores"]]
        if output["kind"] != "references":
            self._files[f"{folder}/{split}.parquet"] = stored / FILE
            self._files[f"{folder}/{split}.txt"] = stored / "sentences.txt"
        if output["model"]:
            self._past_window.setdefault(output["model"], {})[split] = len(scored["shortened"])
        self.notes += notes_on_output(f"{folder}, {split}", scored)


def _references(shards: Path) -> bytes:
    schema = pa.schema(dict.fromkeys(("id", "graph", "sentence"), pa.string()))
    table = pa.Table.from_pylist(list(read_shards(shards, schema.names)), schema)
    pq.write_table(table, file := pa.BufferOutputStream())
    return bytes(file.getvalue())
