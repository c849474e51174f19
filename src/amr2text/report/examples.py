"""The data of the example browser, packed so that the page opens only what is looked at."""

import base64
import gzip
import json
from typing import Any

from amr2text.evaluation.outputs import Output
from amr2text.evaluation.split import ScoredSplit
from amr2text.evaluation.table import name_of
from amr2text.metrics.pooled import LOWER_IS_BETTER, sentence_scores
from amr2text.report.scores import colours

_BLOCK = 32
"""Graphs whose k-best lists are packed together."""


def example_data(scored: ScoredSplit) -> dict[str, str]:
    """Give each part by the id of its element."""
    metrics = [metric for metric in scored.main_metrics if metric not in LOWER_IS_BETTER]
    examples = {
        "split": scored.split,
        "block": _BLOCK,
        "metrics": {metric: name_of(metric) for metric in metrics},
        "ids": scored.ids,
        "references": scored.references,
        "graphs": [tree and tree.node for tree in scored.trees],
        "shapes": scored.shapes,
        "systems": [_system(scored, output, metrics) for output in scored.generated],
    }
    parts = {f"examples-{scored.split}": _pack(examples)}
    for number, start in enumerate(range(0, len(scored.ids), _BLOCK)):
        lists = [
            output.candidates.lists(start, start + _BLOCK) if output.candidates else [None] * _BLOCK
            for output in scored.generated
        ]
        # By graph, since its systems say much the same, and gzip looks back only 32 kB.
        parts[f"kbest-{scored.split}-{number}"] = _pack(list(zip(*lists, strict=False)))
    return parts


def _system(scored: ScoredSplit, output: Output, metrics: list[str]) -> dict[str, Any]:
    segments = {metric: found for metric, found in output.segments.items() if metric in metrics}
    return {
        "name": output.folder,
        "colour": colours(scored)[output.system],
        "baseline": output.system == scored.baseline,
        "sentences": output.sentences,
        "scores": {m: sentence_scores(m, found).round(1).tolist() for m, found in segments.items()},
        "flags": {index: flags for index, flags in enumerate(output.flags) if flags},
        "first": output.candidates.replaced() if output.candidates else {},
        "columns": output.candidates and output.candidates.columns,
    }


def _pack(content: object) -> str:
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
