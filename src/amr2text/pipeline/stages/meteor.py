"""An output's METEOR."""

from functools import partial
from pathlib import Path
from typing import Any

from amr2text.metrics.meteor import find_jar, meteor
from amr2text.metrics.protocols import BY_NAME
from amr2text.pipeline.scored import chosen_sentences, column, save
from amr2text.pipeline.spec import Spec


def run(spec: Spec) -> dict[str, Any]:
    protocol = BY_NAME[spec.arguments["protocol"]]
    metric = partial(meteor, jar=find_jar(Path(spec.arguments["jar"])), norm=protocol.meteor_norm)
    return save(spec, protocol.apply([metric], chosen_sentences(spec), column(spec, protocol.column)))
