"""Ties what a model starts from to its content: a name to a locked commit, and a file to its hash."""

import re
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.pipeline.store import content_hash, read_json, write_json

LOCK = Path("backbones.lock")
_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?")


def pinned(settings: dict[str, Any], store: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give a model's settings twice: as its job needs them, and as its key does, with hashes for paths."""
    if vectors := settings.get("vectors"):
        for_job, for_key = pinned(vectors, store)
        return settings | {"vectors": for_job}, settings | {"vectors": for_key}
    for key in settings.keys() & {"backbone", "glove"}:
        path = Path(settings[key]).expanduser().absolute()
        if path.is_dir() if key == "backbone" else path.is_file():
            return settings | {key: str(path)}, settings | {key: content_hash(store, path)}
        if key == "glove":
            raise UserError(f"vectors.glove: there is no file {path}. Correct the path.")
        settings = settings | {"revision": _locked_commit(settings[key], settings["revision"])}
    return settings, settings


def _locked_commit(name: str, revision: str) -> str:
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
