"""Training curves, from the files in `training/`."""

import csv
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from amr2text.amr.files import read_lines
from amr2text.evaluation.table import name_of
from amr2text.report.charts import Chart, Series, colour, ticks


@dataclass(frozen=True)
class Training:
    model: str
    """Without the seed."""
    history: Path
    kept: int
    """The epoch."""


def curves(trainings: Sequence[Training]) -> dict[str, list[Chart]]:
    """Give each model's charts, in which its seeds are lines of one colour."""
    models = dict.fromkeys(training.model for training in trainings)
    return {model: list(_charts([each for each in trainings if each.model == model])) for model in models}


def _charts(seeds: Sequence[Training]) -> Iterator[Chart]:
    histories = [list(csv.DictReader(read_lines(seed.history), delimiter="\t")) for seed in seeds]
    columns = [column for column in histories[0][0] if not column.endswith("_majority")]
    dev = [column for column in columns if column.startswith("dev_")]
    groups = {
        "Training loss": [column for column in columns if column.endswith("_loss")],
        "Dev score": [column for column in dev if not column.endswith("_accuracy")],
        "Dev accuracy": [column for column in dev if column.endswith("_accuracy")],
    }
    last = max(int(history[-1]["epoch"]) for history in histories)
    epochs = {int(tick): [f"{tick:g}"] for tick in ticks(0, last) if tick.is_integer() and 1 <= tick <= last}
    for title, group in groups.items():
        series = [
            Series(_label(column), colour(number), points)
            for number, column in enumerate(group)
            for history in histories
            if (points := _points(history, column))
        ]
        if series:
            yield Chart(title, series, epochs, 270, 170, marks=sorted({seed.kept for seed in seeds}))


def _points(history: Sequence[dict[str, str]], column: str) -> list[tuple[float, float]]:
    points = ((float(row["epoch"]), float(row.get(column) or "nan")) for row in history)
    return [point for point in points if math.isfinite(point[1])]


def _label(column: str) -> str:
    bare = column.removeprefix("dev_").removesuffix("_loss").removesuffix("_accuracy")
    return name_of(bare).replace("_", " ")
