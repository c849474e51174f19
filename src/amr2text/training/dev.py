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
    """Score a model on shard rows, from 0 to 100, and set its length reward. The first score chooses."""
    graphs, sentences = [decode(row["graph"]) for row in rows], [row["sentence"] for row in rows]
    scores = {}
    if model.settings.task != "parse":
        outputs = [generation.hypotheses[0] for generation in generate(model, graphs, GREEDY)]
        results = PROTOCOLS[0].score([output.text for output in outputs], sentences)
        scores = {result.metric: result.value for result in results if result.metric in ("bleu", "chrf++")}
        scores |= model.accuracies([model.encode_source(row[model.settings.input]) for row in rows])
        model.set_length_reward([(output.log_prob, output.tokens) for output in outputs if output.finished])
    if model.settings.task != "generate":
        parses = ModelParser(model.directions()[-1]).parse(sentences)
        each = (smatch(p.tree, without_wiki(graph)) for p, graph in zip(parses, graphs, strict=True))
        scores["smatch"] = 100 * sum(each, Score()).f1
    return scores
