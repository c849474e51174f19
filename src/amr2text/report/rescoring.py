"""What rescoring changed: the chosen sentences beside those that the model put first."""

from collections.abc import Mapping

import pyarrow.compute as pc

from amr2text.evaluation.candidates import Candidates
from amr2text.evaluation.outputs import Output
from amr2text.evaluation.split import ScoredSplit
from amr2text.evaluation.table import name_of
from amr2text.metrics.pooled import pooled, sentence_scores
from amr2text.metrics.result import Array
from amr2text.report.scores import colours
from amr2text.report.tables import Cell, Line, Table

_METRICS = ("bleu", "chrf++")
_HEADER = [
    "System",
    "Changed",
    "Better",
    "Worse",
    *map(name_of, _METRICS),
    "Cycle Smatch",
    "Repaired",
    "Failed",
]
_CAPTION = (
    "Each score is that of the model's first choice → that of the chosen sentence. Better and worse count "
    "the changed sentences by their own chrF++. Cycle Smatch is the mean sentence F1 by the rescoring "
    "parser, whose repaired and failed parses are counted over all candidates."
)


def rescoring_table(scored: ScoredSplit) -> Table | None:
    lines = [
        Line(output.folder, _cells(scored, output, found), colours(scored)[output.system])
        for output in scored.generated
        if (found := output.candidates) and ({"smatch", "total"} & set(found.columns) or found.replaced())
    ]
    return Table(f"What rescoring changed, {scored.split}", _HEADER, lines, _CAPTION) if lines else None


def _cells(scored: ScoredSplit, output: Output, candidates: Candidates) -> list[Cell]:
    replaced = candidates.replaced()
    before = _segments_before(scored, output, replaced)
    gains = sentence_scores("chrf++", output.segments["chrf++"]) - sentence_scores("chrf++", before["chrf++"])
    return [
        Cell(f"{len(replaced):,}", aside=f"({len(replaced) / len(scored.ids):.0%})"),
        Cell(f"{(gains > 0).sum():,}"),
        Cell(f"{(gains < 0).sum():,}"),
        *(_change(float(pooled(m, before[m].sum(axis=0))), output.scores[m]) for m in _METRICS),
        *_parser_cells(candidates),
    ]


def _segments_before(scored: ScoredSplit, output: Output, replaced: Mapping[int, str]) -> dict[str, Array]:
    """Only the sentences that were replaced need scoring."""
    before = {metric: output.segments[metric].copy() for metric in _METRICS}
    if replaced:
        references = [scored.scored_against[index] for index in replaced]
        for result in scored.protocol.score(list(replaced.values()), references, _METRICS):
            before[result.metric][list(replaced)] = result.segments
    return before


def _parser_cells(candidates: Candidates) -> list[Cell]:
    if not {"smatch", "status"} <= set(candidates.columns):
        return [Cell("–")] * 3
    first, chosen = (pc.mean(rows["smatch"]).as_py() or 0 for rows in (candidates.first, candidates.chosen))
    statuses = candidates.table["status"].to_pylist()
    counts = (Cell(f"{statuses.count(status):,}") for status in ("repaired", "failed"))
    return [_change(100 * first, 100 * chosen), *counts]


def _change(before: float, after: float) -> Cell:
    return Cell(f"{before:.1f} → {after:.1f}", aside=f"({after - before:+.1f})".replace("-", "−"))
