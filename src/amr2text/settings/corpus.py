"""The `corpus` setting: where the graphs and their sentences come from."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator
from pydantic_core import PydanticCustomError

from amr2text.settings.base import Settings, UserPath

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)

CorpusName = Literal["starter", "little-prince"]


def _listed(value: Any) -> Any:
    if not value:
        raise PydanticCustomError("no_files", "name at least one file of graphs")
    return value if isinstance(value, list | tuple) else [value]


Files = Annotated[list[UserPath], BeforeValidator(_listed)]


class LdcCorpus(Settings):
    """One of the LDC's AMR releases, with its official split."""

    ldc: UserPath
    """The release's archive, or a folder at any level above its data."""

    alignments: bool = False
    """Read the alignment files, and take their tokens in place of JAMR's."""


class FileCorpus(Settings):
    """Any PENMAN files. Each split is a path, a pattern such as `train/*.txt`, or a list of these."""

    train: Files
    """The graphs that models learn from."""

    dev: Files
    """The graphs that choose the best epoch."""

    test: Files
    """The graphs that are only scored."""

    licence: str | None = None
    """The data's licence, for the model cards."""


def _one_kind(value: Any) -> Any:
    """Decide which kind of corpus is meant, so that a mistake gets one message and not one a kind."""
    if isinstance(value, LdcCorpus | FileCorpus) or value in get_args(CorpusName):
        return value
    if isinstance(value, Mapping):
        for kind in (LdcCorpus, FileCorpus):
            if value.keys() & kind.model_fields.keys():
                return kind.model_validate(value)
    raise PydanticCustomError(
        "corpus",
        "{given} is not a corpus. Write starter, little-prince, {ldc: PATH} "
        "or {train: FILES, dev: FILES, test: FILES}",
        {"given": repr(value)},
    )


Corpus = Annotated[CorpusName | LdcCorpus | FileCorpus, BeforeValidator(_one_kind)]
