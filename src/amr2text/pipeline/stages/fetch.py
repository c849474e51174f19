"""Downloads a backbone on the submit host, so that no job needs the network."""

from pathlib import Path

from huggingface_hub import snapshot_download

from amr2text.errors import UserError
from amr2text.models.hub import downloading
from amr2text.pipeline.spec import Spec

_WANTED = ["*.json", "model*.safetensors", "*.txt", "*.model"]


def run(spec: Spec) -> None:
    for name, commit in spec.backbones.items():
        with downloading(f"{name} could not be downloaded"):
            folder = snapshot_download(name, revision=commit, allow_patterns=_WANTED, ignore_patterns="*/*")
        if not any(Path(folder).glob("*.safetensors")):
            raise UserError(
                f"{name} gave no safetensors weights at commit {commit}. Check the network, or take a "
                "model that has them."
            )
