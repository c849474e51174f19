"""An experiment's scores as TSV files, and the table at the end of a run."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Column, Table

_NAMES = {
    "bleu": "BLEU",
    "chrf": "chrF",
    "chrf++": "chrF++",
    "meteor": "METEOR",
    "bertscore": "BERTScore",
    "smatch": "Smatch",
    "flagged": "Flagged %",
    "chrf++.popovic": "chrF++ (Popovic)",
    "smatch.damonte": "Smatch (Damonte)",
    "smatch.unlabeled": "Unlabeled",
    "smatch.no_wsd": "No WSD",
    "smatch.concepts": "Concepts",
    "smatch.named_entities": "Named entities",
    "smatch.negations": "Negations",
    "smatch.reentrancies": "Reentrancies",
    "smatch.srl": "SRL",
}
_PRINTED = ("bleu", "chrf++", "smatch")


class Row(NamedTuple):
    """A row of `scores.tsv`."""

    system: str
    seed: int | None
    split: str
    metric: str
    value: float
    signature: str


def name_of(metric: str) -> str:
    """Spell a metric as papers do.

    >>> name_of("chrf++"), name_of("bleu/cased")
    ('chrF++', 'BLEU/cased')
    """
    name, slash, variant = metric.partition("/")
    return _NAMES.get(name, name) + slash + variant


def is_main(metric: str) -> bool:
    """Whether this is no variant, and under the experiment's own protocol."""
    return "/" not in metric and "." not in metric


def tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Numbers get four decimals, or two digits if they are tiny. None is an empty cell."""
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_rounded(cell) if isinstance(cell, float) else cell for cell in row] for row in rows)
    return text.getvalue().encode()


def _rounded(number: float) -> float:
    return round(number, 4) or float(f"{number:.2g}")


def print_scores(rows: Sequence[Row]) -> None:
    """Show the main metrics, a line for each system, seed and split, and their signatures."""
    rows = [row for row in rows if row.metric in _PRINTED]
    values = {(row.split, row.system, row.seed, row.metric): f"{row.value:.1f}" for row in rows}
    metrics = [metric for metric in _PRINTED if any(row.metric == metric for row in rows)]
    for split in dict.fromkeys(row.split for row in rows):
        numbers = ["seed", *(f"{split} {name_of(metric)}" for metric in metrics)]
        table = Table(
            Column("system", overflow="fold"),
            *(Column(name, justify="right") for name in numbers),
            box=box.SIMPLE,
        )
        for system, seed in dict.fromkeys((row.system, row.seed) for row in rows if row.split == split):
            cells = (values.get((split, system, seed, metric), "-") for metric in metrics)
            table.add_row(system, "-" if seed is None else str(seed), *cells)
        Console().print(table)
    for metric, signature in dict.fromkeys((row.metric, row.signature) for row in rows):
        print(f"{name_of(metric)}: {signature}")
