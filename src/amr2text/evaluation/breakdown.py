"""Scores by the size, depth and re-entrancies of the graph."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from penman import Tree
from penman.types import Node

from amr2text.evaluation.outputs import Output, by_system
from amr2text.metrics.pooled import pooled


class Shape(NamedTuple):
    size: int
    """Variables."""
    depth: int
    """Edges from the root to the deepest variable, as the graph is written."""
    reentrancies: int
    """Edges that lead to a variable which is declared elsewhere."""


_STARTS = {"size": (1, 6, 11, 21, 31), "depth": (0, 2, 3, 4, 6), "reentrancies": (0, 1, 2, 3, 5)}
"""The same groups for every corpus, so that experiments can be compared."""


class Group(NamedTuple):
    """A row of `breakdown.tsv`."""

    system: str
    split: str
    metric: str
    by: str
    group: str
    graphs: int
    value: float


def shape(tree: Tree) -> Shape:
    """Measure a graph.

    >>> from amr2text.amr.reader import decode
    >>> shape(decode("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))"))
    Shape(size=3, depth=1, reentrancies=1)
    """
    nodes = dict(tree.nodes())
    values = [value for branches in nodes.values() for _, value in branches[1:] if isinstance(value, str)]
    return Shape(len(nodes), _depth(tree.node), sum(value in nodes for value in values))


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for _, child in node[1] if not isinstance(child, str)), default=0)


def breakdown(split: str, outputs: Sequence[Output], shapes: Sequence[Shape | None]) -> Iterator[Group]:
    """Give each group's corpus score, as a mean over seeds. Invalid graphs are in no group."""
    groups = list(_groups(shapes))
    for system, seeds in by_system(outputs).items():
        for metric in seeds[0].segments:
            for by, label, members in groups:
                totals = np.array([seed.segments[metric][members].sum(axis=0) for seed in seeds])
                yield Group(
                    system, split, metric, by, label, len(members), float(pooled(metric, totals).mean())
                )


def _groups(shapes: Sequence[Shape | None]) -> Iterator[tuple[str, str, list[int]]]:
    for by, starts in _STARTS.items():
        members: dict[int, list[int]] = {}
        for index, measured in enumerate(shapes):
            if measured is not None:
                members.setdefault(bisect_right(starts, getattr(measured, by)), []).append(index)
        for end in sorted(members):
            yield by, _label(*starts[end - 1 : end + 1]), members[end]


def _label(start: int, stop: int | None = None) -> str:
    """Name a group so that no spreadsheet takes it for a date."""
    if stop is None:
        return f"{start} or more"
    return str(start) if stop == start + 1 else f"{start} to {stop - 1}"
