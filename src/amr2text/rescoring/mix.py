"""Each candidate's scores, and the choice by their weighted sum."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, cast

from penman import Tree

from amr2text.metrics.fidelity.check import flags
from amr2text.rescoring.consensus import consensus
from amr2text.rescoring.cycle import rescore
from amr2text.rescoring.parsers import Channel, Parser
from amr2text.settings.metrics import SmatchMethod
from amr2text.settings.rescoring import ScoreName

Scored = dict[str, Any]
"""A candidate's `sentence` and `log_prob`, and then each score by name. With `smatch` comes the `parse`."""

_WORSE = 20
"""How far a log-probability that a model cannot give lies below the least of the graph's others."""


def add_scores(
    graphs: Sequence[Tree],
    candidates: Sequence[Sequence[Scored]],
    names: Collection[ScoreName],
    parser: Parser | None = None,
    method: SmatchMethod = "exact",
) -> None:
    """Give each graph's candidates the named scores. Higher is better in all."""
    sentences = [[candidate["sentence"] for candidate in each] for each in candidates]
    columns: dict[str, Sequence[Sequence[Any]]] = {}
    if "model" in names:
        columns["model"] = [[candidate["log_prob"] for candidate in each] for each in candidates]
    if "length" in names:
        columns["length"] = [[float(len(sentence.split())) for sentence in each] for each in sentences]
    if "consensus" in names:
        columns["consensus"] = list(map(consensus, sentences))
    if "fidelity" in names:
        columns["fidelity"] = [
            [float(-len(found)) for found in each] for each in map(flags, graphs, sentences)
        ]
    if "channel" in names:
        pairs = [
            (sentence, graph) for graph, each in zip(graphs, sentences, strict=True) for sentence in each
        ]
        columns["channel"] = list(regrouped(cast("Channel", parser).log_probs(pairs), sentences))
    if "smatch" in names:
        results = rescore(graphs, sentences, cast("Parser", parser), method)
        columns["smatch"] = [[result.smatch for result in each] for each in results]
        columns["parse"] = [[result.parse for result in each] for each in results]
    for name, column in columns.items():
        for each, values in zip(candidates, column, strict=True):
            for candidate, value in zip(each, values, strict=True):
                candidate[name] = value


def regrouped(log_probs: Sequence[float | None], groups: Sequence[Sequence[Any]]) -> Iterator[list[float]]:
    """Cut log-probabilities into groups of these sizes, and put a missing one last in its group.

    >>> list(regrouped([-1.0, None, None], ["ab", "c"]))
    [[-1.0, -21.0], [-20]]
    """
    start = 0
    for group in groups:
        values = log_probs[start : (start := start + len(group))]
        worst = min((value for value in values if value is not None), default=0) - _WORSE
        yield [worst if value is None else value for value in values]


def total(candidate: Scored, weights: Mapping[ScoreName, float]) -> float:
    return float(sum(weight * candidate[name] for name, weight in weights.items() if weight))


def ranked(candidates: Sequence[Scored], weights: Mapping[ScoreName, float]) -> list[Scored]:
    """Put the best first. Ties keep the model's order.

    A reward for length would favour loops, so under it those that ran to the length limit come last.
    """
    rewarded = weights.get("length", 0) > 0
    return sorted(candidates, key=lambda one: (rewarded and not one["finished"], -total(one, weights)))
