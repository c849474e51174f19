"""A graph as the checks see it: its nodes, their constants, and the words that it accounts for."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from penman import Tree

from amr2text.metrics.fidelity.words import runs

_SENSE = re.compile(r"-[0-9]{2,3}$")
_STEM = 5
_REFERENCES = ("figure", "table", "cite", "publication")


@dataclass(eq=False)
class Node:
    concept: str
    constants: list[tuple[str, str]] = field(default_factory=list)
    """Roles and their values, without quotes."""
    children: list[tuple[str, "Node"]] = field(default_factory=list)
    parent: "Node | None" = field(default=None, repr=False)
    uses: int = 1
    """One more for each re-entrancy."""

    @cached_property
    def lemma(self) -> str:
        return _SENSE.sub("", self.concept).strip('"').lower()

    @property
    def is_reference(self) -> bool:
        """Whether it is part of a pointer to a figure, a table or a publication."""
        node: Node | None = self
        while node and node.lemma not in _REFERENCES:
            node = node.parent
        return node is not None


class Graph:
    def __init__(self, tree: Tree) -> None:
        declared = tree.nodes()
        nodes = {variable: Node(str(dict(branches).get("/", ""))) for variable, branches in declared}
        for variable, branches in declared:
            node = nodes[variable]
            for role, target in branches:
                if isinstance(target, tuple):
                    node.children.append((role, nodes[target[0]]))
                    nodes[target[0]].parent = node
                elif role != "/" and target in nodes:
                    nodes[target].uses += 1
                elif role != "/":
                    node.constants.append((role, str(target).strip('"')))
        self.nodes = list(nodes.values())
        constants = (value for node in self.nodes for _, value in node.constants)
        self.words = frozenset(runs(" ".join([*(node.lemma for node in self.nodes), *constants])))
        self._starts = self.words | {word[:length] for word in self.words for length in (3, 4)}  # "Fig."
        self._stems = frozenset(stem(word) for word in self.words if len(word) > 2)

    def has(self, word: str) -> bool:
        """Whether some concept or constant looks like a form of this lower-cased word."""
        return word in self._starts or any(word[:length] in self._stems for length in range(3, _STEM + 1))


def stem(lemma: str) -> str:
    """The letters with which a word's forms begin.

    >>> [stem(lemma) for lemma in ("use", "know", "happy", "activate")]
    ['use', 'know', 'happ', 'activ']
    """
    return (lemma[:-1] if len(lemma) > 3 and lemma[-1] in "ey" else lemma)[:_STEM]
