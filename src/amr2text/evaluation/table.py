"""An experiment's scores: `scores.tsv`, and the table at the end of a run."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Column, Table

SHOWN = {"bleu": "BLEU", "chrf++": "chrF++"}


class Row(NamedTuple):
    system: str
    seed: int | None
    split: str
    metric: str
    value: float
    signature: str


def scores_tsv(rows: Sequence[Row]) -> str:
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerows([Row._fields, *(row._replace(value=round(row.value, 4)) for row in rows)])
    return text.getvalue()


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
        cells = (values.get((system, seed, *column)) for column in columns)
        table.add_row(system, str(seed), *("-" if cell is None else f"{cell:.1f}" for cell in cells))
    Console().print(table)
    for metric, signature in dict.fromkeys(
        (row.metric, row.signature) for row in rows if row.metric in SHOWN
    ):
        print(f"{SHOWN[metric]}: {signature}")
