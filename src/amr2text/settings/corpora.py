"""The `corpora` setting: more data for models to train on."""

from typing import Annotated

from pydantic import Field, Tag

from amr2text.settings.base import Settings, by_key
from amr2text.settings.corpus import Files
from amr2text.settings.rescoring import AnyParser


class GoldData(Settings):
    """Annotated pairs."""

    graphs: Files
    """PENMAN files with their sentences: a path, a pattern, or a list of these."""
    licence: str | None = None
    """The data's licence, for the model cards."""


class SilverData(Settings):
    """Plain text, with the graphs that a parser gives it."""

    text: Files
    """Files of one sentence a line, or AMR files whose sentences alone are taken."""
    parser: AnyParser
    """Parses the text. It is given as for rescoring."""
    generator: str | None = None
    """A model that turns each parse back into a sentence. Without one, only faulty parses are left out."""
    least_chrf: float = Field(default=50, ge=0, le=100)
    """A pair is kept if the generator's sentence has this chrF++ against the original."""
    sentences_per_job: int = Field(default=10_000, ge=1)
    """A longer text is parsed by several jobs."""
    licence: str | None = None
    """The data's licence, for the model cards."""


MoreData = Annotated[
    Annotated[GoldData, Tag("from graphs")] | Annotated[SilverData, Tag("from text")],
    by_key("graphs", "text", message="Give {graphs: FILES} or {text: FILES, parser: PARSER}"),
]
