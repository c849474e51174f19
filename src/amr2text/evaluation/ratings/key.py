"""The key, which says whose sentence each row of the sheets holds. The raters never see it."""

import json
from pathlib import Path

from pydantic import BaseModel

from amr2text.errors import UserError

KEY = "key.json"
SHEETS = "sheets"
INSTRUCTIONS = "instructions.txt"
FORMAT = 1


class Text(BaseModel):
    """A sentence to rate."""

    graph: int
    """The graph's position in the split, from 1."""
    id: str
    reference: str
    sentence: str
    systems: list[str]
    """All that wrote just this."""
    items: list[str]
    """The name of its row on each rater's sheet."""


class Key(BaseModel):
    format: int = FORMAT
    experiment: str
    split: str
    seed: int
    systems: list[str]
    texts: list[Text]


def sheet_name(rater: int) -> str:
    return f"rater-{rater + 1}.csv"


def read_key(folder: Path) -> Key:
    path = folder / KEY
    if not path.is_file():
        raise UserError(f"{path}: there is no such file. Name the folder that `ratings export` wrote.")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise UserError(f"{path}: format {content['format']} is newer than {FORMAT}. Upgrade amr2text.")
        return Key.model_validate(content)
    except (ValueError, KeyError, TypeError) as error:
        remedy = "Export again into a new folder, with the same results and options, and use that key."
        raise UserError(f"{path}: damaged. {remedy} {error}") from error
