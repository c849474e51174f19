"""One part's k-best list with each candidate's parse and Smatch, and a new choice."""

from functools import partial
from typing import Any

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.corpus.shards import read_shards
from amr2text.pipeline.kbest import RESCORED, Candidate, read_kbest, write_kbest
from amr2text.pipeline.parsers import parser_of
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.cycle import choose, rescore
from amr2text.rescoring.parsers import Parser
from amr2text.settings.rescoring import RescoreSettings, SmatchMethod


def run(spec: Spec) -> dict[str, Any]:
    settings = RescoreSettings.model_validate(spec.arguments["rescore"])
    parser = parser_of(spec, settings.parser)
    graphs = (row["graph"] for row in read_shards(spec.inputs["shards"], ["graph"], spec.arguments["span"]))
    pairs = zip(graphs, read_kbest(spec.inputs["candidates"]), strict=True)
    write_kbest(spec, RESCORED, pairs, partial(_rescored, parser, settings.smatch))
    return {}


def _rescored(
    parser: Parser, method: SmatchMethod, pairs: list[tuple[str | None, list[Candidate]]]
) -> list[Candidate]:
    valid = [(decode(graph), rows) for graph, rows in pairs if graph is not None]
    sentences = [[row["sentence"] for row in rows] for _, rows in valid]
    results = rescore([graph for graph, _ in valid], sentences, parser, method)
    for (_, rows), rescored in zip(valid, results, strict=True):
        best = choose(rescored)
        for row, result in zip(rows, rescored, strict=True):
            parse = result.parse
            row.update(status=parse.status, reason=parse.reason, smatch=result.smatch)
            row.update(parse=parse.tree and encode(parse.tree), chosen=row["rank"] == best)
    return [row for _, rows in pairs for row in rows]
