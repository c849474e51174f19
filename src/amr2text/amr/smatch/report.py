"""Score pairs of graphs, and lay out the results as text or as JSON-ready records."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from amr2text.amr.smatch import fine_grained
from amr2text.amr.smatch.differences import Differences, differences
from amr2text.amr.smatch.pairs import Pair
from amr2text.amr.smatch.score import Score, signature, smatch
from amr2text.settings.metrics import SmatchMethod


@dataclass(frozen=True)
class Report:
    """The result for one pair, or for many pooled."""

    id: str | None
    """The gold graph's id. None if pooled."""
    method: SmatchMethod
    score: Score
    parts: dict[str, Score]
    """The fine-grained scores, if asked for."""
    differences: Differences | None = None
    failed: int = 0
    """Invalid test graphs, which count as having no triples."""
    skipped: int = 0
    """Invalid gold graphs, whose pairs are left out."""


def report(pair: Pair, method: SmatchMethod, *, with_parts: bool, with_differences: bool) -> Report:
    """Score one pair."""
    if pair.gold is None:
        return Report(pair.id, method, Score(), {}, skipped=1)
    return Report(
        pair.id,
        method,
        smatch(pair.test, pair.gold, method),
        fine_grained.fine_grained(pair.test, pair.gold) if with_parts else {},
        differences(pair.test, pair.gold) if with_differences else None,
        failed=int(pair.test is None),
    )


def pool(reports: Sequence[Report]) -> Report:
    """Add up the counts of one or more reports."""
    parts: dict[str, Score] = {}
    for one in reports:
        for name, score in one.parts.items():
            parts[name] = parts.get(name, Score()) + score
    return Report(
        None,
        reports[0].method,
        sum((one.score for one in reports), Score()),
        parts,
        failed=sum(one.failed for one in reports),
        skipped=sum(one.skipped for one in reports),
    )


def as_record(result: Report) -> dict[str, Any]:
    """Give the keys that `amr2text smatch --json` prints."""
    record: dict[str, Any] = {} if result.id is None else {"id": result.id}
    record |= _counts(result.score)
    record |= {"signature": signature(result.method), "failed": result.failed, "skipped": result.skipped}
    if result.parts:
        record["fine_grained"] = {name: _counts(score) for name, score in result.parts.items()}
        record["fine_grained_signature"] = fine_grained.SIGNATURE
    return record | (asdict(result.differences) if result.differences else {})


def as_text(result: Report) -> str:
    """Give a line for the score, and indented lines for the rest."""
    if result.id is not None and result.skipped:
        return f"{result.id}  skipped"
    lines = [f"{result.id or 'Smatch'}  {_row(result.score, result.method)}"]
    if result.differences:
        lines += [f"  missing  {triple}" for triple in result.differences.missing]
        lines += [f"  extra    {triple}" for triple in result.differences.extra]
    lines += [f"  {name:<14}  {_row(score, 'exact')}" for name, score in result.parts.items()]
    if result.id is None:
        lines.append(f"Signature: {signature(result.method)}")
        if result.parts:
            lines.append(f"Fine-grained: {fine_grained.SIGNATURE}")
    return "\n".join(lines)


def _counts(score: Score) -> dict[str, Any]:
    return {"precision": score.precision, "recall": score.recall, "f1": score.f1, **asdict(score)}


def _row(score: Score, method: SmatchMethod) -> str:
    bound = ", lower bound" if method == "exact" and not score.exact else ""
    return (
        f"F1 {score.f1:.4f}  precision {score.precision:.4f}  recall {score.recall:.4f}  "
        f"({score.matched} matched, {score.test_triples} test, {score.gold_triples} gold{bound})"
    )
