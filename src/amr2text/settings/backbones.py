"""The families that fine-tune a Hugging Face model."""

from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from amr2text.settings.model import ModelSettings
from amr2text.settings.training import Seq2SeqTrainSettings


class BackboneSettings(ModelSettings):
    architectures: ClassVar[tuple[str, ...]]
    """The model types that the family's decoder is known to step correctly."""

    input: Literal["penman", "dfs", "no-edges", "nodes", "bracketed"] = "penman"
    """How a graph is written for the model. A parser writes `bracketed`."""
    backbone: str = Field(min_length=1)
    """A Hugging Face model's name, or a folder that holds one."""
    revision: str = "main"
    """A branch, tag or commit of the backbone."""
    embeddings: Literal["frozen", "new", "all"] = "frozen"
    """Which token embeddings learn: none, those of the added tokens, or all."""
    window: int | None = Field(default=None, ge=16)
    """The most tokens that the model sees. By default, all that the backbone allows."""

    @model_validator(mode="before")
    @classmethod
    def _parsers_write_brackets(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("task") == "parse":
            if given.get("input", "bracketed") != "bracketed":
                raise ValueError("a parser writes the bracketed form. Remove `input`")
            return {**given, "input": "bracketed"}
        return given


class CausalSettings(BackboneSettings):
    """GPT-too: a language model reads the graph and goes on with the sentence."""

    architectures = ("gpt2", "llama")
    family: Literal["causal"]
    loss: Literal["joint", "conditional"] = "joint"
    """Predict the graph as well as the sentence, or the sentence alone."""


class Seq2SeqSettings(BackboneSettings):
    """An encoder-decoder."""

    architectures = ("t5", "bart")
    family: Literal["seq2seq"]
    embeddings: Literal["frozen", "new", "all"] = "new"
    train: Seq2SeqTrainSettings = Seq2SeqTrainSettings()
