"""The graph encoder, eq. 2 to 8. It works on edge lists, so its cost follows the number of edges.

N is the number of nodes, E of edges, L of edge labels, K of heads, and D is the width.
"""

import operator
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from amr2text.models.graph_transformer.batch import GraphBatch
from amr2text.models.graph_transformer.layers import feed_forward, layer_norm
from amr2text.settings.graph import GraphSettings


def segment_softmax(scores: Tensor, segments: Tensor, count: int) -> Tensor:
    """A softmax of scores [E, K] over the rows that share a segment.

    >>> segment_softmax(torch.tensor([[900.0], [5.0], [900.0]]), torch.tensor([2, 0, 2]), 3).flatten()
    tensor([0.5000, 1.0000, 0.5000])
    """
    zeros = scores.new_zeros(count, scores.shape[1])
    index = segments[:, None].expand_as(scores)
    peaks = zeros.scatter_reduce(0, index, scores.detach(), "amax", include_self=False)
    weights = (scores - peaks[segments]).exp()
    return weights / zeros.index_add(0, segments, weights).index_select(0, segments)


class GraphAttention(nn.Module):
    """Additive multi-head attention over each node's edges of one direction, eq. 2 to 5.

    W_1 [h_i; h_j; x] is a sum of three products, and W_3 [h_j; x] of two. So each node and each
    label is projected once, and the edges only gather.
    """

    def __init__(self, settings: GraphSettings) -> None:
        super().__init__()
        self.heads, self.width = heads, width = settings.heads, settings.width
        self.centre = nn.Linear(width, heads * width, bias=False)  # its part of W_1
        self.neighbour = nn.Linear(width, (heads + 1) * width, bias=False)  # its parts of W_1 and W_3
        self.label = nn.Linear(width, (heads + 1) * width, bias=False)  # the same
        self.score = nn.Parameter(nn.init.xavier_uniform_(torch.empty(heads, width)))  # W_2
        self.dropout = nn.Dropout(settings.dropout)

    def forward(
        self, nodes: Tensor, labels: Tensor, centre: Tensor, neighbour: Tensor, role: Tensor
    ) -> Tensor:
        """Take node states [N, D], label embeddings [L, D] and three edge lists [E]."""
        heads, width = self.heads, self.width
        edges = self.neighbour(nodes).index_select(0, neighbour) + self.label(labels).index_select(0, role)
        hidden, values = edges.split([heads * width, width], dim=1)
        hidden = (hidden + self.centre(nodes).index_select(0, centre)).unflatten(1, (heads, width))
        scores = (F.leaky_relu(hidden, 0.2) * self.score).sum(-1)  # [E, K], eq. 2 and 3
        weights = segment_softmax(scores.float(), centre, len(nodes))  # [E, K], eq. 4
        weighted = (weights[..., None] * values.unflatten(1, (heads, width // heads))).flatten(1)  # [E, D]
        sums = weighted.new_zeros(len(nodes), width).index_add(0, centre, weighted)  # eq. 5
        return self.dropout(sums)  # type: ignore[no-any-return]  # a node with no such edge gets zeros


class GraphLayer(nn.Module):
    def __init__(self, settings: GraphSettings) -> None:
        super().__init__()
        self.outgoing, self.incoming = GraphAttention(settings), GraphAttention(settings)
        self.combine = nn.Linear(3 * settings.width, settings.width)
        self.feed_forward, self.norm = feed_forward(settings), layer_norm(settings)

    def forward(self, nodes: Tensor, out_labels: Tensor, in_labels: Tensor, graphs: GraphBatch) -> Tensor:
        outgoing = self.outgoing(nodes, out_labels, graphs.sources, graphs.targets, graphs.roles)
        incoming = self.incoming(nodes, in_labels, graphs.targets, graphs.sources, graphs.roles)
        combined = self.combine(torch.cat([nodes, outgoing, incoming], dim=1))  # eq. 6
        updated: Tensor = self.norm(self.feed_forward(combined) + nodes)  # eq. 7
        return updated


class GraphEncoder(nn.Module):
    run: Callable[..., Any] = operator.call
    """Applies a layer."""

    def __init__(self, settings: GraphSettings, role_count: int) -> None:
        super().__init__()
        self.out_labels = nn.Parameter(0.1 * torch.randn(role_count, settings.width))
        self.in_labels = nn.Parameter(0.1 * torch.randn(role_count, settings.width))
        self.layers = nn.ModuleList(GraphLayer(settings) for _ in range(settings.encoder_layers))
        self.aggregate = nn.Linear((settings.encoder_layers + 1) * settings.width, settings.width)

    def forward(self, embedded: Tensor, graphs: GraphBatch) -> Tensor:
        """Turn the nodes' projected embeddings [N, D] of eq. 1 into their final states [N, D]."""
        states = [embedded]
        for layer in self.layers:
            states.append(self.run(layer, states[-1], self.out_labels, self.in_labels, graphs))
        final: Tensor = self.aggregate(torch.cat(states, dim=1))  # eq. 8
        return final
