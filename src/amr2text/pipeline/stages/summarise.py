"""What the corpus holds."""

from typing import Any

from amr2text.corpus.summary import summarise
from amr2text.pipeline.spec import Spec
from amr2text.settings.corpus import SPLITS


def run(spec: Spec) -> dict[str, Any]:
    return summarise({split: spec.inputs[split] for split in SPLITS})
