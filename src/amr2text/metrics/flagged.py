"""The share of sentences that have a fidelity flag."""

from collections.abc import Sequence

from penman import Tree

from amr2text.metrics.fidelity.check import flags
from amr2text.metrics.fidelity.flag import Flag
from amr2text.metrics.pooled import pooled_result
from amr2text.metrics.result import Result


def flag_each(graphs: Sequence[Tree | None], sentences: Sequence[str]) -> list[list[Flag] | None]:
    """Give each sentence's flags, or None where its graph is invalid."""
    pairs = zip(graphs, sentences, strict=True)
    return [None if graph is None else flags(graph, [sentence])[0] for graph, sentence in pairs]


def flagged(found: Sequence[list[Flag] | None]) -> Result:
    """Lower is better. Sentences without a valid graph are left out."""
    counts = [[bool(one), one is not None] for one in found]
    return pooled_result("flagged", "fidelity:negation+names+numbers+dates|better:lower", counts)
