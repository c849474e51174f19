"""Publishes an experiment's current outputs from the store to `results/<experiment>/`."""

import contextlib
import filecmp
import logging
import shutil
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from amr2text.evaluation.table import Row, print_scores, write_scores
from amr2text.pipeline.notes import notes_on_corpus, notes_on_model, notes_on_output
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, read_json, write_json

RUN = "run.json"
"""Lists the published files with their sources, and what each job recorded."""

log = logging.getLogger(__name__)


def is_published(spec: Spec) -> bool:
    """Whether the results folder holds all of this plan's outputs."""
    results = Path(spec.arguments["results"])
    last = _last_run(results)
    return last["key"] == spec.key and all((results / name).is_file() for name in last["files"])


def run(spec: Spec) -> None:
    """Replace what the last run published, and show the scores. Files that the user added stay."""
    results = Path(spec.arguments["results"])
    records = {role: read_json(folder / RECORD) for role, folder in spec.inputs.items()}
    outcomes = {role: record["outcome"] for role, record in records.items()}
    corpus = outcomes["corpus"] | {"past_window": {}}
    files: dict[str, Path] = {}
    rows: list[Row] = []
    notes = list(notes_on_corpus(corpus))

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

    # These two are kept in the store as well, so that they are published and withdrawn like the rest.
    files |= {name: spec.folder / name for name in ("scores.tsv", "corpus.json")}
    write_json(files["corpus.json"], corpus)
    write_scores(rows, files["scores.tsv"])
    _withdraw(results, files)
    # Listed before they are written, so that the next run can withdraw what an interrupted one left.
    listed = {name: str(source) for name, source in files.items()}
    write_json(results / RUN, {"key": None, "files": listed})
    for name, source in files.items():
        _place(source, results / name)
    write_json(results / RUN, {"key": spec.key, "files": listed, "notes": notes, "jobs": records})

    print_scores(rows)
    print(*notes, f"Sentences, models and scores.tsv are in {results}", sep="\n")


def _last_run(results: Path) -> Any:
    with contextlib.suppress(FileNotFoundError, ValueError):
        return read_json(results / RUN)
    return {"key": None, "files": {}}


def _withdraw(results: Path, coming: Iterable[str]) -> None:
    """Clear the way for this run's files. What the store could not give back moves to `previous/`."""
    listed = _last_run(results)["files"]
    present = [name for name in dict.fromkeys([*listed, *coming]) if _is_file_in(results, name)]
    if kept := [name for name in present if not _is_restorable(results / name, listed.get(name))]:
        previous = results / "previous" / datetime.now().strftime("%Y-%m-%d_%H-%M-%S.%f")
        log.warning("Files that you made or edited, or that the store no longer has, moved to %s", previous)
        for name in [*kept, *([RUN] if listed else [])]:
            (previous / name).parent.mkdir(parents=True, exist_ok=True)
            (results / name).replace(previous / name)
    for name in present:
        (results / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # not empty
            (results / name).parent.rmdir()


def _is_file_in(results: Path, name: str) -> bool:
    return ".." not in Path(name).parts and not Path(name).is_absolute() and (results / name).is_file()


def _is_restorable(published: Path, source: str | None) -> bool:
    if source is None or not Path(source).is_file():
        return False
    return published.samefile(source) or filecmp.cmp(published, source, shallow=False)


def _place(source: Path, target: Path) -> None:
    """Link weights, which are large. Copy the rest, so that editing a result cannot change the store."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.suffix == ".safetensors":
        with contextlib.suppress(OSError):  # another file system
            target.hardlink_to(source)
            return
    shutil.copyfile(source, target)
