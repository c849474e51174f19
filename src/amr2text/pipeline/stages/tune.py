"""The weights of a system's mix, from its scored dev candidates."""

from typing import Any

from amr2text.corpus.shards import read_shards
from amr2text.metrics.protocols import PROTOCOLS
from amr2text.pipeline.kbest import read_kbest
from amr2text.pipeline.spec import Spec
from amr2text.rescoring.tuning import tune
from amr2text.settings.rescoring import FROM_PARSER


def run(spec: Spec) -> dict[str, Any]:
    lists = (each for role, folder in spec.inputs.items() if role != "shards" for each in read_kbest(folder))
    references = (row["sentence"] for row in read_shards(spec.inputs["shards"], ["sentence"]))
    valid = [
        (each, reference) for each, reference in zip(lists, references, strict=True) if not each[0]["skipped"]
    ]
    candidates = [each for each, _ in valid]
    pairs = [(row["sentence"], reference) for each, reference in valid for row in each]
    statistics = (
        PROTOCOLS[0].score([new for new, _ in pairs], [old for _, old in pairs], ["bleu"])[0].segments
    )
    names = spec.arguments["mix"]
    alone = [name for name in names if name not in FROM_PARSER] if "model" in names else []
    return {
        "decode": spec.arguments["decode"],
        "weights": tune(candidates, statistics, names),
        "without_parser": tune(candidates, statistics, alone),
    }
