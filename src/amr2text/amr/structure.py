"""A graph as lists of nodes, edges and distances, for models that read its structure."""

from collections.abc import Callable
from typing import Any, TypedDict

from penman import Tree

from amr2text.amr.linearise import FORMS, strip_sense
from amr2text.amr.syntax import unquote

MOST_MEASURED = 256
"""Nodes up to which a graph gets distances, whose number is the square of that."""
_NEVER_SHARED = (":polarity", ":mode")


class Structure(TypedDict):
    labels: list[str]
    """The variables' concepts in written order, then the constants. Without senses, quotes or `:wiki`."""
    sources: list[int]
    targets: list[int]
    roles: list[str]
    """Edge e leads from `sources[e]` to `targets[e]`, as written: `:ARG0-of` is a label of its own."""
    distances: list[list[int]] | None
    """Edges on the shortest path between two nodes, whatever their direction."""


def structure(tree: Tree) -> Structure:
    """A re-entrancy is one node, and so are equal constants, except under `:polarity` and `:mode`.

    >>> from amr2text.amr.reader import decode
    >>> graph = structure(decode("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))"))
    >>> graph["labels"], graph["sources"], graph["targets"], graph["distances"][1]
    (['want', 'boy', 'go', '-'], [0, 0, 2, 2], [1, 2, 1, 3], [1, 0, 1, 2])
    """
    nodes = tree.nodes()
    variables = {variable: index for index, (variable, _) in enumerate(nodes)}
    labels = [strip_sense(branches[0][1]).strip('"') for _, branches in nodes]
    constants: dict[tuple[Any, ...], int] = {}
    edges: dict[tuple[int, int, str], None] = {}  # a repeated edge counts once
    for source, (_, branches) in enumerate(nodes):
        for role, value in branches[1:]:
            target = variables.get(value if isinstance(value, str) else value[0])
            if target is None:
                if role == ":wiki":
                    continue
                label = " ".join(unquote(value).split())
                key = (label, source, role) if role in _NEVER_SHARED else (label,)
                if (target := constants.setdefault(key, len(labels))) == len(labels):
                    labels.append(label)
            edges[source, target, role] = None
    sources, targets = [edge[0] for edge in edges], [edge[1] for edge in edges]
    return {
        "labels": labels,
        "sources": sources,
        "targets": targets,
        "roles": [edge[2] for edge in edges],
        "distances": _distances(len(labels), sources, targets) if len(labels) <= MOST_MEASURED else None,
    }


def _distances(count: int, sources: list[int], targets: list[int]) -> list[list[int]]:
    """Search breadth first from each node. On graphs this small, calling scipy costs more than that."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for source, target in zip(sources, targets, strict=True):
        neighbours[source].append(target)
        neighbours[target].append(source)
    rows = []
    for start in range(count):
        row, reached = [-1] * count, [start]
        row[start] = 0
        for node in reached:  # grows as it is read
            for neighbour in neighbours[node]:
                if row[neighbour] < 0:
                    row[neighbour] = row[node] + 1
                    reached.append(neighbour)
        rows.append(row)
    return rows


INPUTS: dict[str, Callable[[Tree], Any]] = {**FORMS, "structure": structure}
"""All that a model's `input` can name. Each is a column of the shards."""
