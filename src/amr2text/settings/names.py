"""The names that a config gives. Each becomes a folder."""

from typing import Annotated

from pydantic import AfterValidator


def _folder_name(name: str) -> str:
    if not (0 < len(name) <= 100 and name[0].isalnum() and all(c.isalnum() or c in "._+-" for c in name)):
        raise ValueError(f"{name!r} cannot name a folder. Use a letter or digit, then those and . _ + -")
    return name


Name = Annotated[str, AfterValidator(_folder_name)]
