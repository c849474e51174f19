"""The k-best sentences of each graph in one part of a split."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from amr2text.amr.reader import decode
from amr2text.corpus.shards import read_shards
from amr2text.decoding.generator import generate
from amr2text.models.base import Model
from amr2text.pipeline.kbest import GENERATED, Candidate, write_kbest
from amr2text.pipeline.loading import model_of
from amr2text.pipeline.spec import Spec
from amr2text.settings.decoding import DecodeSettings


def run(spec: Spec) -> dict[str, Any]:
    model, span = model_of(spec, "model"), spec.arguments["span"]
    settings = DecodeSettings.model_validate(spec.arguments["decode"])
    rows = enumerate(read_shards(spec.inputs["shards"], ["id", "graph"], span), span[0])
    write_kbest(spec, GENERATED, rows, partial(_candidates, model, settings))
    return {}


def _candidates(
    model: Model, settings: DecodeSettings, rows: list[tuple[int, dict[str, Any]]]
) -> Iterator[Candidate]:
    graphs = [decode(row["graph"]) for _, row in rows if row["graph"] is not None]
    generations = iter(generate(model, graphs, settings))
    for index, row in rows:
        graph = {"index": index, "id": row["id"], "skipped": row["graph"] is None}
        if graph["skipped"]:
            yield graph | {"rank": 0, "sentence": "", "chosen": True, "shortened": ""}
            continue
        generation = next(generations)
        for rank, hypothesis in enumerate(generation.hypotheses):
            yield graph | {
                "rank": rank,
                "sentence": hypothesis.text,
                "chosen": rank == 0,
                "log_prob": hypothesis.log_prob,
                "score": hypothesis.score,
                "tokens": hypothesis.tokens,
                "finished": hypothesis.finished,
                "shortened": generation.shortened,
            }
