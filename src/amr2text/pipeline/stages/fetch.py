"""Downloads a backbone on the submit host, so that no job needs the network."""

from pathlib import Path

from huggingface_hub import snapshot_download

from amr2text.errors import UserError
from amr2text.pipeline.spec import Spec

_WANTED = ["*.json", "model*.safetensors", "*.txt", "*.model"]


def run(spec: Spec) -> None:
    for name, commit in spec.backbones.items():
        try:
            folder = snapshot_download(name, revision=commit, allow_patterns=_WANTED, ignore_patterns="*/*")
        except (OSError, ValueError) as error:
            raise UserError(f"{name} could not be downloaded. Check the network. ({error})") from error
        if not any(Path(folder).glob("*.safetensors")):
            raise UserError(
                f"{name} gave no safetensors weights at commit {commit}. Check the network, or take a "
                "model that has them."
            )
