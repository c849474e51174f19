"""Publishes an experiment's current outputs from the store to `results/<experiment>/`."""

import contextlib
import filecmp
import logging
import shutil
import time
from pathlib import Path
from typing import Any

from amr2text.evaluation.table import Row, print_scores, write_scores
from amr2text.pipeline.notes import notes_on_model, notes_on_output
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, read_json, write_json

RUN = "run.json"
"""Lists the published files with their sources, and what each job recorded."""
_DERIVED = ("scores.tsv", "corpus.json")

log = logging.getLogger(__name__)


def is_published(spec: Spec) -> bool:
    """Whether the results folder holds all of this plan's outputs."""
    results = Path(spec.arguments["results"])
    last = _last_run(results)
    return last["key"] == spec.key and all((results / name).is_file() for name in [*last["files"], *_DERIVED])


def run(spec: Spec) -> None:
    """Replace what the last run published, and show the scores. Files that the user added stay."""
    results = Path(spec.arguments["results"])
    records = {role: read_json(folder / RECORD) for role, folder in spec.inputs.items()}
    outcomes = {role: record["outcome"] for role, record in records.items()}
    corpus = outcomes["corpus"] | {"past_window": {}}
    files: dict[str, Path] = {}
    rows: list[Row] = []
    notes = list(corpus["warnings"])

    for model in spec.arguments["models"]:
        role = f"models/{model}"
        files |= {f"{role}/{file.name}": file for file in (spec.inputs[role] / "model").iterdir()}
        files[f"training/{model}.tsv"] = spec.inputs[role] / "history.tsv"
        corpus["past_window"][model] = {"train": outcomes[role]["left_out"]}
        notes += notes_on_model(model, outcomes[role])
    for output in spec.arguments["outputs"]:
        folder, split = output["folder"], output["split"]
        candidates, scores = f"candidates/{folder}.{split}", f"scores/{folder}.{split}"
        files[f"{folder}/{split}.parquet"] = spec.inputs[candidates] / "candidates.parquet"
        files[f"{folder}/{split}.txt"] = spec.inputs[scores] / "sentences.txt"
        rows += [
            Row(output["system"], output["seed"], split, **score) for score in outcomes[scores]["scores"]
        ]
        corpus["past_window"][output["model"]][split] = len(outcomes[scores]["shortened"])
        notes += notes_on_output(f"{folder}, {split}", outcomes[scores], outcomes[candidates])

    _withdraw(results)
    # Listed before they are written, so that the next run can withdraw what an interrupted one left.
    listing = {"key": None, "files": {name: str(source) for name, source in files.items()}}
    write_json(results / RUN, listing)
    for name, source in files.items():
        _place(source, results / name)
    write_json(results / "corpus.json", corpus)
    write_scores(rows, results / "scores.tsv")
    write_json(results / RUN, listing | {"key": spec.key, "notes": notes, "jobs": records})

    print_scores(rows)
    print(*notes, f"Sentences, models and scores.tsv are in {results}", sep="\n")


def _last_run(results: Path) -> Any:
    with contextlib.suppress(FileNotFoundError, ValueError):
        return read_json(results / RUN)
    return {"key": None, "files": {}}


def _withdraw(results: Path) -> None:
    """Take away the last run's files. One that the store does not hold is kept, under `previous/`."""
    previous = results / "previous" / time.strftime("%Y-%m-%d_%H-%M-%S")
    for name in _DERIVED:
        (results / name).unlink(missing_ok=True)
    for name, source in _last_run(results)["files"].items():
        path = results / name
        if not path.is_file() or not path.resolve().is_relative_to(results.resolve()):
            continue
        if Path(source).is_file() and _unchanged(path, Path(source)):
            path.unlink()
        else:
            (previous / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(previous / name)
        with contextlib.suppress(OSError):  # not empty
            path.parent.rmdir()
    if previous.exists():
        log.warning("Earlier results that the store does not hold were moved to %s", previous)


def _unchanged(published: Path, source: Path) -> bool:
    return published.samefile(source) or filecmp.cmp(published, source, shallow=False)


def _place(source: Path, target: Path) -> None:
    """Link weights, which are large. Copy the rest, so that editing a result cannot change the store."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    if source.suffix == ".safetensors":
        with contextlib.suppress(OSError):  # another file system
            target.hardlink_to(source)
            return
    shutil.copyfile(source, target)
