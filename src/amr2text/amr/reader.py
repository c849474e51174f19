"""The one reader of AMR files, behind every command and stage."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal, overload

from penman import Tree

from amr2text.amr.blocks import Block, blocks
from amr2text.amr.files import name_of, read_lines
from amr2text.amr.syntax import Fault
from amr2text.amr.trees import build
from amr2text.errors import UserError

_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Entry:
    """A valid graph with its metadata."""

    id: str
    """`::id`, or else the file's stem and the graph's position, as in `dev.3`."""
    sentence: str | None
    """`::snt`, as written, with accents composed."""
    tokens: str | None
    """`::tok`, as written."""
    tree: Tree
    """Without alignment markers or metadata. Each variable is declared once, with a concept."""
    where: str
    """`file:line` of the opening bracket."""


@dataclass(frozen=True)
class Invalid:
    """What stands in the place of a graph that cannot be read."""

    id: str
    sentence: str | None
    tokens: str | None
    where: str
    """`file:line` of the fault."""
    problem: str
    """The cause and the remedy."""

    def __str__(self) -> str:
        return f"{self.where}: graph {self.id}: {self.problem}"


def scan(lines: Iterable[str], name: str) -> Iterator[Entry | Invalid]:
    """Yield one item for each graph in the lines of the file called `name`.

    >>> good, bad = scan(["(r / rain-01)", "(a / and :op1 (p / pear) :op2 (p / plum))"], "dev.txt")
    >>> good.id, good.where
    ('dev.1', 'dev.txt:1')
    >>> print(bad)
    dev.txt:2: graph dev.2: variable "p" is declared twice. Rename one.
    """
    stem = PurePath(name).stem
    for position, block in enumerate(blocks(lines), 1):
        given = block.metadata
        about = given.get("id") or f"{stem}.{position}", given.get("snt"), given.get("tok")
        tree = _tree(block)
        if isinstance(tree, Fault):
            yield Invalid(*about, f"{name}:{tree.line or block.start}", str(tree))
        else:
            yield Entry(*about, tree, f"{name}:{block.start}")


@overload
def read(path: Path | None, *, skip_invalid: Literal[False] = False) -> Iterator[Entry]: ...
@overload
def read(path: Path | None, *, skip_invalid: bool) -> Iterator[Entry | Invalid]: ...
def read(path: Path | None, *, skip_invalid: bool = False) -> Iterator[Entry | Invalid]:
    """Yield the graphs of a file, or of standard input for None.

    With `skip_invalid`, a bad graph keeps its place as an Invalid. Without, nothing is yielded past the first
    one, and a single UserError lists them all.
    """
    items = scan(read_lines(path), name_of(path))
    for item in items:
        if isinstance(item, Invalid) and not skip_invalid:
            raise refusal([item, *(later for later in items if isinstance(later, Invalid))])
        yield item


def refusal(invalid: Sequence[Invalid]) -> UserError:
    """Return the error that lists bad graphs."""
    count = (
        "1 graph is invalid. Fix it" if len(invalid) == 1 else f"{len(invalid)} graphs are invalid. Fix them"
    )
    return UserError("\n".join([*map(str, invalid), f"{count}, or pass --skip-invalid."]))


def decode(text: str) -> Tree:
    """Read text that holds exactly one graph.

    >>> decode("(w / wash-01~e.1 :ARG0 (c / cat) :ARG1 (c))")
    Tree(('w', [('/', 'wash-01'), (':ARG0', ('c', [('/', 'cat')])), (':ARG1', 'c')]))
    """
    trees = []
    for block in blocks(_LINE_END.split(text)):
        tree = _tree(block)
        if isinstance(tree, Fault):
            raise UserError(f"line {tree.line or block.start}: {tree}")
        trees.append(tree)
    if len(trees) != 1:
        raise UserError(f"expected one graph, but found {len(trees)}. Give each graph as a text of its own.")
    return trees[0]


def _tree(block: Block) -> Tree | Fault:
    try:
        return block.fault or build(block.lines)
    except Fault as fault:
        return fault


def no_graph(path: Path | None) -> UserError:
    return UserError(f'{name_of(path)}:1: the file holds no valid graph. A graph looks like "(r / rain-01)".')
