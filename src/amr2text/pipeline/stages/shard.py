"""One split of the corpus, as Parquet shards."""

from typing import Any

from amr2text.corpus.sharding import write_shards
from amr2text.corpus.sources import Source
from amr2text.errors import UserError
from amr2text.pipeline.spec import Spec


def run(spec: Spec) -> dict[str, Any]:
    source = Source.model_validate(spec.arguments)
    if write_shards(source, spec.folder) != spec.identity["data"][source.split]:
        raise UserError(f"The {source.split} split changed after this run was planned. Start the run again.")
    return {}
