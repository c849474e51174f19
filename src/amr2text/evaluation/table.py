"""An experiment's scores: `scores.tsv`, and the table at the end of a run."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Column, Table

SHOWN = {"bleu": "BLEU", "chrf++": "chrF++"}


class Row(NamedTuple):
    system: str
    seed: int
    split: str
    metric: str
    value: float
    signature: str


def write_scores(rows: Sequence[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([Row._fields, *(row._replace(value=round(row.value, 4)) for row in rows)])


def print_scores(rows: Sequence[Row]) -> None:
    """Show the main metrics, a line for each system and seed, and their signatures."""
    values = {(row.system, row.seed, row.split, row.metric): row.value for row in rows}
    columns = [(split, metric) for split in dict.fromkeys(row.split for row in rows) for metric in SHOWN]
    numbers = ["seed", *(f"{split} {SHOWN[metric]}" for split, metric in columns)]
    table = Table(
        Column("system", overflow="fold"),
        *(Column(name, justify="right") for name in numbers),
        box=box.SIMPLE,
    )
    for system, seed in dict.fromkeys((row.system, row.seed) for row in rows):
        table.add_row(system, str(seed), *(f"{values[system, seed, *column]:.1f}" for column in columns))
    Console().print(table)
    for metric, signature in dict.fromkeys(
        (row.metric, row.signature) for row in rows if row.metric in SHOWN
    ):
        print(f"{SHOWN[metric]}: {signature}")
