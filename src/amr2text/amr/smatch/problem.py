"""The alignment of two graphs' variables, as an integer program.

    maximise    sum(worth * x) + sum(y)
    such that   x is one-to-one, and for each claim c:  sum(y[p] for the pairs p that make c) <= x[cell[c]]

`x[i, j]` aligns test variable i with gold variable j, and earns their common attributes. `y[p]` matches a
pair p of edges with the same role. A pair makes two claims: that its sources are aligned, and that its
targets are. Since an edge matches at most once, rival pairs share a claim, which tightens every bound.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from amr2text.amr.smatch.triples import Triples

Indices = NDArray[np.intp]
Weights = NDArray[np.float64]

_End = tuple[int, int]  # a variable, and how many edges of this role have it at this end
_Edge = tuple[_End, _End]


@dataclass(frozen=True)
class Problem:
    """The program's coefficients. A cell is an index into the flattened `x`."""

    worth: Weights  # [test variables, gold variables]
    claims: Indices  # [2, pairs]
    cell: Indices  # [claims]

    def matched(self, cells: Indices) -> int:
        """Count the triples that match when the variables of `cells` are aligned."""
        x = np.zeros(self.worth.size, dtype=bool)
        x[cells] = True
        sources, targets = x[self.cell[self.claims]]
        return int(self.worth.take(cells).sum()) + int(np.count_nonzero(sources & targets))


def size(test: Triples, gold: Triples) -> int:
    """Count the pairs of variables, of equal attributes and of edges with one role, without listing them."""
    ours, theirs = (
        Counter([*(triple[1:] for triple in side.attributes), *(role for _, role, _ in side.relations)])
        for side in (test, gold)
    )
    return len(test.concepts) * len(gold.concepts) + sum(n * theirs[label] for label, n in ours.items())


def formulate(test: Triples, gold: Triples) -> Problem:
    """State the problem, with variables numbered in the order of `concepts`."""
    height, width = len(test.concepts), len(gold.concepts)
    test_labels, test_edges = _group(test)
    gold_labels, gold_edges = _group(gold)
    common = [i * width + j for label, rows in test_labels.items() for j in gold_labels[label] for i in rows]
    worth = np.bincount(np.array(common, dtype=np.intp), minlength=height * width).astype(np.float64)

    numbers: dict[tuple[int, str, int, int], int] = {}
    claims = []
    for role, edges in test_edges.items():
        for f, gold_edge in enumerate(gold_edges[role]):
            for e, test_edge in enumerate(edges):
                for end in (0, 1):
                    (i, test_rivals), (j, gold_rivals) = test_edge[end], gold_edge[end]
                    # One claim for each edge of the side that has fewer here: no more can match.
                    owner = e if test_rivals <= gold_rivals else f
                    claims.append(numbers.setdefault((i * width + j, role, end, owner), len(numbers)))
    return Problem(
        worth=worth.reshape(height, width),
        claims=np.array(claims, dtype=np.intp).reshape(-1, 2).T,
        cell=np.array([claim[0] for claim in numbers], dtype=np.intp),
    )


def _group(graph: Triples) -> tuple[dict[tuple[str, str | None], list[int]], dict[str, list[_Edge]]]:
    """Gather the variables that bear each attribute, and the edges that bear each role."""
    number = {variable: index for index, variable in enumerate(graph.concepts)}
    labels: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for variable, role, value in graph.attributes:
        labels[role, value].append(number[variable])

    leaving = Counter([(source, role) for source, role, _ in graph.relations])
    entering = Counter([(target, role) for _, role, target in graph.relations])
    edges: dict[str, list[_Edge]] = defaultdict(list)
    for source, role, target in graph.relations:
        if source == target:  # A loop depends on one variable, like an attribute.
            labels[role, None].append(number[source])
        else:
            ends = (number[source], leaving[source, role]), (number[target], entering[target, role])
            edges[role].append(ends)
    return labels, edges
