"""The settings of a model of any family."""

from typing import Annotated

from pydantic import Field

from amr2text.settings.backbones import CausalSettings, Seq2SeqSettings
from amr2text.settings.graph import GraphSettings

AnyModel = Annotated[CausalSettings | Seq2SeqSettings | GraphSettings, Field(discriminator="family")]
