"""Turn a parser's output into a graph. Failure is a value: nothing here raises, and nothing is a dummy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from penman import Tree
from penman.types import Branch, Node

from amr2text.amr.linearise import SUFFIX, encode, is_constant
from amr2text.amr.reader import decode
from amr2text.amr.repair import Draft, draft
from amr2text.amr.syntax import MAX_CHARACTERS, Fault, too_long
from amr2text.amr.trees import is_dangling
from amr2text.errors import UserError

_COMMENT = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)


@dataclass(frozen=True)
class Parse:
    """What became of one output of a parser."""

    status: Literal["ok", "repaired", "failed"]
    tree: Tree | None
    """As valid as a tree from the reader. None if the parse failed."""
    reason: str = ""
    """Which repairs were made, or why it failed."""


def restore(text: str) -> Parse:
    """Read a model's output in the bracketed form.

    >>> encode(restore("( want-01 :ARG0 boy :ARG1 ( go-02 :ARG0 boy ) )").tree)
    '(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))'
    >>> restore("( want-01 :ARG0 boy :ARG1").reason
    'dropped a role with no value; added a missing ")"'
    """
    return _restore(text, variables=False)


def restore_penman(text: str) -> Parse:
    """Read an outside parser's PENMAN.

    >>> encode(restore_penman("(a / and :op1 (p / pear) :op2 (p / plum))").tree)
    '(a / and :op1 (p / pear) :op2 (p2 / plum))'
    """
    try:
        return Parse("ok", decode(text))
    except UserError as error:
        parse = _restore(_COMMENT.sub("", text), variables=True)
        return Parse("repaired", parse.tree, f"mended {error}") if parse.status == "ok" else parse


def _restore(text: str, variables: bool) -> Parse:
    notes: list[str] = []
    try:
        if len(text) > MAX_CHARACTERS:
            raise too_long()
        root = draft(re.sub("[\r\n]", " ", text), notes, variables=variables)
        if root and variables:
            _read_variables(root, notes)
        elif root:
            _read_labels(root)
        if root is None or not any(node.concept for node in _walk(root)):
            return Parse("failed", None, "the output holds no graph")
        tree = decode(encode(_Namer(root, notes, keep_names=variables).tree()))
    except (Fault, UserError) as error:
        return Parse("failed", None, str(error))
    return Parse("repaired" if notes else "ok", tree, "; ".join(dict.fromkeys(notes)))


def _walk(root: Draft) -> Iterator[Draft]:
    """Yield nodes in written order. A node's branches may be changed when it is yielded."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += [target for _, target in reversed(node.branches) if isinstance(target, Draft)]


def _read_labels(root: Draft) -> None:
    """Give each node of the bracketed form its concept, and make a node of each bare label."""
    for node in _walk(root):
        node.concept = node.name and SUFFIX.sub("", node.name)
        for i, (role, target) in enumerate(node.branches):
            if isinstance(target, str) and not is_constant(role, target):
                node.branches[i] = (role, Draft(target))


def _read_variables(root: Draft, notes: list[str]) -> None:
    """Drop references to variables that are never declared, and read `(boy)` as a concept."""
    declared = {node.name for node in _walk(root) if node.concept}
    if not declared:
        return
    for node in _walk(root):
        if node.name and node.name not in declared and not is_dangling("", "", node.name):
            notes.append("gave a node a variable")
            node.name, node.concept = None, node.name
        kept = [
            (role, target)
            for role, target in node.branches
            if isinstance(target, Draft)
            or target in declared
            or not is_dangling(node.concept or "", role, target)
        ]
        if len(kept) < len(node.branches):
            notes.append("dropped an undeclared variable")
        node.branches = kept


class _Namer:
    """Decides which mentions are one node, and gives each node a variable.

    Mentions with the same name and concept are one node, unless two of them have children.
    """

    def __init__(self, root: Draft, notes: list[str], keep_names: bool) -> None:
        self.root, self.notes, self.keep_names = root, notes, keep_names
        self.owners: dict[tuple[str | None, str | None], Draft] = {}
        self.first: dict[str | None, tuple[str | None, str | None]] = {}  # what a name alone refers to
        self.taken: set[str | None] = set()
        for node in _walk(root):
            key = (node.name, node.concept)
            if node.name and node.concept:
                self.first.setdefault(node.name, key)
                if key not in self.owners or (node.branches and not self.owners[key].branches):
                    self.owners[key] = node
            if keep_names:
                self.taken |= {node.name, *(target for _, target in node.branches if isinstance(target, str))}
        self.variables: dict[Draft, str] = {}
        self.counts: dict[str, int] = {}

    def tree(self) -> Tree:
        return Tree(self._node(self.root))

    def _node(self, node: Draft) -> Node:
        if node.concept is None and node.name in self.first:  # the reader joins it to its declaration
            return self._variable(self.owners[self.first[node.name]]), self._branches(node)
        if node.concept is None:
            self.notes.append('called a node with no concept "thing"')
        elif self.owners.get((node.name, node.concept)) is not node and not self.keep_names:
            self.notes.append("told apart two nodes with one label")
        return self._variable(node), [("/", node.concept or "thing"), *self._branches(node)]

    def _branches(self, node: Draft) -> list[Branch]:
        branches: list[Branch] = []
        for role, target in node.branches:
            if isinstance(target, str):
                branches.append((role, target))
            elif target.branches:
                branches.append((role, self._node(target)))
            elif (owner := self.owners.get((target.name, target.concept), target)) is not target:
                branches.append((role, self._variable(owner)))
                if self.keep_names:
                    self.notes.append("read a variable declared twice as a re-entrancy")
            elif target.concept or target.name in self.first:
                branches.append((role, self._node(target)))
            else:
                self.notes.append("dropped a node with no concept")
        return branches

    def _variable(self, node: Draft) -> str:
        if node not in self.variables:
            self.variables[node] = self._own_name(node) or self._fresh(node.concept or "thing")
        return self.variables[node]

    def _own_name(self, node: Draft) -> str | None:
        if not (self.keep_names and node.name and node.name in self.first) or node.name[0] == '"':
            return None
        if self.owners[self.first[node.name]] is node:
            return node.name
        self.notes.append(f'renamed variable "{node.name}", which is declared twice')
        return None

    def _fresh(self, concept: str) -> str:
        letter = next((c for c in concept.lower() if "a" <= c <= "z"), "x")
        while True:
            count = self.counts[letter] = self.counts.get(letter, 0) + 1
            variable = f"{letter}{count}" if count > 1 else letter
            if variable not in self.taken:
                return variable
