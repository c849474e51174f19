"""Parses an output's sentences, and scores the parses against the input graphs."""

import re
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
from amr2text.text.detokenize import detokenize

_SCHEMA = pa.schema([*map(GENERATED.field, ["index", "id", "sentence"]), *PARSED])
_MARKED = re.compile(r" @[-/:]@ ")
"""The tokens of LDC's alignment files, which no parser expects."""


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
    written = (row["sentence"] for row in rows)
    sentences = [detokenize(sentence) if _MARKED.search(sentence) else sentence for sentence in written]
    parses = parse_distinct(sentences, parser)
    for row, parse in zip(rows, map(parses.__getitem__, sentences), strict=True):
        row.update(status=parse.status, reason=parse.reason, parse=parse.tree and encode(parse.tree))
    return rows
