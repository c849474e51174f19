"""A split with all its scored outputs, and what is computed from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from penman import Tree

from amr2text.amr.reader import decode
from amr2text.evaluation.breakdown import Group, Shape, breakdown, shape
from amr2text.evaluation.outputs import Output
from amr2text.evaluation.statistics import Statistic, statistics
from amr2text.evaluation.table import is_main
from amr2text.metrics.protocols import Protocol


@dataclass(frozen=True)
class ScoredSplit:
    split: str
    ids: Sequence[str]
    graphs: Sequence[str | None]
    """PENMAN, or None for an invalid graph."""
    references: Sequence[str]
    outputs: Sequence[Output]
    baseline: str | None
    protocol: Protocol
    """The one behind the metrics without a suffix."""
    scored_against: Sequence[str]
    """The references, from the column that this protocol reads."""

    @cached_property
    def generated(self) -> list[Output]:
        """The outputs, but for the references' own row."""
        return [output for output in self.outputs if output.kind != "references"]

    @cached_property
    def main_metrics(self) -> list[str]:
        """Those that can be had for any set of sentences."""
        return list(dict.fromkeys(m for output in self.generated for m in output.segments if is_main(m)))

    @cached_property
    def trees(self) -> list[Tree | None]:
        return [decode(graph) if graph else None for graph in self.graphs]

    @cached_property
    def shapes(self) -> list[Shape | None]:
        return [shape(tree) if tree else None for tree in self.trees]

    @cached_property
    def statistics(self) -> list[Statistic]:
        return statistics(self.split, self.outputs, self.baseline)

    @cached_property
    def groups(self) -> list[Group]:
        return list(breakdown(self.split, self.outputs, self.shapes))
