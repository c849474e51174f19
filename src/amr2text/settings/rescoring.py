"""How a system's candidates are rescored."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from amr2text.settings.base import Settings, UserPath, by_key
from amr2text.settings.metrics import SmatchMethod

ScoreName = Literal["model", "length", "smatch", "channel", "consensus", "fidelity"]
Weights = dict[ScoreName, float]

FROM_PARSER = frozenset({"smatch", "channel"})
CYCLE: Weights = {"smatch": 1.0}
"""GPT-too's rescoring."""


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


AnyParser = Annotated[
    Annotated[str, Tag("a name")]
    | Annotated[FolderParser, Tag("from folder")]
    | Annotated[AmrlibParser, Tag("from amrlib")]
    | Annotated[CommandParser, Tag("from command")],
    by_key(
        *("folder", "amrlib", "command"),
        message="Give a model's name, {folder: PATH}, {amrlib: PATH} or {command: [...]}",
        or_name=True,
    ),
]


def _mix_kind(mix: Any) -> str | None:
    return "with weights" if isinstance(mix, dict) else "to tune" if isinstance(mix, list | tuple) else None


Mix = Annotated[
    Annotated[list[ScoreName], Field(min_length=1), Tag("to tune")]
    | Annotated[Weights, Field(min_length=1), Tag("with weights")],
    Discriminator(
        _mix_kind,
        custom_error_type="mix",
        custom_error_message="List the scores to tune, as in [model, length], or weigh them: {model: 1}",
    ),
]


class RescoreSettings(Settings):
    """Keep the candidate with the best [mix of scores](rescoring.md)."""

    parser: AnyParser | None = None
    """For `smatch` and `channel`: the name of a model that parses, or a mapping with `folder`, `amrlib` or
    `command`."""

    mix: Mix | None = None
    """A list of scores whose weights are tuned on dev, or a mapping with the weights. The scores are `model`,
    `length`, `smatch`, `channel`, `consensus` and `fidelity`. By default `smatch` alone, as in GPT-too."""

    pool: list[str] = Field(default_factory=list)
    """Other models, whose candidates join this one's."""

    smatch: SmatchMethod = "exact"
    """`exact` finds the best alignment; `package` hill-climbs with smatch 1.0.4, as published work does."""

    @property
    def weights(self) -> Weights | None:
        """None if they are to be tuned."""
        return None if isinstance(self.mix, list) else self.mix or CYCLE

    @property
    def scores(self) -> list[ScoreName]:
        """Those that may count."""
        weights = self.weights or dict.fromkeys(self.mix or (), 1.0)
        return [name for name in get_args(ScoreName) if weights.get(name)]

    @model_validator(mode="after")
    def _has_the_parser_that_it_needs(self) -> Self:
        if not self.scores:
            raise ValueError("every weight in `mix` is 0, so no score would count. Raise one")
        if needed := sorted(FROM_PARSER.intersection(self.scores)):
            if self.parser is None:
                raise ValueError(
                    f"the score `{needed[0]}` needs a `parser`. Name one, or give a `mix` without it"
                )
            if "channel" in needed and isinstance(self.parser, AmrlibParser | CommandParser):
                raise ValueError(
                    "only a parser that amr2text trained gives the `channel` score. Use `smatch`"
                )
        elif self.parser is not None:
            raise ValueError("no score in `mix` uses the `parser`. Remove it, or add `channel` or `smatch`")
        return self
