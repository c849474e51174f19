"""Graph structure reconstruction (Wang et al. 2020, eq. 16 to 23), over any node states.

N is the number of nodes in the batch, E of edges, P of ordered pairs within graphs, L of edge
labels, and D is the width. Each loss is a sum over the batch's graphs.
"""

import math
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from amr2text.models.graph_transformer.batch import GraphBatch
from amr2text.settings.graph import ReconstructionSettings

FARTHEST = 13
"""The last class of distances, which stands for this many edges or more."""


class Answers(NamedTuple):
    """A head's answer to each of its questions, and the right one."""

    given: Tensor
    right: Tensor


class PairClassifier(nn.Module):
    """W MLP([h_i; h_j]) + b for all pairs, eq. 16 and 18."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.hidden, self.classify = nn.Linear(width, width), nn.Linear(width, classes)

    def forward(self, states: Tensor, graphs: GraphBatch) -> Tensor:
        """Give logits [P, classes]. Each node is projected once, and the last two layers act as one."""
        first, second = graphs.pairs
        pairs = self.first(states).index_select(0, first) + self.second(states).index_select(0, second)
        weight, bias = self.classify.weight @ self.hidden.weight, self.classify(self.hidden.bias)
        return F.linear(F.gelu(pairs), weight, bias).float()


class RelationHead(nn.Module):
    """Link prediction in its first form: which label, if any, leads from one node to another."""

    def __init__(self, width: int, role_count: int, non_edge_weight: float) -> None:
        super().__init__()
        self.classifier = PairClassifier(width, role_count + 1)
        self._non_adjacent, self._non_edge_weight = role_count, non_edge_weight

    def forward(self, states: Tensor, graphs: GraphBatch) -> Tensor:
        """Eq. 20."""
        log_probs = self.classifier(states, graphs).log_softmax(-1)  # [P, L + 1]
        weights = (self._non_edge_weight / _sizes_of_pairs(graphs)).index_fill(0, graphs.edge_pairs, 0)
        edges, non_edges = (
            log_probs[graphs.edge_pairs, graphs.roles],
            weights * log_probs[:, self._non_adjacent],
        )
        loss: Tensor = -edges.sum() - non_edges.sum()
        return loss

    def answers(self, states: Tensor, graphs: GraphBatch) -> dict[str, Answers]:
        given = self.classifier(states, graphs).argmax(-1)
        right = torch.full_like(given, self._non_adjacent).index_put((graphs.edge_pairs,), graphs.roles)
        return {
            "link": Answers(given[graphs.edge_pairs], graphs.roles),
            "link_all_pairs": Answers(given, right),
        }


class PointerHead(nn.Module):
    """Link prediction in its second form: given a node and a label, point at the edge's other end.

    As printed, eq. 17 puts the label of (i, k) into the key, which non-edges lack and which would
    give the answer away. So the given label is part of the query, as in the authors' code.
    """

    def __init__(self, width: int, role_count: int) -> None:
        super().__init__()
        self.labels = nn.Parameter(0.1 * torch.randn(role_count, width))
        self.key = nn.Linear(width, width, bias=False)
        self.to_target, self.to_source = (
            nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, width)) for _ in range(2)
        )

    def _point(self, states: Tensor, graphs: GraphBatch) -> tuple[Tensor, Tensor]:
        """Give scores [2E, most nodes] for each edge's target and source, and their numbers in the graph."""
        labels = self.labels.index_select(0, graphs.roles)
        queries = [
            query(torch.cat([states.index_select(0, known), labels], dim=1))
            for query, known in ((self.to_target, graphs.sources), (self.to_source, graphs.targets))
        ]
        padded = graphs.padded(torch.stack(queries, dim=1), graphs.real_edges)  # [B, most edges, 2, D]
        keys = graphs.padded(self.key(states)) / math.sqrt(states.shape[1])
        scores = torch.einsum("betd,bnd->betn", padded, keys).float()  # eq. 17
        scores = scores.masked_fill(~graphs.real[:, None, None], -math.inf)[graphs.real_edges]
        ends = torch.stack([graphs.targets, graphs.sources], dim=1).flatten()
        return scores.flatten(0, 1), ends - graphs.starts[graphs.graph_of[ends]]

    def forward(self, states: Tensor, graphs: GraphBatch) -> Tensor:
        """Eq. 21, and the same for sources."""
        return F.cross_entropy(*self._point(states, graphs), reduction="sum")

    def answers(self, states: Tensor, graphs: GraphBatch) -> dict[str, Answers]:
        scores, right = self._point(states, graphs)
        return {"link": Answers(scores.argmax(-1), right)}


class DistanceHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.classifier = PairClassifier(width, FARTHEST + 1)

    def forward(self, states: Tensor, graphs: GraphBatch) -> Tensor:
        """Eq. 22."""
        right = graphs.distances.clamp(max=FARTHEST)
        losses = F.cross_entropy(self.classifier(states, graphs), right, reduction="none")
        return (losses / _sizes_of_pairs(graphs)).sum()

    def answers(self, states: Tensor, graphs: GraphBatch) -> dict[str, Answers]:
        given = self.classifier(states, graphs).argmax(-1)
        return {"distance": Answers(given, graphs.distances.clamp(max=FARTHEST))}


def _sizes_of_pairs(graphs: GraphBatch) -> Tensor:
    """[P] The number of nodes in each pair's graph."""
    return graphs.sizes[graphs.graph_of[graphs.pairs[0]]]


class Reconstruction(nn.Module):
    """The heads that the settings switch on."""

    def __init__(self, settings: ReconstructionSettings, width: int, role_count: int) -> None:
        super().__init__()
        self._weights = {"link": settings.link_weight, "distance": settings.distance_weight}
        self._heads: dict[str, RelationHead | PointerHead | DistanceHead] = {}
        if settings.link == "relation":
            self._heads["link"] = RelationHead(width, role_count, settings.non_edge_weight)
        elif settings.link == "pointer":
            self._heads["link"] = PointerHead(width, role_count)
        if settings.distance:
            self._heads["distance"] = DistanceHead(width)
        self.heads = nn.ModuleDict(self._heads)

    def forward(self, states: Tensor, graphs: GraphBatch) -> dict[str, Tensor]:
        """Give the terms that eq. 23 adds to the generation loss, from node states [N, D]."""
        return {name: self._weights[name] * head(states, graphs) for name, head in self._heads.items()}

    def answers(self, states: Tensor, graphs: GraphBatch) -> dict[str, Answers]:
        return {name: a for head in self._heads.values() for name, a in head.answers(states, graphs).items()}


def accuracies(batches: list[dict[str, Answers]]) -> dict[str, float]:
    """Pool batches into each task's accuracy, and that of always giving its commonest answer: 0 to 100."""
    scores = {}
    for name in batches[0] if batches else ():
        given, right = map(torch.cat, zip(*(batch[name] for batch in batches), strict=True))
        if len(right):
            scores[f"{name}_accuracy"] = 100 * int((given == right).sum()) / len(right)
            scores[f"{name}_majority"] = 100 * int(right.bincount().max()) / len(right)
    return scores
