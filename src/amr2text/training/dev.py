"""The dev score that chooses a model's best epoch: greedy BLEU, or Smatch for a parser."""

from collections.abc import Mapping, Sequence
from typing import Any

from amr2text.amr.linearise import without_wiki
from amr2text.amr.reader import decode
from amr2text.amr.smatch.score import Score, smatch
from amr2text.decoding.generator import generate
from amr2text.decoding.parser import ModelParser
from amr2text.metrics.protocols import PROTOCOLS
from amr2text.models.base import Model
from amr2text.settings.decoding import GREEDY


def score_dev(model: Model, rows: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """Score a model on shard rows, from 0 to 100. The first score is the one that chooses."""
    graphs, sentences = [decode(row["graph"]) for row in rows], [row["sentence"] for row in rows]
    if model.settings.task == "parse":
        parses = ModelParser(model).parse(sentences)
        scores = (smatch(p.tree, without_wiki(graph)) for p, graph in zip(parses, graphs, strict=True))
        return {"smatch": 100 * sum(scores, Score()).f1}
    outputs = [generation.hypotheses[0].text for generation in generate(model, graphs, GREEDY)]
    results = {result.metric: result.value for result in PROTOCOLS[0].score(outputs, sentences)}
    sources = [model.encode_source(row[model.settings.input]) for row in rows]
    return {metric: results[metric] for metric in ("bleu", "chrf++")} | model.accuracies(sources)
