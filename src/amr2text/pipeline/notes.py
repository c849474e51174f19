"""What a run says beside its scores: all that was left out, shortened, cut or repaired."""

from collections.abc import Iterator, Mapping
from typing import Any

_SHOWN = 3


def notes_on_corpus(summary: Mapping[str, Any]) -> Iterator[str]:
    yield from summary["warnings"]
    for shared in summary["overlap"]:
        if shared["count"]:
            split, graphs = shared["split"], summary["splits"][shared["split"]]["graphs"]
            yield f"{shared['count']} of {graphs} {split} sentences also occur in {shared['also_in']}."


def notes_on_job(label: str, outcome: Mapping[str, Any]) -> Iterator[str]:
    """What there is to say of the jobs that come before a system's sentences."""
    stage, _, name = label.partition("/")
    if stage == "train":
        yield from _notes_on_model(name, outcome)
    elif stage == "gather" and (removed := outcome["removed"]):
        causes = ", ".join(f"{count} {cause}" for cause, count in removed.items())
        yield f"Corpus {name}: left out {causes}, and kept {outcome['rows']} sentences."
    elif stage == "silver":
        yield (
            f"Silver data {name}: " + ", ".join(f"{n} {cause}" for cause, n in sorted(outcome.items())) + "."
        )
    elif stage == "tune":
        weights = ", ".join(f"{score} {weight:g}" for score, weight in outcome["weights"].items())
        yield f"{name}: its weights were tuned on dev, which flatters its dev scores: {weights}."


def _notes_on_model(name: str, trained: Mapping[str, Any]) -> Iterator[str]:
    kept = trained["kept"]
    metric = next(column for column in kept if column.startswith("dev_"))
    yield f"Model {name}: kept epoch {kept['epoch']}, with greedy {metric.replace('_', ' ')} {kept[metric]}."
    if left_out := trained["left_out"]:
        total = left_out + trained["pairs"]
        yield f"Model {name}: {left_out} of {total} training pairs were too long for it, and left out."


def notes_on_output(name: str, scored: Mapping[str, Any]) -> Iterator[str]:
    graphs = scored["graphs"]
    if shortened := scored["shortened"]:
        more = ["the rest are in the Parquet file"] if len(shortened) > _SHOWN else []
        hows = "; ".join([*shortened[:_SHOWN], *more])
        yield f"{name}: {len(shortened)} of {graphs} graphs were shortened to fit the window ({hows})."
    if scored["unfinished"]:
        yield f"{name}: {scored['unfinished']} of {graphs} sentences were ended by the length limit."
    if scored["skipped"]:
        yield f"{name}: {scored['skipped']} of {graphs} graphs are invalid, and scored as empty sentences."
    if parses := scored["parses"]:
        counts = ", ".join(f"{count} {status}" for status, count in parses.items())
        yield f"{name}: rescoring changed {scored['changed']} of {graphs} sentences. Parses: {counts}."
    if (parsed := scored.get("parsed_back")) and parsed["ok"] < sum(parsed.values()):
        counts = ", ".join(f"{count} {status}" for status, count in parsed.items())
        yield f"{name}: parsed back for Smatch: {counts}."
    if cut := scored.get("cut_for_bertscore"):
        yield f"{name}: BERTScore read only the start of {cut} sentences that pass its encoder's window."
