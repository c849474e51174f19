"""Finds a model that is named by its folder, or by its Hugging Face repository."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.models.manifest import MANIFEST

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def folder_of(model: str | Path, revision: str | None = None) -> Path:
    """A name such as `owner/model` is downloaded, unless there is a folder `owner` here."""
    path = Path(model).expanduser()
    if not _REPOSITORY.fullmatch(path.as_posix()) or path.parent.exists():
        return path
    from huggingface_hub import hf_hub_download  # slow to import, and seldom needed

    with downloading(
        f"{model}: there is no such folder, and Hugging Face gave no amr2text model of that name"
    ):
        commit = Path(hf_hub_download(str(path), MANIFEST, revision=revision)).parent.name
        return snapshot(str(path), commit, ["*.json", "*.safetensors"])


def snapshot(name: str, commit: str, wanted: list[str]) -> Path:
    """Give the folder with the files at the top of a repository that match these patterns."""
    from huggingface_hub import is_offline_mode, snapshot_download

    files: dict[str, Any] = {"allow_patterns": wanted, "ignore_patterns": "*/*"}
    # Unless it is told, huggingface_hub 1.33 asks for a commit's listing even in offline mode.
    return Path(snapshot_download(name, revision=commit, local_files_only=is_offline_mode(), **files))


@contextmanager
def downloading(failure: str) -> Iterator[None]:
    """Give the hub's refusals and the network's faults as one message, which starts with `failure`."""
    from huggingface_hub.errors import HTTPError  # its HTTP client's, as from a proxy

    try:
        yield
    except (OSError, ValueError, HTTPError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"{failure}. Check the name and the network. ({cause})") from error
