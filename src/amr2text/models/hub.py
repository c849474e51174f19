"""Finds a model that is named by its folder, or by its Hugging Face repository."""

import re
from pathlib import Path

from amr2text.errors import UserError
from amr2text.models.manifest import MANIFEST

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def folder_of(model: str | Path, revision: str | None = None) -> Path:
    """A name such as `owner/model` is downloaded, unless there is a folder `owner` here."""
    path = Path(model).expanduser()
    if not _REPOSITORY.fullmatch(path.as_posix()) or path.parent.exists():
        return path
    from huggingface_hub import hf_hub_download, snapshot_download  # slow to import, and seldom needed

    try:
        commit = Path(hf_hub_download(str(path), MANIFEST, revision=revision)).parent.name
        return Path(snapshot_download(str(path), revision=commit, allow_patterns=["*.json", "*.safetensors"]))
    except (OSError, ValueError) as error:
        raise UserError(
            f"{model}: there is no such folder, and Hugging Face gave no amr2text model of that name. "
            f"Check the name and the network. ({str(error).splitlines()[0]})"
        ) from error
