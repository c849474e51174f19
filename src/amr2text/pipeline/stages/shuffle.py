"""A split's graphs with their branches in random order."""

import random
from typing import Any

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode
from amr2text.amr.variation import shuffled
from amr2text.corpus.sharding import write_rows
from amr2text.corpus.shards import read_shards
from amr2text.pipeline.spec import Spec


def run(spec: Spec) -> dict[str, Any]:
    rows = read_shards(spec.inputs["shards"], ["id", "graph"])
    write_rows(
        (row | {"graph": _shuffled(row["graph"]), "sentence": "", "tokens": ""} for row in rows), spec.folder
    )
    return {}


def _shuffled(graph: str | None) -> str | None:
    return graph and encode(shuffled(decode(graph), random.Random(graph)))
