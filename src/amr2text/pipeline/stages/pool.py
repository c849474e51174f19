"""One part's candidates from several models, each with its mean log-probability under them all."""

from functools import partial
from typing import Any

import numpy as np

from amr2text.amr.reader import decode
from amr2text.corpus.shards import read_shards
from amr2text.decoding.generator import sentence_log_probs
from amr2text.models.base import Model
from amr2text.pipeline.kbest import GENERATED, Candidate, read_kbest, write_kbest
from amr2text.pipeline.loading import model_of
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.mix import regrouped


def run(spec: Spec) -> dict[str, Any]:
    numbers = range(len(spec.identity["candidates"]))
    graphs = (row["graph"] for row in read_shards(spec.inputs["shards"], ["graph"], spec.arguments["span"]))
    lists = zip(graphs, *(read_kbest(spec.inputs[f"candidates{n}"]) for n in numbers), strict=True)
    write_kbest(spec, GENERATED, lists, partial(_pooled, [model_of(spec, f"model{n}") for n in numbers]))
    return {}


def _pooled(models: list[Model], chunk: list[tuple[Any, ...]]) -> list[Candidate]:
    joined: list[Candidate] = []
    valid = []
    for graph, *lists in chunk:
        first: dict[str, Candidate] = {}
        for row in (row for rows in lists for row in rows):
            first.setdefault(row["sentence"], row | {"rank": len(first), "chosen": not first})
        joined += first.values()
        if graph is not None:
            valid.append((decode(graph), list(first.values())))
    pairs = [(row["sentence"], graph) for graph, rows in valid for row in rows]
    groups = [rows for _, rows in valid]
    by_model = [regrouped(sentence_log_probs(model, pairs), groups) for model in models]
    for rows, *log_probs in zip(groups, *by_model, strict=True):
        for row, mean in zip(rows, np.mean(log_probs, axis=0), strict=True):
            row["log_prob"] = float(mean)
    return joined
