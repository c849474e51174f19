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
    work = partial(train, settings, spec.inputs["train"], spec.inputs["dev"], spec.folder, spec.scratch)
    return in_processes(settings.train.gpus, work)
