"""Make a graph fit a model's window by leaving out its least central parts, and say which."""

from bisect import bisect_left
from collections.abc import Callable

from penman import Tree
from penman.types import Branch, Node

from amr2text.amr.linearise import without_wiki


def shorten(tree: Tree, fits: Callable[[Tree], bool]) -> tuple[Tree, str]:
    """Return the largest part of a graph that fits, and how it was made ("" if the whole graph fits).

    `:wiki` goes first, then the deepest nodes, the last written first, then the root's constants. A kept node
    keeps its `:polarity`. At worst the result is the root alone, which may still not fit. `fits` is called a
    logarithmic number of times, and must hold for every part of a graph for which it holds.

    >>> from amr2text.amr.reader import decode
    >>> tree = decode("(s / sign-01 :ARG1 (c / contract :mod (n / new)) :polarity -)")
    >>> shorten(tree, lambda part: len(part.nodes()) <= 2)[1]
    'dropped the 1 deepest of 3 nodes'
    """
    if fits(tree):
        return tree, ""
    whole = without_wiki(tree)
    dropped = [] if whole == tree else [":wiki"]
    if not (dropped and fits(whole)):
        parts = _Parts(whole)
        # The number of parts to drop: the least that fits, or else all.
        count = 1 + bisect_left(range(1, parts.count), True, key=lambda n: fits(parts.without(n)))
        short = parts.without(count)
        before, after = len(whole.nodes()), len(short.nodes())
        if after < before:
            dropped.append(f"the {before - after} deepest of {before} nodes")
        if (constants := min(count, parts.count) - len(parts.groups)) > 0:
            dropped.append(f"{constants} of the root's {len(parts.constants)} constants")
        whole = short
    return whole, f"dropped {' and '.join(dropped)}" if dropped else "nothing could be dropped"


class _Parts:
    """What can be dropped from a graph, in the order of dropping."""

    def __init__(self, tree: Tree) -> None:
        self.root = tree.node
        self.variables = {variable for variable, _ in tree.nodes()}
        levels = [[tree.node]]
        for group in levels:  # grows as it is read: breadth first
            for _, branches in group:  # a node under :polarity, as in a question, stays with its parent
                for role, target in branches:
                    if isinstance(target, str):
                        continue
                    if role == ":polarity":
                        group.append(target)
                    else:
                        levels.append([target])
        self.groups = [[variable for variable, _ in group] for group in reversed(levels[1:])]
        self.constants = [
            i
            for i, (role, target) in reversed(list(enumerate(self.root[1])))
            if role not in ("/", ":polarity") and isinstance(target, str) and target not in self.variables
        ]
        self.count = len(self.groups) + len(self.constants)

    def without(self, count: int) -> Tree:
        gone = {variable for group in self.groups[:count] for variable in group}
        constants = set(self.constants[: max(0, count - len(self.groups))])
        variable, branches = self.root
        return Tree(_prune((variable, [b for i, b in enumerate(branches) if i not in constants]), gone))


def _prune(node: Node, gone: set[str]) -> Node:
    branches: list[Branch] = []
    for role, target in node[1]:
        if isinstance(target, str):
            if role == "/" or target not in gone:
                branches.append((role, target))
        elif target[0] not in gone:
            branches.append((role, _prune(target, gone)))
    return node[0], branches
