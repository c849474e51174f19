"""The breakdowns by size, depth and re-entrancies, each as a chart and a table."""

from typing import NamedTuple

from amr2text.evaluation.breakdown import Group
from amr2text.evaluation.split import ScoredSplit
from amr2text.evaluation.table import name_of
from amr2text.report.charts import Chart, Series
from amr2text.report.scores import colours
from amr2text.report.tables import Cell, Line, Table

_TITLES = {"size": "number of nodes", "depth": "depth", "reentrancies": "re-entrancies"}


class View(NamedTuple):
    chart: Chart
    table: Table


def breakdowns(scored: ScoredSplit) -> dict[str, list[View]]:
    """Give the views of each main metric."""
    return {
        metric: [
            _view(scored, [g for g in scored.groups if (g.metric, g.by) == (metric, by)]) for by in _TITLES
        ]
        for metric in scored.main_metrics
    }


def _view(scored: ScoredSplit, groups: list[Group]) -> View:
    title = f"{name_of(groups[0].metric)} by {_TITLES[groups[0].by]}"
    sizes = {group.group: group.graphs for group in groups}
    series, lines = [], []
    for system, colour in colours(scored).items():
        if values := [group.value for group in groups if group.system == system]:
            series.append(Series(system, colour, list(enumerate(values))))
            lines.append(Line(system, [Cell(f"{value:.1f}") for value in values], colour))
    labels = dict(enumerate([label, f"n = {size:,}"] for label, size in sizes.items()))
    header = ["System", *(f"{label} ({size})" for label, size in labels.values())]
    return View(Chart(title, series, labels, 380, 250), Table(f"{title}, {scored.split}", header, lines))
