"""The models of a job."""

from amr2text.decoding.packed import load_for_decoding
from amr2text.models.base import Model
from amr2text.models.manifest import read_manifest
from amr2text.pipeline.spec import Spec


def model_of(spec: Spec, role: str) -> Model:
    """Load the model that one of the job's inputs trained."""
    folder = spec.inputs[role] / "model"
    return load_for_decoding(folder, read_manifest(folder))
