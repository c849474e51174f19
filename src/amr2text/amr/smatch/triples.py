"""The triples that Smatch counts.

They follow smatch 1.0.4, except that a constant under `:mod` or an inverted role is kept, a string is
compared whole, and a repeated triple counts once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from penman import Tree

INSTANCE = "/"
TOP = "TOP"  # Neither can be mistaken for a role, which starts with a colon.

Triple = tuple[str, str, str]
"""A variable, a role, and another variable or a value."""

Orient = Callable[[str], str | None]
"""Gives the role that an edge has when read backwards, or None if the edge is read as written."""

_NOT_INVERSE = frozenset({":consist-of", ":prep-on-behalf-of", ":prep-out-of"})


@dataclass(frozen=True)
class Triples:
    """A graph's distinct triples in written order, each mapped to its spelling in the graph."""

    attributes: dict[Triple, Triple]
    """Triples that end in a value: concepts, constants and the top."""

    relations: dict[Triple, Triple]
    """Triples that join two variables."""

    def __len__(self) -> int:
        return len(self.attributes) + len(self.relations)

    @property
    def concepts(self) -> dict[str, str]:
        """The concept of each variable."""
        return {variable: value for variable, role, value in self.attributes if role == INSTANCE}


def inverse(role: str) -> str | None:
    """Orient an edge as smatch 1.0.4 does.

    >>> [inverse(role) for role in (":ARG0-of", ":mod", ":mod-of", ":consist-of", ":ARG0")]
    [':ARG0', ':domain', ':mod', None, None]
    """
    lowered = role.lower()
    if lowered.endswith("-of") and lowered not in _NOT_INVERSE:
        return role[:-3]
    return ":domain" if lowered == ":mod" else None


def triples(tree: Tree, orient: Orient = inverse) -> Triples:
    """List a graph's triples.

    >>> import penman
    >>> found = triples(penman.parse('(c / City :mod 4 :ARG1-of (s / see-01))'))
    >>> list(found.attributes)
    [('c', 'TOP', 'top'), ('c', '/', 'city'), ('c', ':domain-of', '4'), ('s', '/', 'see-01')]
    >>> list(found.relations)
    [('s', ':arg1', 'c')]
    """
    branches = list(_branches(tree))
    variables = {source for source, _, _ in branches}
    top = (tree.node[0], TOP, "top")
    attributes: dict[Triple, Triple] = {top: top}
    relations: dict[Triple, Triple] = {}
    for written in branches:
        source, role, target = written
        if role == INSTANCE:
            attributes.setdefault((source, role, _normalise(target)), written)
            continue
        backwards = orient(role)
        if target not in variables:
            role = role if backwards is None else f"{backwards}-of"
            attributes.setdefault((source, _normalise(role), _normalise(target)), written)
        elif backwards is None:
            relations.setdefault((source, _normalise(role), target), written)
        else:
            relations.setdefault((target, _normalise(backwards), source), written)
    return Triples(attributes, relations)


def _branches(tree: Tree) -> Iterator[Triple]:
    """Yield every branch as written, node by node, without recursion."""
    nodes = [tree.node]
    while nodes:
        variable, branches = nodes.pop()
        children = []
        for role, target in branches:
            if isinstance(target, tuple):
                children.append(target)
                target = target[0]
            yield variable, role, str(target)
        nodes.extend(reversed(children))


def _normalise(label: str) -> str:
    """Set aside quotes, case and trailing underscores."""
    return (label[1:-1] if label.startswith('"') else label).lower().rstrip("_")
