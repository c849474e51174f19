"""Write a graph as one line, in each form that a model reads or writes."""

import re
from collections.abc import Callable

from penman import Tree
from penman.types import Branch, Node

from amr2text.amr.syntax import quote, unquote

_SENSE = re.compile(r"(?<=[^\W\d])-[0-9]{2,3}$")
_CONSTANT = re.compile(r'".*"|[-+]|[-+]?\.?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?', re.DOTALL)
_ARGUMENT = re.compile(r"^:ARG(?=[0-9])")
_MODES = ("imperative", "expressive", "interrogative")
SUFFIX = re.compile(r"(?<=.)_[0-9]+$")
"""What tells apart the nodes of one concept in the bracketed form."""


def strip_sense(concept: str) -> str:
    """Remove a PropBank sense number and keep every other hyphen.

    >>> strip_sense("look-up-05"), strip_sense("date-entity")
    ('look-up', 'date-entity')
    """
    return _SENSE.sub("", concept) if concept[-1].isdigit() else concept


def is_constant(role: str, word: str) -> bool:
    """Say whether a bare word in the bracketed form is a constant, and not a node.

    >>> is_constant(":mode", "expressive"), is_constant(":mod", "expressive"), is_constant(":mod", "3d")
    (True, False, False)
    """
    return _CONSTANT.fullmatch(word) is not None or (role == ":mode" and word in _MODES)


def without_wiki(tree: Tree) -> Tree:
    """Return a copy without the `:wiki` links.

    >>> encode(without_wiki(Tree(("c", [("/", "city"), (":wiki", '"Elm"')]))))
    '(c / city)'
    """

    def copy(node: Node) -> Node:
        branches: list[Branch] = []
        for role, target in node[1]:
            if not isinstance(target, str):
                branches.append((role, copy(target)))
            elif role != ":wiki":
                branches.append((role, target))
        return node[0], branches

    return Tree(copy(tree.node))


def encode(tree: Tree) -> str:
    """PENMAN on one line, with siblings in the order in which they were written."""
    return _penman(tree.node, roles=True)


def no_edges(tree: Tree) -> str:
    """PENMAN without its roles."""
    return _penman(tree.node, roles=False)


def _penman(node: Node, roles: bool) -> str:
    words = [node[0]]
    for role, target in node[1]:
        if roles or role == "/":
            words.append(role)
        words.append(target if isinstance(target, str) else _penman(target, roles))
    return f"({' '.join(words)})"


def dfs(tree: Tree) -> str:
    """Roles and labels in depth-first order, without variables, brackets, senses or quotes."""
    return " ".join(" ".join([f"{role} {label}" for role, label in _depth_first(tree)]).split())


def nodes(tree: Tree) -> str:
    """The depth-first form without its roles."""
    return " ".join(" ".join([label for _, label in _depth_first(tree)]).split())


def _depth_first(tree: Tree) -> list[tuple[str, str]]:
    """Each node gives its concept, its constants, then its children. A re-entrancy gives no children."""
    declared = dict(tree.nodes())
    pairs: list[tuple[str, str]] = []

    def visit(role: str, target: Node | str) -> None:
        branches = declared[target] if isinstance(target, str) else target[1]
        pairs.append((role, strip_sense(branches[0][1]).strip('"').replace("_", " ")))
        children = []
        for branch in branches[1:]:
            if isinstance(branch[1], str) and branch[1] not in declared:
                pairs.append((branch[0], unquote(branch[1]).replace("_", " ")))
            else:
                children.append(branch)
        if not isinstance(target, str):
            for child in children:
                visit(*child)

    visit(":root", tree.node)
    return pairs


def bracketed(tree: Tree) -> str:
    """The parser's target, which `amr2text.amr.restore.restore` turns back into the graph less `:wiki`.

    There are no variables. A repeated label is a re-entrancy, and `_1`, `_2` mark the second and third node
    of one concept. Only the root, nodes with children and nodes that would read as constants have brackets.
    """
    concepts = {variable: branches[0][1] for variable, branches in tree.nodes()}
    labels: dict[str, str] = {}
    seen: dict[str, int] = {}

    def label(variable: str) -> str:
        if variable not in labels:
            concept = concepts[variable]
            count = seen[concept] = seen.get(concept, -1) + 1
            marked = count or ("_" in concept and SUFFIX.search(concept))
            labels[variable] = f"{concept}_{count}" if marked else concept
        return labels[variable]

    def write(role: str, target: Node | str) -> str:
        if isinstance(target, str) and target not in concepts:
            return target if is_constant(role, target) else quote(target)
        variable, branches = (target, []) if isinstance(target, str) else target
        head = label(variable)
        parts: dict[str, None] = {}  # a repeated edge is written once
        for inner, value in branches[1:]:
            if inner != ":wiki" or not isinstance(value, str):
                parts[f"{inner} {write(inner, value)}"] = None
        if parts or not role or head[0] == '"' or is_constant(role, head):
            return " ".join(["(", head, *parts, ")"])
        return head

    return write("", tree.node)


def compact(tree: Tree) -> str:
    """The shortest form that keeps the structure: no variables, `:wiki`, senses or brackets around leaves.

    A name follows its node's concept, `:ARG0` is `:0`, and a re-entrancy repeats concept and name.

    >>> from amr2text.amr.reader import decode
    >>> compact(decode('(w / want-01 :ARG0 (c / cat :name (n / name :op1 "Jo")) :ARG1 (g / go-02 :ARG0 c))'))
    '( want :0 cat "Jo" :1 ( go :0 cat "Jo" ) )'
    """
    declared = dict(tree.nodes())

    def write(target: Node | str) -> str:
        if isinstance(target, str) and target not in declared:
            return target
        (_, concept), *branches = declared[target] if isinstance(target, str) else target[1]
        words, parts = [strip_sense(concept)], []
        for role, value in branches:
            node = (value, declared[value]) if isinstance(value, str) and value in declared else value
            if role == ":name" and not isinstance(node, str) and (name := name_of(node)):
                words.append(quote(" ".join(name)))
            elif not isinstance(target, str) and (role != ":wiki" or not isinstance(value, str)):
                parts += [_ARGUMENT.sub(":", role), write(value)]
        return " ".join(["(", *words, *parts, ")"] if parts else words)

    return write(tree.node)


def name_of(node: Node) -> tuple[str, ...]:
    """The words of a `name` node that has nothing else. Any other node has none."""
    (_, concept), *parts = node[1]
    if concept != "name" or not all(
        role.startswith(":op") and isinstance(word, str) and is_constant(role, word) for role, word in parts
    ):
        return ()
    return tuple(unquote(word) for _, word in sorted(parts, key=lambda part: (len(part[0]), part[0])))


def pointers(tree: Tree) -> str:
    """SPRING's form (Bevilacqua et al. 2021), less `:wiki`: numbered tokens in place of variables.

    >>> from amr2text.amr.reader import decode
    >>> pointers(decode("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"))
    '( <R0> want-01 :ARG0 ( <R1> boy ) :ARG1 ( <R2> go-02 :ARG0 <R1> ) )'
    """
    tokens = {variable: f"<R{number}>" for number, (variable, _) in enumerate(tree.nodes())}

    def write(target: Node | str) -> str:
        if isinstance(target, str):
            return tokens.get(target, target)
        variable, ((_, concept), *branches) = target
        return " ".join(["(", tokens[variable], concept, *(f"{r} {write(t)}" for r, t in branches), ")"])

    return write(without_wiki(tree).node)


FORMS: dict[str, Callable[[Tree], str]] = {
    "penman": encode,
    "compact": compact,
    "pointers": pointers,
    "dfs": dfs,
    "no-edges": no_edges,
    "nodes": nodes,
    "bracketed": bracketed,
}
