"""`amr2text.json`, which says what a model folder holds. Reading it needs no torch."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field

from amr2text.errors import UserError
from amr2text.settings.base import Settings
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.families import AnyModel

MANIFEST = "amr2text.json"
CARD, TUNED = "README.md", "rescoring.json"
"""The files that publishing adds to a model folder."""
FORMAT = 1


class Manifest(Settings):
    format: int = FORMAT
    model: AnyModel
    """The settings that the model was trained with: family, task, input form and the rest."""
    decode: DecodeSettings
    """How to decode where the caller does not say."""
    length_ratio: float = Field(gt=0)
    """Output tokens for each input token."""
    reverse_length_ratio: float | None = Field(default=None, gt=0)
    """The same for parsing, if the model does both tasks."""
    length_reward: float = Field(default=0, ge=0)
    """A beam's reward for each token, where `decode` sets none."""
    sha256: dict[str, str] = Field(default_factory=dict)
    """Of each file of weights. safetensors would not notice a copy that was cut short and left as zeros."""


def read_manifest(folder: Path, task: Literal["generate", "parse"] | None = None) -> Manifest:
    """Read a model folder's manifest, and refuse a model that is not for `task`."""
    path = folder / MANIFEST
    if not path.is_file():
        problem = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        problem = "it is a file, and the model comes first" if folder.is_file() else problem
        raise UserError(f"{folder}: not a model, as {problem}. Name a folder in results/<experiment>/models.")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise UserError(f"{path}: format {content['format']} is newer than {FORMAT}. Upgrade amr2text.")
        manifest = Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path}: damaged. Copy the model folder again. {error}") from error
    if task and not manifest.model.does(task):
        raise UserError(
            f"{folder}: this model's task is to {manifest.model.task}. Name one with `task: {task}`."
        )
    return manifest
