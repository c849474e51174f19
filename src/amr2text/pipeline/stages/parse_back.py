"""Parses an output's sentences, and scores the parses against the input graphs."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import pyarrow as pa
from pydantic import TypeAdapter

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.metrics.parsed_back import parsed_back
from amr2text.pipeline.kbest import Candidate, read_kbest, write_kbest
from amr2text.pipeline.parsers import parser_of
from amr2text.pipeline.scored import chosen_rows, column, save
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.parsers import Parser
from amr2text.settings.rescoring import AnyParser

_PARSED = pa.schema(
    {"index": pa.int32()} | dict.fromkeys(["id", "sentence", "parse", "status", "reason"], pa.string())
)
_EMPTY = {"parse": None, "status": "failed", "reason": "the sentence is empty"}


def run(spec: Spec) -> dict[str, Any]:
    settings: AnyParser = TypeAdapter(AnyParser).validate_python(spec.arguments["parser"])
    parser = cache(partial(parser_of, spec, settings))  # loaded only if there is something to parse
    write_kbest(spec, _PARSED, chosen_rows(spec), partial(_parsed, parser, spec.arguments["reuse"]))
    rows = [row for (row,) in read_kbest(spec.folder)]
    pairs = list(zip(rows, column(spec, "graph"), strict=True))
    trees = ((row["parse"] and decode(row["parse"]), graph and decode(graph)) for row, graph in pairs)
    statuses = Counter(row["status"] for row, graph in pairs if graph)
    counts = {status: statuses[status] for status in ("ok", "repaired", "failed")}
    return save(spec, parsed_back(trees, spec.arguments["signed"])) | {"parsed_back": counts}


def _parsed(parser: Callable[[], Parser], reuse: bool, rows: list[Candidate]) -> Iterator[Candidate]:
    """With `reuse`, the parses in the rows are this parser's own, from rescoring."""
    known = {row["sentence"]: _EMPTY for row in rows if not row["sentence"].strip()}
    known |= {
        row["sentence"]: {key: row[key] for key in _EMPTY} for row in rows if reuse and row.get("status")
    }
    if wanted := list(dict.fromkeys(row["sentence"] for row in rows if row["sentence"] not in known)):
        for sentence, parse in zip(wanted, parser().parse(wanted), strict=True):
            graph = parse.tree and encode(parse.tree)
            known[sentence] = {"parse": graph, "status": parse.status, "reason": parse.reason}
    return (row | known[row["sentence"]] for row in rows)
