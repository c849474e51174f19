"""Steps the sentence decoder under the search, with cached keys and values."""

from collections.abc import Callable

import torch
from torch import Tensor

from amr2text.models.graph_transformer.decoder import Memory
from amr2text.models.graph_transformer.vocabulary import START


class CachedDecoder:
    def __init__(self, predict: Callable[[Tensor, Memory], Tensor], memory: Memory) -> None:
        """Take a function from tokens [B, K, T] to the probabilities [B, K, T, V] of the next ones."""
        self._predict, self._memory = predict, memory

    def start(self) -> Tensor:
        return self._run(torch.full_like(self._memory.copies[:, :1], START))

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        inputs = torch.arange(len(tokens), device=tokens.device)[:, None]
        self._memory.words = [layer[inputs, parents] for layer in self._memory.words]
        return self._run(tokens)

    def keep(self, inputs: Tensor) -> None:
        old = self._memory
        nodes, words = ([layer[inputs] for layer in layers] for layers in (old.nodes, old.words))
        self._memory = Memory(nodes, old.real[inputs], old.copies[inputs], words)

    def _run(self, tokens: Tensor) -> Tensor:
        return self._predict(tokens[..., None], self._memory)[:, :, 0].log()
