"""The graph transformer's link and distance heads, over a backbone's states of the nodes' last tokens."""

from array import array
from collections.abc import Sequence

import numpy as np
import torch.nn.functional as F
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from torch import Tensor, nn

from amr2text.models.graph_transformer.batch import GraphBatch
from amr2text.models.graph_transformer.vocabulary import UNKNOWN_ROLE, EncodedGraph
from amr2text.models.reconstruction import FARTHEST, Reconstruction
from amr2text.models.vocabulary import POINTER, ROLE, Vocabulary, words_of
from amr2text.settings.graph import ReconstructionSettings

MOST_NODES = 256
"""The heads see no more of a graph, since their work is the square of that."""


class GraphTokens(array):  # type: ignore[type-arg]
    """A linearised graph's token ids, and its structure. `graph.copies` holds each node's position."""

    graph: EncodedGraph


def written_structure(words: Sequence[str]) -> tuple[list[int], list[tuple[int, int, str]]]:
    """Find the word that labels each node, and the edges. A re-entrancy with no variable is a new node.

    >>> written_structure(words_of("(w / want :0 (b / boy) :1 (g / go :0 b :polarity -))"))
    ([2, 6, 10, 14], [(0, 1, ':0'), (0, 2, ':1'), (2, 1, ':0'), (2, 3, ':polarity')])
    """
    places: list[int] = []
    nodes: dict[str | int, int] = {}  # by variable, or by place
    edges, open_nodes = [], list[int]()
    declared = {words[at - 1].lstrip("(") for at, word in enumerate(words) if word == "/"}
    for start in (at for at in range(len(words)) if at == 0 or ROLE.fullmatch(words[at - 1])):
        opens, at = words[start][0] == "(", start + (words[start] == "(")
        name = words[at].strip("()")
        is_variable = name in declared or POINTER.fullmatch(name)
        if (node := nodes.setdefault(name if is_variable else at, len(places))) == len(places):
            places.append(at)
        if opens and is_variable:
            places[node] = at + (2 if words[at + 1] == "/" else 1)
        if open_nodes:
            edges.append((open_nodes[-1], node, words[start - 1]))
        open_nodes += [node] * opens
        while at < len(words) and not ROLE.fullmatch(words[at]):
            del open_nodes[max(0, len(open_nodes) - (len(words[at]) - len(words[at].rstrip(")")))) :]
            at += 1
    return places, edges


class NodeHeads(nn.Module):
    def __init__(self, settings: ReconstructionSettings, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._roles = {role: id_ for id_, role in enumerate(sorted(vocabulary.roles), UNKNOWN_ROLE + 1)}
        self.reconstruction = Reconstruction(settings, width, len(self._roles) + 1)

    def encode(self, graph: str) -> GraphTokens:
        places, edges = written_structure(words_of(graph))
        places, ends = places[:MOST_NODES], self._vocabulary.word_ends(graph)
        kept = [(s, t, self._roles.get(r, UNKNOWN_ROLE)) for s, t, r in edges if max(s, t) < MOST_NODES]
        table = np.array(kept, dtype=np.int32).reshape(-1, 3).T
        adjacent = coo_array((np.ones(len(kept)), table[:2]), shape=(len(places), len(places))).tocsr()
        distances = shortest_path(adjacent, directed=False, unweighted=True).clip(max=FARTHEST)
        tokens = GraphTokens("i", self._vocabulary.encode_graph(graph))
        positions = np.array([ends[place] for place in places], dtype=np.int32)
        tokens.graph = EncodedGraph(positions, (), table, distances.astype(np.uint8))
        return tokens

    def forward(self, states: Tensor, sources: Sequence[GraphTokens]) -> dict[str, Tensor]:
        """Give the heads' losses from the states [B, T, D] of the sources' tokens."""
        graphs = GraphBatch([source.graph for source in sources], states.device)
        nodes = states[graphs.graph_of, graphs.copies].float()  # [N, D]
        # Backbones' states differ a hundredfold in scale.
        losses: dict[str, Tensor] = self.reconstruction(F.layer_norm(nodes, nodes.shape[1:]), graphs)
        return losses
