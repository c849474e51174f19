"""A corpus that is mixed into training, as Parquet shards."""

from collections import Counter
from typing import Any

from amr2text.corpus.more import MoreSource, more_rows
from amr2text.corpus.sharding import write_rows
from amr2text.errors import UserError
from amr2text.pipeline.spec import Spec


def run(spec: Spec) -> dict[str, Any]:
    rows = more_rows(MoreSource.model_validate(spec.arguments), Counter())
    if write_rows(rows, spec.folder) != spec.identity["corpus"]["columns"]:
        raise UserError(f"The corpus {spec.name} changed after this run was planned. Start the run again.")
    return {name: spec.identity["corpus"][name] for name in ("rows", "removed")}
