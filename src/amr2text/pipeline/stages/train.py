"""One model with one seed."""

from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from amr2text.pipeline.processes import in_processes
from amr2text.pipeline.spec import Spec
from amr2text.settings.families import AnyModel
from amr2text.training.train import train


def run(spec: Spec) -> Any:
    settings: AnyModel = TypeAdapter(AnyModel).validate_python(spec.arguments)
    inputs = spec.inputs
    more: dict[str, list[Path]] = {}
    for role, folder in inputs.items():
        if "/" in role:
            more.setdefault(role.rpartition("/")[0], []).append(folder)
    work = partial(
        train,
        settings,
        inputs["train"],
        inputs["dev"],
        spec.folder,
        spec.scratch,
        more,
        inputs["start"] / "model" if settings.start else None,
    )
    return in_processes(settings.train.gpus, work)
