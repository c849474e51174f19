"""What all settings share."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator
from pydantic_core import PydanticCustomError


def _expanded(value: Any) -> Any:
    if not value or not isinstance(value, str | Path):  # an empty one would mean the working directory
        raise PydanticCustomError("path", "should be a path, not {given}", {"given": repr(value)})
    # Path.expanduser would raise on a name such as "~dev.txt".
    path = os.path.expanduser(os.path.expandvars(value) if isinstance(value, str) else value)  # noqa: PTH111
    if unset := re.match(r"\$\{?(\w+)\}?/", path):
        raise ValueError(f"the environment variable {unset[1]} is not set. Set it, or write the path out")
    return path


UserPath = Annotated[Path, BeforeValidator(_expanded)]
"""A path that may start with `~`, and hold environment variables."""


class Settings(BaseModel):
    """Settings that refuse unknown keys and never change once validated."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )


def by_key(*keys: str, message: str, or_name: bool = False) -> Discriminator:
    """Tell the kinds of a setting apart by a key that each has. Their tags are `from KEY`, or `a name`."""

    def kind(value: Any) -> str | None:
        if or_name and isinstance(value, str | int):
            return "a name"
        given = dict(value) if isinstance(value, dict | Settings) else {}
        return next((f"from {key}" for key in keys if key in given), None)

    return Discriminator(kind, custom_error_type="kind", custom_error_message=message)
