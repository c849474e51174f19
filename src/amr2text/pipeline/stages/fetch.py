"""Downloads a backbone on the submit host, so that no job needs the network."""

from amr2text.errors import UserError
from amr2text.models.hub import downloading, snapshot
from amr2text.pipeline.spec import Spec

_WANTED = ["*.json", "model*.safetensors", "*.txt", "*.model"]


def run(spec: Spec) -> None:
    for name, commit in spec.backbones.items():
        with downloading(f"{name} could not be downloaded"):
            folder = snapshot(name, commit, _WANTED)
        if not any(folder.glob("*.safetensors")):
            raise UserError(
                f"{name} gave no safetensors weights at commit {commit}. Check the network, or take a "
                "model that has them."
            )
