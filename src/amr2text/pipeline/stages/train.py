"""One model with one seed."""

from functools import partial
from typing import Any

from pydantic import TypeAdapter

from amr2text.pipeline.processes import in_processes
from amr2text.pipeline.spec import Spec
from amr2text.settings.families import AnyModel
from amr2text.training.train import train


def run(spec: Spec) -> Any:
    settings: AnyModel = TypeAdapter(AnyModel).validate_python(spec.arguments)
    inputs = spec.inputs
    more = {name: [inputs[role] for role in inputs if role.startswith(f"{name}/")] for name in settings.mix}
    work = partial(
        train,
        settings,
        inputs["train"],
        inputs["dev"],
        spec.folder,
        spec.scratch,
        {name: parts for name, parts in more.items() if parts},
        inputs["start"] / "model" if settings.start else None,
    )
    return in_processes(settings.train.gpus, work)
