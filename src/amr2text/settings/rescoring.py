"""How a system's candidates are rescored."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag, field_validator

from amr2text.settings.base import Settings, UserPath

SmatchMethod = Literal["exact", "package"]


class FolderParser(Settings):
    """A parser that amr2text trained earlier."""

    folder: UserPath
    """The model folder, which holds amr2text.json."""


class AmrlibParser(Settings):
    """One of amrlib's parse_xfm models."""

    amrlib: UserPath
    """The unpacked model folder, which holds amrlib_meta.json."""


class CommandParser(Settings):
    """Any program that reads one sentence a line and writes one PENMAN graph for each."""

    command: list[str] = Field(min_length=1)
    """The program and its arguments, run without a shell. It uses standard input and output,
    unless an argument holds {input} or {output}: these stand for files."""

    timeout: float = Field(default=3600, gt=0)
    """Seconds after which one run of the program is stopped."""

    depends: list[UserPath] | None = None
    """The files and folders whose changes should rescore. By default, those that the command names."""

    @field_validator("command")
    @classmethod
    def _expand_home(cls, command: list[str]) -> list[str]:
        return [str(Path(word).expanduser()) if word.startswith("~/") else word for word in command]

    @field_validator("command", mode="before")
    @classmethod
    def _refuse_one_string(cls, command: Any) -> Any:
        if isinstance(command, str):
            raise ValueError("no shell is used: give a list of arguments, such as [python, parse.py]")
        return command


def _kind(parser: Any) -> str | None:
    """Tell the kinds of parser apart, so that a mistake gets one message instead of four."""
    if isinstance(parser, str | int):
        return "name"
    keys = dict(parser) if isinstance(parser, dict | Settings) else {}
    return next((key for key in ("folder", "amrlib", "command") if key in keys), None)


AnyParser = Annotated[
    Annotated[str, Tag("name")]
    | Annotated[FolderParser, Tag("folder")]
    | Annotated[AmrlibParser, Tag("amrlib")]
    | Annotated[CommandParser, Tag("command")],
    Discriminator(
        _kind,
        custom_error_type="parser",
        custom_error_message="Give a model's name, {folder: PATH}, {amrlib: PATH} or {command: [...]}",
    ),
]


class RescoreSettings(Settings):
    """Cycle rescoring: keep the candidate whose parse is closest to the input graph."""

    parser: AnyParser
    """A model of this config with `task: parse`, or a parser from outside."""

    smatch: SmatchMethod = "exact"
    """`exact` finds the best alignment; `package` hill-climbs with smatch 1.0.4, as published work does."""
