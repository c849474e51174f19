"""One part's k-best list with more scores for each candidate, and a new choice."""

from functools import partial
from typing import Any

import pyarrow as pa

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.corpus.shards import read_shards
from amr2text.pipeline.kbest import PARSED, Candidate, read_kbest, schema_of, write_kbest
from amr2text.pipeline.parsers import parser_of
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, read_json
from amr2text.rescoring.mix import add_scores, ranked, total
from amr2text.rescoring.parsers import Parser
from amr2text.settings.metrics import SmatchMethod
from amr2text.settings.rescoring import FROM_PARSER, RescoreSettings, ScoreName, Weights


def run(spec: Spec) -> dict[str, Any]:
    """Before its weights are tuned, a mix gets all its scores, and the choice stays the model's."""
    settings = RescoreSettings.model_validate(spec.arguments["rescore"])
    weights = (
        read_json(spec.inputs["tuned"] / RECORD)["outcome"]["weights"]
        if "tuned" in spec.inputs
        else settings.weights
    )
    schema = schema_of(spec.inputs["candidates"])
    names = [
        name for name in settings.scores if name not in schema.names and (weights is None or weights[name])
    ]
    parser = parser_of(spec, settings.parser) if settings.parser and FROM_PARSER.intersection(names) else None
    added = [*names, *["total"] * bool(weights is not None and settings.mix)]
    scores = pa.schema(dict.fromkeys(added, pa.float64()))
    schema = pa.unify_schemas([schema, *[PARSED] * ("smatch" in names), scores])

    graphs = (row["graph"] for row in read_shards(spec.inputs["shards"], ["graph"], spec.arguments["span"]))
    pairs = zip(graphs, read_kbest(spec.inputs["candidates"]), strict=True)
    write_kbest(spec, schema, pairs, partial(_rescored, names, weights or {}, parser, settings.smatch))
    return {}


def _rescored(
    names: list[ScoreName],
    weights: Weights,
    parser: Parser | None,
    method: SmatchMethod,
    pairs: list[tuple[str | None, list[Candidate]]],
) -> list[Candidate]:
    valid = [rows for graph, rows in pairs if graph is not None]
    add_scores([decode(graph) for graph, _ in pairs if graph is not None], valid, names, parser, method)
    for rows in valid:
        best = ranked(rows, weights)[0]
        for row in rows:
            row.update(chosen=row is best, total=total(row, weights))
            if "smatch" in names:
                parse = row["parse"]
                row.update(status=parse.status, reason=parse.reason, parse=parse.tree and encode(parse.tree))
    return [row for _, rows in pairs for row in rows]
