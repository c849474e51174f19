"""What the settings of every model family have."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from amr2text.settings.base import Settings
from amr2text.settings.training import TrainSettings


class ModelSettings(Settings):
    family: str
    """The kind of network."""
    task: Literal["generate", "parse"] = "generate"
    """Graph to sentence, or sentence to graph."""
    input: str
    """The shards' column that holds this model's graphs."""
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

    @field_validator("seeds")
    @classmethod
    def _seeds_differ(cls, seeds: tuple[int, ...]) -> tuple[int, ...]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("a seed is listed twice. Remove one")
        return seeds

    @property
    def sentence_column(self) -> str:
        """The shards' column that holds this model's sentences."""
        return "sentence" if self.targets == "raw" else "tokens"
