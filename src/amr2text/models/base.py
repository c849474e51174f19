"""The interface of a model family. Training, search and rescoring know nothing else."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

from torch import Tensor, nn

from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.model import ModelSettings

Source = Any
"""An input as its family encodes it. To all others it is token ids that can be counted and listed."""


@dataclass(frozen=True, slots=True)
class Example:
    """A training pair as token ids, without start, separator or end tokens."""

    id: str
    source: Source
    target: Sequence[int]

    def __len__(self) -> int:
        return len(self.source) + len(self.target)


class Decoder(Protocol):
    """A batch of B inputs that the search steps through, K outputs an input."""

    def start(self) -> Tensor:
        """Read the inputs, and give the logits of the first token: [B, 1, V]."""

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        """Give the logits [B, K, V] that follow `tokens` [B, K].

        Token (b, k) continues output `parents[b, k]` of input b in the previous call.
        """

    def keep(self, inputs: Tensor) -> None:
        """Go on with only these inputs, in this order. It is cheapest when most keep their place."""


class Model(nn.Module, ABC):
    """Turns pairs into losses, and inputs into a decoder."""

    settings: ModelSettings
    end: int
    """The token that ends an output."""
    banned: list[int]
    """Tokens that an output never holds."""
    length_ratio: float = 1.0
    """Output tokens for each input token. Nine training pairs in ten have no more."""
    reverse_length_ratio: float | None = None
    """The same for parsing, if the model does both tasks."""
    length_reward: float = 0.0
    """What a token of its greedy dev sentences costs in log-probability, on average."""
    survives_float16: bool = True
    """Whether its activations stay within that type's range."""

    @classmethod
    @abstractmethod
    def create(cls, settings: Any, pairs: Iterable[tuple[Any, str]], start: Path | None = None) -> Self:
        """Make a model ready to train on these graphs, in its forms, and their sentences.

        `start` is the folder of an earlier model like it.
        """

    @classmethod
    @abstractmethod
    def load(cls, settings: Any, folder: Path) -> Self:
        """Read what `save` wrote."""

    @abstractmethod
    def save(self, folder: Path, decode: DecodeSettings) -> None:
        """Write weights and vocabulary."""

    @abstractmethod
    def encode_source(self, source: Any) -> Source:
        """Turn an input into tokens."""

    @abstractmethod
    def encode_target(self, target: str, source: Source) -> list[int]:
        """Turn an output into tokens."""

    @abstractmethod
    def decode_target(self, tokens: Sequence[int], source: Source) -> str:
        """Turn tokens back into an output."""

    @abstractmethod
    def room(self, source_length: int) -> int:
        """The most output tokens that can follow an input. Negative if the input alone is too long."""

    @abstractmethod
    def fits(self, source_length: int) -> bool:
        """Whether an input leaves enough room for its output."""

    @abstractmethod
    def weight(self, example: Example) -> int:
        """How many terms the example adds to the losses."""

    @abstractmethod
    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        """Give named losses, each a sum. Training minimises their total over the total `weight`."""

    @abstractmethod
    def decoder(self, sources: Sequence[Source]) -> Decoder:
        """Prepare to generate from a batch of inputs."""

    @abstractmethod
    def recompute_activations(self, options: dict[str, Any]) -> None:
        """From now on, train each layer through `torch.utils.checkpoint`, with these options."""

    def directions(self) -> list["Model"]:
        """One model for each task, on the same weights. A parser comes last."""
        return [self]

    def respell(self, text: str) -> str:
        """Give a text as the model reads and writes it."""
        return text

    def trains_on(self, example: Example) -> bool:
        """Whether a pair is short enough to train on."""
        return len(example.target) <= self.room(len(example.source))

    def accuracies(self, sources: Sequence[Source]) -> dict[str, float]:
        """How well the model does its auxiliary tasks on these inputs, if it has any."""
        return {}

    def set_length_reward(self, outputs: Sequence[tuple[float, int]]) -> None:
        """Take the log-probability and the length of each greedy dev sentence."""
        self.length_reward = -sum(log_prob for log_prob, _ in outputs) / max(1, sum(n for _, n in outputs))

    def expected_length(self, source_length: int) -> int:
        """A generous guess at the output's length in tokens."""
        return math.ceil(self.length_ratio * source_length)
