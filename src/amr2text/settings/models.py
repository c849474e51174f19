"""What is trained."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from amr2text.settings.base import Settings
from amr2text.settings.training import Seq2SeqTrainSettings, TrainSettings

Form = Literal["penman", "dfs", "no-edges", "nodes", "bracketed"]


class ModelSettings(Settings):
    """What every family has."""

    family: str
    """The kind of network."""
    task: Literal["generate", "parse"] = "generate"
    """Graph to sentence, or sentence to graph."""
    input: Form = "penman"
    """How a graph is written for the model. A parser writes `bracketed`."""
    targets: Literal["raw", "tokenised"] = "raw"
    """Train on sentences as they are written, or on their tokens."""
    cased: bool = True
    """Keep the sentences' case."""
    seeds: tuple[Annotated[int, Field(ge=0, lt=2**32)], ...] = Field(default=(42,), min_length=1)
    """The model is trained once for each."""
    train: TrainSettings = TrainSettings()
    """The training loop's settings."""

    @field_validator("seeds", mode="before")
    @classmethod
    def _seeds_are_listed(cls, seeds: Any) -> Any:
        if isinstance(seeds, str | int):
            raise ValueError(f"list the seeds themselves, as in [{seeds}] or [1, 2, 3]")
        return seeds

    @model_validator(mode="before")
    @classmethod
    def _parsers_write_brackets(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("task") == "parse":
            return {"input": "bracketed", **given}
        return given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.task == "parse" and self.input != "bracketed":
            raise ValueError("a parser writes the bracketed form. Remove `input`")
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("a seed is listed twice. Remove one")
        return self

    @property
    def sentence_column(self) -> str:
        """The shards' column that holds this model's sentences."""
        return "sentence" if self.targets == "raw" else "tokens"


class BackboneSettings(ModelSettings):
    """What the families that fine-tune a Hugging Face model have."""

    backbone: str = Field(min_length=1)
    """A Hugging Face model's name, or a folder that holds one."""
    revision: str = "main"
    """A branch, tag or commit of the backbone."""
    embeddings: Literal["frozen", "new", "all"] = "frozen"
    """Which token embeddings learn: none, those of the added tokens, or all."""
    window: int | None = Field(default=None, ge=16)
    """The most tokens that the model sees. By default, all that the backbone allows."""


class CausalSettings(BackboneSettings):
    """GPT-too: a language model reads the graph and goes on with the sentence."""

    family: Literal["causal"]
    loss: Literal["joint", "conditional"] = "joint"
    """Predict the graph as well as the sentence, or the sentence alone."""


class Seq2SeqSettings(BackboneSettings):
    """An encoder-decoder."""

    family: Literal["seq2seq"]
    embeddings: Literal["frozen", "new", "all"] = "new"
    train: Seq2SeqTrainSettings = Seq2SeqTrainSettings()


AnyModel = Annotated[CausalSettings | Seq2SeqSettings, Field(discriminator="family")]
