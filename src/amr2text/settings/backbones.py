"""The families that fine-tune a Hugging Face model."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from amr2text.settings.base import Settings
from amr2text.settings.graph import ReconstructionSettings
from amr2text.settings.model import ModelSettings
from amr2text.settings.training import Seq2SeqTrainSettings, Share

_WITH_STRUCTURE = ("penman", "pointers", "compact", "bracketed")


class LoraSettings(Settings):
    """Low-rank adapters (Hu et al. 2022) on every linear layer but the output one."""

    rank: int = Field(default=16, ge=1)
    """The rank of each adapter."""
    alpha: float = Field(default=32, gt=0)
    """An adapter's output is scaled by `alpha` over `rank`."""
    dropout: Share = 0.0
    """The rate on each adapter's input."""


class BackboneSettings(ReconstructionSettings, ModelSettings):
    inherited = ("family", "backbone", "revision")

    input: Literal["penman", "compact", "pointers", "dfs", "no-edges", "nodes", "bracketed"] = "penman"
    """How a graph is [written](graphs.md#forms) for the model. A parser writes `bracketed`."""
    backbone: str = Field(min_length=1)
    """A Hugging Face model's name, or a folder that holds one."""
    revision: str = "main"
    """A branch, tag or commit of the backbone."""
    embeddings: Literal["frozen", "new", "all"] = "frozen"
    """Which token embeddings learn: none, those of the added tokens (`new`), or `all`."""
    window: int | None = Field(default=None, ge=16)
    """The most tokens that the model sees. By default, all that the backbone allows; 1,024 for T5."""
    lora: LoraSettings | None = None
    """Train adapters in place of the backbone's layers. They are merged into the saved weights."""
    link: Literal["relation", "pointer", "none"] = "none"
    distance: bool = False

    @property
    def reconstructs(self) -> bool:
        return self.link != "none" or self.distance

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.input, "bracketed") if self.task == "both" else (self.input,)

    @model_validator(mode="before")
    @classmethod
    def _parsers_write_brackets(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("task") == "parse":
            if given.get("input", "bracketed") != "bracketed":
                raise ValueError("a parser writes the bracketed form. Remove `input`")
            return {**given, "input": "bracketed"}
        return given

    @model_validator(mode="after")
    def _parses_keep_their_order(self) -> Self:
        if self.augment.shuffle and self.task != "generate" and self.input == "bracketed":
            raise ValueError(
                "`shuffle` is for a graph that is read, and this form is also written. Remove it"
            )
        return self

    @model_validator(mode="after")
    def _heads_need_nodes(self) -> Self:
        if self.reconstructs and (self.task != "generate" or self.input not in _WITH_STRUCTURE):
            raise ValueError(
                f"`link` and `distance` need `task: generate`, "
                f"and one of the inputs {', '.join(_WITH_STRUCTURE)}"
            )
        return self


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
