"""What the settings of every model family have."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from amr2text.settings.base import Settings
from amr2text.settings.training import TrainSettings

OWN_CORPUS = "train"
"""In `mix`, the name of the experiment's own training split."""


class AugmentSettings(Settings):
    """Changes to the training pairs, drawn anew in each epoch."""

    shuffle: float = Field(default=0, ge=0, le=1)
    """The share of pairs whose branches are put in random order."""
    swap: float = Field(default=0, ge=0, le=1)
    """The share of pairs whose names and numbers are changed, in graph and sentence together."""

    @property
    def is_on(self) -> bool:
        return bool(self.shuffle or self.swap)


class ModelSettings(Settings):
    inherited: ClassVar[tuple[str, ...]]
    """The settings that a model must share with the one that it starts from."""

    family: str
    """The kind of network: `causal` (GPT-too), `seq2seq` or `graph`."""
    task: Literal["generate", "parse", "both"] = "generate"
    """`generate` (graph to sentence), `parse` (sentence to graph), or `both` in one model."""
    input: str
    """The form in which the model reads a graph."""
    targets: Literal["raw", "tokenised"] = "raw"
    """Train on sentences as they are written, or on their tokens, which are joined again in the output."""
    cased: bool = True
    """Keep the sentences' case."""
    seeds: tuple[Annotated[int, Field(ge=0, lt=2**32)], ...] = Field(default=(42,), min_length=1)
    """The model is trained once for each. A parser is trained with its first alone."""
    mix: dict[str, Annotated[float, Field(ge=0, le=100)]] = Field(default_factory=dict)
    """The weight of each of the `corpora` to train on: how many passes over it an epoch makes. `train`,
    the experiment's own training split, has 1 unless it is listed."""
    start: str | None = None
    """Another model of the config, whose trained weights this one starts from."""
    augment: AugmentSettings = AugmentSettings()
    """Changes to the training pairs."""
    train: TrainSettings = TrainSettings()
    """The training loop's settings."""

    @field_validator("seeds", mode="before")
    @classmethod
    def _seeds_are_listed(cls, seeds: Any) -> Any:
        if isinstance(seeds, str | int):
            raise ValueError(f"list the seeds themselves, as in [{seeds}] or [1, 2, 3]")
        return seeds

    @field_validator("seeds")
    @classmethod
    def _seeds_differ(cls, seeds: tuple[int, ...]) -> tuple[int, ...]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is listed twice. Remove one")
        return seeds

    @field_validator("mix")
    @classmethod
    def _something_is_mixed(cls, mix: dict[str, float]) -> dict[str, float]:
        if mix.get(OWN_CORPUS) == 0 and not any(mix.values()):
            raise ValueError("every weight is 0, which leaves nothing to train on. Raise one")
        return mix

    @property
    def weights(self) -> dict[str, float]:
        """The corpora that are trained on."""
        weights = {OWN_CORPUS: 1.0} | self.mix
        return {name: weight for name, weight in weights.items() if weight}

    @property
    def forms(self) -> tuple[str, ...]:
        """The shards' columns that hold this model's graphs, one for each of its directions."""
        return (self.input,)

    @property
    def columns(self) -> tuple[str, ...]:
        """All that training reads of a pair."""
        return (*dict.fromkeys(self.forms), self.sentence_column, *["graph"] * self.augment.is_on)

    def does(self, task: str) -> bool:
        return self.task in (task, "both")

    @property
    def sentence_column(self) -> str:
        """The shards' column that holds this model's sentences."""
        return "sentence" if self.targets == "raw" else "tokens"
