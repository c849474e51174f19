"""How sentences are searched for."""

from typing import Any, Self

from pydantic import Field, model_validator

from amr2text.settings.base import Settings


class DecodeSettings(Settings):
    """Beam search, of which greedy is the narrowest case, or nucleus sampling."""

    beam: int = Field(default=5, ge=1, le=1000)
    """The beam's width, and the number of candidates kept. 1 is greedy."""
    length_reward: float | None = Field(default=None, ge=0)
    """Added to a candidate's log-probability for each token, up to the length expected for the input.
    By default a beam takes [the model's own](models.md#the-search), and greedy search and sampling none."""
    top_p: float | None = Field(default=None, gt=0, le=1)
    """Sample from the likeliest tokens that together hold this probability, instead of searching."""
    temperature: float = Field(default=1.0, gt=0)
    """Divides the logits before sampling."""
    samples: int = Field(default=1, ge=1, le=1000)
    """The number of distinct samples to draw."""
    seed: int = Field(default=0, ge=0)
    """Seeds the sampling."""
    max_length: int | None = Field(default=None, ge=1)
    """The most tokens in an output. By default, twice the expected length plus 20."""
    trim_repeats: bool = True
    """Collapse a phrase that repeats at the end of a sentence."""
    detokenize: bool = True
    """Join the tokens of a model with `targets: tokenised` into ordinary text."""
    tidy: bool = False
    """Close the spaces around punctuation, and drop quotes that enclose the sentence or lack a partner. For a
    model that learnt them from a corpus such as The Little Prince."""

    @model_validator(mode="before")
    @classmethod
    def _sampling_has_no_beam(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("top_p") is not None:
            return {"beam": 1, **given}
        return given

    @model_validator(mode="after")
    def _one_method(self) -> Self:
        if self.top_p is not None and self.beam > 1:
            raise ValueError("top_p samples and beam searches. Keep one of them")
        if self.top_p is None and (self.samples, self.temperature, self.seed) != (1, 1.0, 0):
            raise ValueError("samples, temperature and seed apply to sampling. Set top_p, or remove them")
        return self

    @property
    def width(self) -> int:
        """How many outputs of one input are worked on side by side."""
        return self.beam if self.top_p is None else self.samples


GREEDY = DecodeSettings(beam=1)
