"""What there is to rate in a results folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from amr2text.amr.files import read_lines
from amr2text.errors import UserError


class Case(NamedTuple):
    """A graph's reference, and each system's sentence."""

    graph: int
    id: str
    reference: str
    sentences: dict[str, str]


def read_cases(results: Path, split: str, systems: Sequence[str] = ()) -> list[Case]:
    """Read the valid graphs of a split. By default every system takes part, with its first seed."""
    references = _references(results, split)
    columns = {}
    for system in _folders(results, split, systems):
        columns[system] = list(read_lines(path := results / system / f"{split}.txt"))
        if len(columns[system]) != len(references):
            counts = f"{len(columns[system]):,} lines for {len(references):,} graphs"
            raise UserError(f"{path}: {counts}. Run the experiment again to restore the file.")
    return [
        Case(
            index + 1, row["id"], row["sentence"], {system: lines[index] for system, lines in columns.items()}
        )
        for index, row in enumerate(references)
        if row["graph"] and row["sentence"]
    ]


def _references(results: Path, split: str) -> list[dict[str, str]]:
    path = results / "references" / f"{split}.parquet"
    if not path.is_file():
        others = ", ".join(sorted(other.stem for other in path.parent.glob("*.parquet")))
        remedy = (
            f"Set --split to one of: {others}." if others else "Name a finished results/<experiment> folder."
        )
        raise UserError(f"{path}: there is no such file. {remedy}")
    try:
        return list(pq.ParquetFile(path).read().select(["id", "graph", "sentence"]).to_pylist())
    except (pa.ArrowException, KeyError) as error:
        raise UserError(f"{path}: damaged. Run the experiment again to restore it. {error}") from error


def _folders(results: Path, split: str, wanted: Sequence[str]) -> list[str]:
    """Give each system's folder, in the order of scores.tsv."""
    scores = results / "scores.tsv"
    rows = [line.split("\t") for line in read_lines(scores)][1:] if scores.is_file() else []
    scored = [name for system, *rest in rows for name in (system, "@".join([system, *rest[:1]]))]
    present = sorted(path.parent.name for path in results.glob(f"*/{split}.txt"))
    first_seeds: dict[str, str] = {}
    for folder in dict.fromkeys([*scored, *present]):
        if folder in present:
            first_seeds.setdefault(folder.partition("@")[0], folder)
    if not first_seeds:
        raise UserError(f"{results}: no system has finished the {split} split. Run the experiment first.")
    known = {folder: folder for folder in present} | first_seeds
    if unknown := [name for name in wanted if name not in known]:
        choices = ", ".join(sorted(known))
        raise UserError(f'{results}: no system "{unknown[0]}" has {split}.txt. Choose from: {choices}.')
    return list(dict.fromkeys(known[name] for name in wanted or first_seeds))
