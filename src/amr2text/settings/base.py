"""What all settings share."""

import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Discriminator

# Path.expanduser would raise on a name such as "~dev.txt".
UserPath = Annotated[Path, AfterValidator(lambda path: Path(os.path.expanduser(path)))]  # noqa: PTH111
"""A path that may start with `~`."""


class Settings(BaseModel):
    """Settings that refuse unknown keys and never change once validated."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
    )


def by_key(*keys: str, message: str) -> Discriminator:
    """Tell the kinds of a setting apart by a key that each has. Their tags are `from KEY`."""

    def kind(value: Any) -> str | None:
        given = dict(value) if isinstance(value, dict | Settings) else {}
        return next((f"from {key}" for key in keys if key in given), None)

    return Discriminator(kind, custom_error_type="kind", custom_error_message=message)
