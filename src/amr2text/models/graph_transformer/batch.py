"""A batch of graphs as one graph: N nodes and E edges in all, with no padding."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from amr2text.models.graph_transformer.vocabulary import EncodedGraph


class GraphBatch:
    def __init__(self, graphs: Sequence[EncodedGraph], device: torch.device) -> None:
        self._graphs, self._device = graphs, device
        sizes = np.array([len(graph) for graph in graphs])
        starts = sizes.cumsum() - sizes
        self.sizes, self.starts = self._joined([sizes]), self._joined([starts])  # [B]
        self.copies = self._joined([graph.copies for graph in graphs])  # [N]
        self.graph_of = self._joined([np.arange(len(graphs)).repeat(sizes)])  # [N]
        edges = [graph.edges + [[start], [start], [0]] for graph, start in zip(graphs, starts, strict=True)]  # noqa: RUF005
        self.sources, self.targets, self.roles = self._joined(edges)  # [E] each
        self.real = torch.arange(int(sizes.max()), device=device) < self.sizes[:, None]  # [B, most nodes]

    def _joined(self, arrays: Sequence[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate(arrays, axis=-1)).to(self._device, torch.long)

    def padded(self, values: Tensor, real: Tensor | None = None) -> Tensor:
        """Turn values [N, ...] of the nodes into [B, most nodes, ...], with zeros where `real` is false."""
        real = self.real if real is None else real
        padded: Tensor = values.new_zeros((*real.shape, *values.shape[1:]))
        padded[real] = values
        return padded

    @cached_property
    def real_edges(self) -> Tensor:
        """[B, most edges] What `real` is to nodes."""
        counts = np.array([graph.edges.shape[1] for graph in self._graphs])
        return torch.from_numpy(np.arange(counts.max()) < counts[:, None]).to(self._device)

    @cached_property
    def pairs(self) -> tuple[Tensor, Tensor]:
        """Every ordered pair of nodes within a graph, row by row: [P] each."""
        first, within = self.real[self.graph_of].nonzero(as_tuple=True)
        return first, self.starts[self.graph_of[first]] + within

    @cached_property
    def edge_pairs(self) -> Tensor:
        """[E] The place of each edge in `pairs`."""
        row_lengths = self.sizes[self.graph_of]
        row_starts = row_lengths.cumsum(0) - row_lengths
        places: Tensor = row_starts[self.sources] + self.targets - self.starts[self.graph_of[self.targets]]
        return places

    @cached_property
    def distances(self) -> Tensor:
        """[P] The distance of each of the `pairs`."""
        return self._joined([np.asarray(graph.distances).ravel() for graph in self._graphs])
