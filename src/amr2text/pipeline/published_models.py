"""What publishing adds to a model's folder, as planned: its card's data, and whose tuned weights."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from amr2text.evaluation.table import Row
from amr2text.models.manifest import CARD, MANIFEST, TUNED
from amr2text.pipeline.card import model_card
from amr2text.pipeline.provenance import provenance
from amr2text.pipeline.results import Content
from amr2text.pipeline.store import as_json, read_json
from amr2text.settings.experiment import Experiment


def about_model(experiment: Experiment, label: str, outputs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """`label` is a model's name, perhaps with its seed."""
    own = [(experiment.systems[output["system"]], output) for output in outputs if output["model"] == label]
    tuned = (
        f"tune/{output['folder']}"
        for system, output in own
        if system.rescore and system.rescore.weights is None
        if not (system.rescore.pool or system.shuffle or system.decode.top_p)
    )
    return {
        "data": provenance(experiment, label.partition("@")[0]),
        "systems": [[output["system"], output["seed"]] for _, output in own],
        "tuned": next(tuned, None),
    }


def model_files(
    label: str, about: Mapping[str, Any], stored: Path, outcomes: Mapping[str, Any], rows: Sequence[Row]
) -> Iterator[tuple[str, Content]]:
    """Give the files of the model that was trained into `stored`."""
    yield from ((file.name, file) for file in stored.iterdir())
    own = [row for row in rows if [row.system, row.seed] in about["systems"]]
    settings = read_json(stored / MANIFEST)["model"]
    lines = model_card(label, settings, about["data"], outcomes[f"train/{label}"], own)
    yield CARD, "".join(f"{line}\n" for line in lines).encode()
    if about["tuned"] in outcomes:
        yield TUNED, as_json(outcomes[about["tuned"]])
