"""Ties each backbone's name to one commit, in a lock file."""

import re
from pathlib import Path

from amr2text.errors import UserError
from amr2text.pipeline.store import read_json, write_json

LOCK = Path("backbones.lock")
_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?")


def locked_commit(name: str, revision: str) -> str:
    """Give the commit that a revision had when it was first asked for. Only then is the network used."""
    try:
        lock = read_json(LOCK) if LOCK.is_file() else {}
    except ValueError as error:
        raise UserError(f"{LOCK}: not JSON: {error}. Correct it, or delete it to resolve anew.") from error
    entry = f"{name}@{revision}"
    if entry not in lock:
        lock[entry] = _resolve(name, revision)
        write_json(LOCK, lock)
    return str(lock[entry])


def _resolve(name: str, revision: str) -> str:
    if not _HUB_NAME.fullmatch(name):
        raise UserError(f"backbone: there is no folder {name}. Correct the path.")
    from huggingface_hub import hf_hub_download  # slow to import, and seldom needed

    try:
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise UserError(
            f"backbone: {name} is no folder here, and Hugging Face did not give it at revision {revision}. "
            f"Check the name and the network, or name a folder that holds the model. ({error})"
        ) from error
