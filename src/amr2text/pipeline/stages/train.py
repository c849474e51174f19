"""One model with one seed."""

from typing import Any

from pydantic import TypeAdapter

from amr2text.pipeline.spec import Spec
from amr2text.settings.families import AnyModel
from amr2text.training.train import train


def run(spec: Spec) -> dict[str, Any]:
    settings: AnyModel = TypeAdapter(AnyModel).validate_python(spec.arguments)
    return train(settings, spec.inputs["train"], spec.inputs["dev"], spec.folder)
