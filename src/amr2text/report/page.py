"""An experiment's report: the page, its tables as Markdown and LaTeX, and the statistics behind them."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from amr2text.evaluation.breakdown import Group
from amr2text.evaluation.outputs import by_system
from amr2text.evaluation.split import ScoredSplit
from amr2text.evaluation.statistics import Statistic
from amr2text.evaluation.table import name_of, tsv
from amr2text.report.breakdowns import View, breakdowns
from amr2text.report.examples import example_data
from amr2text.report.rescoring import rescoring_table
from amr2text.report.scores import score_tables
from amr2text.report.tables import Table, latex, markdown
from amr2text.report.training import Training, curves

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = ("page.js", "graph.js", "example.js", "browser.js")


@dataclass(frozen=True)
class _Section:
    """What the page shows of one split."""

    split: str
    summary: str
    notices: list[str]
    scores: list[Table]
    breakdowns: dict[str, list[View]]
    rescoring: Table | None
    data: dict[str, str]

    def tables(self) -> Iterator[Table]:
        yield from self.scores
        yield from filter(None, [self.rescoring])
        yield from (view.table for views in self.breakdowns.values() for view in views)


def report(
    experiment: str,
    splits: Iterable[ScoredSplit],
    *,
    trainings: Sequence[Training] = (),
    notes: Sequence[str] = (),
    unfinished: Sequence[str] = (),
) -> dict[str, bytes]:
    """Give the files by their names in the results folder. The page opens on the last split."""
    sections, statistics, groups = [], [], []
    signatures: dict[str, dict[str, None]] = {}
    for scored in splits:
        sections.append(_section(scored))
        statistics += scored.statistics
        groups += scored.groups
        for metric, signature in (pair for output in scored.outputs for pair in output.signatures.items()):
            signatures.setdefault(signature, {})[name_of(metric)] = None
    page = _render(
        experiment=experiment,
        sections=sections,
        splits={section.split: section.split for section in sections},
        metrics={metric: name_of(metric) for section in sections for metric in section.breakdowns},
        curves=curves(trainings),
        notes=notes,
        unfinished=unfinished,
        signatures=signatures,
    )
    tables = [table for section in sections for table in section.tables()]
    return {
        "statistics.tsv": tsv(Statistic._fields, statistics),
        "breakdown.tsv": tsv(Group._fields, groups),
        "tables.md": "\n".join(map(markdown, tables)).encode(),
        "tables.tex": "\n".join([r"% Needs \usepackage{booktabs,graphicx}.", *map(latex, tables)]).encode(),
        "report.html": page.encode(),
    }


def _section(scored: ScoredSplit) -> _Section:
    graphs, systems = len(scored.ids), len(by_system(scored.generated))
    return _Section(
        scored.split,
        f"{systems} system{'s' * (systems != 1)} on the {graphs:,} {scored.split} graph{'s' * (graphs != 1)}",
        list(_notices(scored)),
        list(score_tables(scored)),
        breakdowns(scored),
        rescoring_table(scored),
        example_data(scored),
    )


def _notices(scored: ScoredSplit) -> Iterator[str]:
    if favoured := by_system(output for output in scored.outputs if output.same_parser):
        yield (
            f"The parser that measures Smatch also chose the sentences of {', '.join(favoured)}, which "
            "inflates their Smatch. For a fair figure, evaluate with another parser."
        )
    if scored.baseline and scored.baseline not in by_system(scored.outputs):
        yield f"The baseline, {scored.baseline}, has no output here, so nothing is tested against it."


def _render(**content: object) -> str:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"markdown": markdown, "latex": latex}
    script = "\n".join((_ASSETS / name).read_text("utf-8") for name in _SCRIPTS)
    return templates.get_template("report.html").render(
        style=(_ASSETS / "style.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **content,
    )
