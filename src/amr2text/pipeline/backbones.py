"""What planning knows of a backbone: the commit that its name is locked to, its architecture and its size."""

import re
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.models.hub import downloading
from amr2text.pipeline.needs import backbone_parameters
from amr2text.pipeline.store import read_json, write_json

LOCK = Path("backbones.lock")
_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?")


def locked(name: str, revision: str) -> Any:
    """Give the `commit` that a name had when first asked for, and more. Only then is the network used."""
    try:
        lock = read_json(LOCK) if LOCK.is_file() else {}
    except ValueError as error:
        raise UserError(f"{LOCK}: not JSON: {error}. Correct it, or delete it to resolve anew.") from error
    entry = f"{name}@{revision}"
    if entry not in lock:
        snapshot = _fetch_config(name, revision).parent
        lock[entry] = {"commit": snapshot.name, **describe(snapshot)}
        write_json(LOCK, lock)
    return lock[entry]


def describe(folder: Path) -> dict[str, Any]:
    try:
        config = read_json(folder / "config.json")
        return {
            "architecture": str(config["model_type"]),
            "encoder_decoder": bool(config.get("is_encoder_decoder")),
            "parameters": backbone_parameters(config),
        }
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder}: no config.json with a model_type. Name a Hugging Face model.") from error


def _fetch_config(name: str, revision: str) -> Path:
    if not _HUB_NAME.fullmatch(name):
        raise UserError(f"backbone: there is no folder {name}. Correct the path.")
    from huggingface_hub import hf_hub_download  # slow to import, and seldom needed

    with downloading(
        f"backbone: {name} is no folder here, and Hugging Face did not give it at revision {revision}"
    ):
        return Path(hf_hub_download(name, "config.json", revision=revision))
