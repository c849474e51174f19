"""Parses an output's sentences, and scores the parses against the input graphs."""

from collections import Counter
from functools import partial
from typing import Any

import pyarrow as pa
from pydantic import TypeAdapter

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.metrics.parsed_back import parsed_back
from amr2text.pipeline.kbest import GENERATED, PARSED, Candidate, read_kbest, write_kbest
from amr2text.pipeline.parsers import parser_of
from amr2text.pipeline.scored import chosen_rows, column, save
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.cycle import parse_distinct
from amr2text.rescoring.parsers import Parser
from amr2text.settings.rescoring import AnyParser

_SCHEMA = pa.schema([*map(GENERATED.field, ["index", "id", "sentence"]), *PARSED])


def run(spec: Spec) -> dict[str, Any]:
    settings: AnyParser = TypeAdapter(AnyParser).validate_python(spec.arguments["parser"])
    work = list if spec.arguments["reuse"] else partial(_parsed, parser_of(spec, settings))
    write_kbest(spec, _SCHEMA, chosen_rows(spec), work)
    rows = [row for (row,) in read_kbest(spec.folder)]
    pairs = list(zip(rows, column(spec, "graph"), strict=True))
    trees = ((row["parse"] and decode(row["parse"]), graph and decode(graph)) for row, graph in pairs)
    statuses = Counter(row["status"] for row, graph in pairs if graph)
    counts = {status: statuses[status] for status in ("ok", "repaired", "failed")}
    return save(spec, parsed_back(trees, spec.arguments["signed"])) | {"parsed_back": counts}


def _parsed(parser: Parser, rows: list[Candidate]) -> list[Candidate]:
    parses = parse_distinct([row["sentence"] for row in rows], parser)
    for row in rows:
        parse = parses[row["sentence"]]
        row.update(status=parse.status, reason=parse.reason, parse=parse.tree and encode(parse.tree))
    return rows
