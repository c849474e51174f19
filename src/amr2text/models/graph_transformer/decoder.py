"""The sentence decoder with copying, eq. 9 to 15.

B is the number of graphs, K of sentences a graph, T of tokens, N of nodes in the largest graph,
V of words, and D is the width. Training has K = 1, and each step of the search has T = 1.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from amr2text.models.graph_transformer.layers import feed_forward, layer_norm
from amr2text.settings.graph import GraphSettings


@dataclass
class Memory:
    """What the decoder attends to. The sentences of a graph share one copy of its nodes."""

    nodes: list[Tensor]
    """For each layer, the nodes' keys and values: [B, 2, heads, N, D / heads]."""
    real: Tensor
    """[B, N], false on padding."""
    copies: Tensor
    """[B, N] The token that copying each node gives, below V + N."""
    words: list[Tensor]
    """For each layer, the keys and values of the tokens so far: [B, K, 2, heads, T, D / heads]."""


def positions(start: int, count: int, width: int, device: torch.device) -> Tensor:
    """The sinusoids of Vaswani et al. (2017): [count, width]."""
    rates = 10_000 ** (-torch.arange(0, width, 2, device=device) / width)
    angles = torch.arange(start, start + count, device=device)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :width]


class Attention(nn.Module):
    """MHAtt. It gives its weights too, since they are the copy probabilities."""

    def __init__(self, settings: GraphSettings) -> None:
        super().__init__()
        self.heads = settings.heads
        self.query, self.key, self.value, self.output = (
            nn.Linear(settings.width, settings.width) for _ in range(4)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(-2, -3)  # type: ignore[no-any-return]

    def keys_and_values(self, states: Tensor) -> Tensor:
        """[..., S, D] to [..., 2, heads, S, D / heads]."""
        return torch.stack([self._by_head(self.key(states)), self._by_head(self.value(states))], dim=-4)

    def forward(self, states: Tensor, keys_and_values: Tensor, visible: Tensor) -> tuple[Tensor, Tensor]:
        """Give the outputs [..., T, D] and the weights [..., heads, T, S]."""
        keys, values = keys_and_values.unbind(-4)
        scores = self._by_head(self.query(states)) @ keys.mT / math.sqrt(keys.shape[-1])
        weights = scores.float().masked_fill(~visible, -math.inf).softmax(-1)
        mixed = (self.dropout(weights) @ values).transpose(-2, -3).flatten(-2)
        return self.dropout(self.output(mixed)), weights


class DecoderLayer(nn.Module):
    def __init__(self, settings: GraphSettings) -> None:
        super().__init__()
        self.to_words, self.to_nodes = Attention(settings), Attention(settings)
        self.feed_forward = feed_forward(settings)
        self.norms = nn.ModuleList(layer_norm(settings) for _ in range(3))

    def forward(self, states: Tensor, past: Tensor | None, nodes: Tensor, real: Tensor) -> tuple[Tensor, ...]:
        """Update states [B, K, T, D]. Give also their weights on the nodes, and `past` with them added."""
        words = self.to_words.keys_and_values(states)
        if past is not None:
            words = torch.cat([past, words], dim=-2)
        new, known = states.shape[2], words.shape[-2]
        earlier = torch.ones(new, known, dtype=torch.bool, device=states.device).tril(known - new)
        states = self.norms[0](self.to_words(states, words, earlier)[0] + states)  # eq. 10

        read, weights = self.to_nodes(states.flatten(1, 2), nodes, real[:, None, None])
        states = self.norms[1](read.view_as(states) + states)  # eq. 11
        return self.norms[2](self.feed_forward(states) + states), weights, words  # [B, heads, K * T, N]


class SentenceDecoder(nn.Module):
    run: Callable[..., Any] = operator.call
    """Applies a layer."""

    def __init__(self, settings: GraphSettings, vocabulary_size: int) -> None:
        super().__init__()
        width = settings.width
        self.layers = nn.ModuleList(DecoderLayer(settings) for _ in range(settings.decoder_layers))
        self.generate = nn.Linear(width, vocabulary_size)
        self.gate = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), nn.Linear(width, 1))

    def remember(self, nodes: Tensor, real: Tensor, copies: Tensor) -> Memory:
        """Prepare to attend to node states [B, N, D]."""
        to_nodes = (layer.to_nodes for layer in self.layers if isinstance(layer, DecoderLayer))
        return Memory([attention.keys_and_values(nodes) for attention in to_nodes], real, copies, [])

    def forward(self, embedded: Tensor, memory: Memory) -> Tensor:
        """Give the next token's probabilities [B, K, T, V + N] after each of the tokens [B, K, T, D].

        Unlike in the paper, the N extra places let a label outside the vocabulary be copied as itself.
        """
        start = memory.words[0].shape[-2] if memory.words else 0
        states = embedded + positions(start, *embedded.shape[2:], device=embedded.device)  # type: ignore[misc]  # eq. 9
        pasts, memory.words = memory.words, []
        for layer, past, nodes in zip_longest(self.layers, pasts, memory.nodes):
            states, weights, words = self.run(layer, states, past, nodes, memory.real)
            memory.words.append(words)
        generated = self.generate(states).float().softmax(-1)  # [B, K, T, V], eq. 12
        gate = self.gate(torch.cat([states, embedded], dim=-1)).float()  # eq. 13, before its sigmoid
        copied = weights.mean(1).unflatten(1, embedded.shape[1:3])  # [B, K, T, N], eq. 14
        tokens = memory.copies[:, None, None].expand_as(copied)
        extended = F.pad(gate.sigmoid() * generated, (0, copied.shape[-1]))
        return extended.scatter_add_(-1, tokens, (-gate).sigmoid() * copied)  # eq. 15
