"""`rescoring.json`: the weights that were tuned for a model, in its folder."""

from pathlib import Path

from pydantic import ValidationError

from amr2text.errors import UserError
from amr2text.models.manifest import TUNED
from amr2text.settings.base import Settings
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.rescoring import Weights


class Tuned(Settings):
    decode: DecodeSettings
    """The search that the weights were tuned for."""
    weights: Weights
    without_parser: Weights
    """Tuned on just the scores that need no parser."""


def read_tuned(folder: Path) -> Tuned | None:
    if not (path := folder / TUNED).exists():
        return None
    try:
        return Tuned.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise UserError(f"{path}: damaged. Copy the model folder again. {error.errors()[0]['msg']}") from None
