"""The score tables: ours with intervals and significance, and the published figures beneath them."""

from collections.abc import Iterator, Sequence

from amr2text.evaluation.outputs import Output, by_system, metrics_of
from amr2text.evaluation.split import ScoredSplit
from amr2text.evaluation.statistics import LEVEL, Statistic
from amr2text.evaluation.table import is_main, name_of
from amr2text.metrics.pooled import LOWER_IS_BETTER
from amr2text.report.charts import colour
from amr2text.report.tables import BETTER, WORSE, Cell, Line, Table

_NOTHING = Cell("–")
_KINDS = {"external": "external", "references": "parsed back"}


def colours(scored: ScoredSplit) -> dict[str, str]:
    """Each system's colour, throughout the page."""
    return {system: colour(number) for number, system in enumerate(by_system(scored.generated))}


def score_tables(scored: ScoredSplit) -> Iterator[Table]:
    """The first has the main metrics, and any other of wording that has a published figure."""
    metrics = metrics_of(scored.outputs)
    quoted = {figure["metric"] for output in scored.outputs for figure in output.published}
    fine = [metric for metric in metrics if metric.startswith("smatch.")]
    main = [metric for metric in metrics if metric not in fine and (is_main(metric) or metric in quoted)]
    groups = {
        "Scores": sorted(main, key=lambda metric: metric in LOWER_IS_BETTER),
        "Other protocols and variants": [metric for metric in metrics if metric not in main + fine],
        "Fine-grained Smatch": fine,
    }
    for title, group in groups.items():
        if rows := [row for row in scored.statistics if row.metric in group]:
            header = ["System", *map(name_of, group)]
            lines = list(_lines(scored, group, rows, whiskers=title == "Scores"))
            yield Table(f"{title}, {scored.split}", header, lines, " ".join(_caption(scored, rows, lines)))


def _lines(
    scored: ScoredSplit, metrics: list[str], rows: list[Statistic], *, whiskers: bool
) -> Iterator[Line]:
    found = {(row.system, row.metric): row for row in rows}
    columns = {metric: [row for row in rows if row.metric == metric] for metric in metrics}
    rivals = colours(scored)
    for system, seeds in by_system(scored.outputs).items():
        own = [found.get((system, metric)) for metric in metrics]
        if any(own):
            cells = [
                _cell(row, columns[row.metric], list(rivals), whiskers) if row else _NOTHING for row in own
            ]
            tags = _tags(seeds, scored.baseline, metrics)
            yield Line(system, cells, rivals.get(system, "none"), seeds[0].kind, tags)
        yield from _published(seeds[0], metrics)


def _tags(seeds: Sequence[Output], baseline: str | None, metrics: Sequence[str]) -> list[str]:
    first = seeds[0]
    tags = [
        first.system == baseline and "baseline",
        _KINDS.get(first.kind),
        len(seeds) > 1 and f"{len(seeds)} seeds",
        first.same_parser and any(metric.startswith("smatch") for metric in metrics) and "same parser",
    ]
    return [tag for tag in tags if tag]


def _published(output: Output, metrics: Sequence[str]) -> Iterator[Line]:
    sources: dict[str, dict[str, Cell]] = {}
    for figure in output.published:
        if figure["metric"] in metrics:
            sources.setdefault(figure["source"], {})[figure["metric"]] = Cell(str(figure["value"]))
    for source, cells in sources.items():
        yield Line(f"published: {source}", [cells.get(m, Cell("")) for m in metrics], kind="published")


def _cell(row: Statistic, column: Sequence[Statistic], rivals: Sequence[str], whisker: bool) -> Cell:
    sign = -1 if row.metric in LOWER_IS_BETTER else 1
    means = [sign * other.mean for other in column if other.system in rivals]
    spread = "" if row.sd is None else f"± {row.sd:.1f}"
    interval = "" if row.low is None else f"({row.low:.1f}–{row.high:.1f})"
    return Cell(
        f"{row.mean:.1f}",
        mark=(BETTER if sign * row.difference > 0 else WORSE) if row.difference and row.significant else "",
        aside=f"{spread} {interval}".strip(),
        best=row.system in rivals and min(means) < sign * row.mean == max(means),
        hint=_hint(row),
        whisker=_whisker(row, column) if whisker else (),
    )


def _hint(row: Statistic) -> str:
    if row.difference is None:
        return ""
    tests = {"Paired test": row.p_paired, "t-test on sentences": row.p_t_test, "t-test on seeds": row.p_seeds}
    ends = f"{row.difference_low:+.2f} to {row.difference_high:+.2f}"
    gap = f"{row.difference:+.2f} against {row.baseline} ({ends})"
    return "\n".join([gap, *(f"{test}: p = {p:.2g}" for test, p in tests.items() if p is not None)])


def _whisker(row: Statistic, column: Sequence[Statistic]) -> tuple[float, ...]:
    values = [value for other in column for value in (other.low, other.mean, other.high) if value is not None]
    least, span = min(values), max(values) - min(values)
    if row.low is None or row.high is None or not span:
        return ()
    return tuple(round(100 * (value - least) / span, 1) for value in (row.low, row.mean, row.high))


def _caption(scored: ScoredSplit, rows: Sequence[Statistic], lines: Sequence[Line]) -> Iterator[str]:
    """Explain only what the table shows."""
    metrics = {row.metric for row in rows}
    if "bleu" in metrics:
        yield f"Protocol: {scored.protocol.name}."
    if any(row.low is not None for row in rows):
        yield "In brackets: the 95% bootstrap interval."
    if any(row.seeds > 1 for row in rows):
        yield "With several seeds: their mean ± standard deviation."
    if any(row.baseline for row in rows):
        also = ", and in a t-test over seeds" if any(row.p_seeds is not None for row in rows) else ""
        yield f"{BETTER} {WORSE}: better or worse than {scored.baseline},"
        yield f"at p < {LEVEL} in a paired test{also}."
    if "flagged" in metrics:
        yield "Flagged: sentences with a fidelity flag, where lower is better."
    if any(line.kind == "published" for line in lines):
        yield "Published figures are quoted, and were not measured here."
    if any("same parser" in line.tags for line in lines):
        yield "Same parser: the parser behind Smatch also chose these sentences."
