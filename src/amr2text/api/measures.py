"""Scores of sentences and of graphs. They need no torch."""

from collections.abc import Iterable

from amr2text.amr.smatch import score as triples
from amr2text.api.inputs import Graph, texts, tree, trees
from amr2text.errors import UserError
from amr2text.metrics.protocols import BY_NAME, score_text
from amr2text.metrics.result import Result
from amr2text.settings.metrics import DEFAULT_PROTOCOL, ProtocolName
from amr2text.text.marked import are_tokenised


def score(
    hypotheses: Iterable[str], references: Iterable[str], protocol: ProtocolName = DEFAULT_PROTOCOL
) -> dict[str, Result]:
    """Give BLEU, chrF and chrF++ by their names in scores.tsv, each with its `value` and `signature`.

    >>> score(["The cat sat on the mat."], ["the cat sat on the mat ."])["bleu"].value
    100.0
    """
    if protocol not in BY_NAME:
        raise UserError(f"There is no protocol {protocol!r}. Choose from: {', '.join(BY_NAME)}.")
    references = texts(references, "references")
    if BY_NAME[protocol].column == "tokens" and not are_tokenised(references):
        raise UserError(f"{protocol} needs references that are tokenised as in LDC's alignment files.")
    results = score_text(texts(hypotheses, "hypotheses"), references, protocol)
    return {result.metric: result for result in results}


def smatch(test: Graph | Iterable[Graph | None], gold: Graph | Iterable[Graph]) -> triples.Score:
    """Give the exact Smatch of two graphs, or of two lists pooled. None stands for a parse that failed.

    >>> smatch("(o / open-01 :ARG1 (g / gate))", "(c / close-01 :ARG1 (g / gate))").f1
    0.75
    """
    tested = [test] if test is None or isinstance(test, Graph) else list(test)
    golden = trees([gold] if isinstance(gold, Graph) else gold)
    if len(tested) != len(golden):
        raise UserError(f"The counts differ: {len(tested)} test graphs, {len(golden)} gold ones.")
    parsed = (None if graph is None else tree(graph, f"test graph {n}") for n, graph in enumerate(tested, 1))
    return sum(map(triples.smatch, parsed, golden), triples.Score())
