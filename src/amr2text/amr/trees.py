"""Turn the lines of one graph into a tree that every later stage can trust."""

import re

import penman
from penman import Tree
from penman.types import Branch, Node

from amr2text.amr.syntax import MAX_CHARACTERS, MAX_DEPTH, SYMBOL, Fault, Line, excerpt, too_deep, too_long

# penman would log these and go on with None in the tree. A `~` left here is no alignment marker.
_INCOMPLETE = re.compile(rf":{SYMBOL}*+(?=\s*+[:)])|/(?=\s*+[:()/])|:(?!{SYMBOL})|\((?=\s*+\))|~")
_VARIABLE = re.compile(r"[a-z][0-9]*")
_LONG_VARIABLE = re.compile(r"[a-z]{1,3}[0-9]+[a-z]?[0-9]*|[A-Z][0-9]*|ii")  # as parsers name them
_QUOTE_IT = 'A value that holds a space or any of ( ) / : ~ # needs "quotes".'


def build(lines: list[Line]) -> Tree:
    """Parse lines whose brackets balance, or raise Fault.

    In the result each variable is declared once, with its concept as the first branch, and each role has a
    value: a node, a declared variable or a constant.
    """
    masked = "\n".join([line.masked for line in lines])
    if gap := _INCOMPLETE.search(masked):
        raise Fault(_incomplete(gap[0]), lines[masked.count("\n", 0, gap.start())].number)
    try:
        # Given one string, penman would also split it at a U+0085 inside quotes.
        parsed = next(penman.iterparse([line.text for line in lines]))
    except penman.DecodeError as error:
        raise _unexpected(error, lines) from None
    return Tree(_Checker(lines).check(parsed.node))


def is_dangling(concept: str, role: str, value: str) -> bool:
    """Say whether a value that names no node was meant as a variable rather than as a constant.

    >>> is_dangling("go-02", ":ARG0", "b2"), is_dangling("name", ":op1", "x")
    (True, False)
    >>> [is_dangling("go-02", ":ARG0", value) for value in ("s1c", "ii2", "B", "5", "Elm")]
    [True, True, True, False, False]
    """
    if role.startswith(":ARG") and _LONG_VARIABLE.fullmatch(value):
        return True
    literal = role in (":li", ":value", ":wiki") or (concept == "name" and role.startswith(":op"))
    return not literal and _VARIABLE.fullmatch(value) is not None


def _incomplete(text: str) -> str:
    if text == "(":
        return 'a node is empty. Write "(variable / concept)", or remove it.'
    if text == "/":
        return 'no concept follows "/". Write "(variable / concept)".'
    if text == "~":
        return f'"~" starts no alignment marker such as "~e.3". {_QUOTE_IT}'
    if text == ":":
        return f'a role has no name. Write it right after the colon, as in ":ARG0". {_QUOTE_IT}'
    return f"role {excerpt(text)} has no value. Give it one, or remove it. {_QUOTE_IT}"


def _unexpected(error: penman.DecodeError, lines: list[Line]) -> Fault:
    line = lines[(error.lineno or 1) - 1]
    found = excerpt(line.text[error.offset :])
    if error.message == "Expected: SYMBOL":
        return Fault(f'expected a variable, but found {found}. Write "(variable / concept)".', line.number)
    wanted = "a role" if error.message == "Expected: ROLE" else "a value"
    return Fault(f"expected {wanted}, but found {found}. Add it, or remove this. {_QUOTE_IT}", line.number)


class _Checker:
    """Gathers each variable's branches at one place: PENMAN also allows `(c)` and `(c :mod x)` elsewhere."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.homes: dict[str, tuple[list[Branch], int]] = {}  # variable -> its branches and their depth
        self.concepts: dict[str, str] = {}
        self.bracketed: list[str] = []
        self.values: list[tuple[str, str, str]] = []

    def check(self, root: Node) -> Node:
        self._visit(root, 1)
        for variable in self.bracketed:
            if variable not in self.concepts:
                message = f'node {excerpt(variable)} has no concept. Write "(variable / concept)".'
                raise Fault(message, self._line_of(rf"\(\s*{re.escape(variable)}\s*[:)]"))
        for variable, role, value in self.values:
            if value not in self.concepts and is_dangling(self.concepts[variable], role, value):
                message = f'variable "{value}" is never declared. Declare it, or put a constant in quotes.'
                raise Fault(message, self._line_of(rf"{re.escape(role)}\s+{value}(?!{SYMBOL})"))
        if len(self.values) > 20:
            self._check_repeats()
        return root[0], self.homes[root[0]][0]

    def _check_repeats(self) -> None:
        """Some forms repeat a node's concept and constants at each re-entrancy, which counts as size."""
        sizes = {variable: len(concept) for variable, concept in self.concepts.items()}
        for variable, role, value in self.values:
            if value not in sizes:
                sizes[variable] += len(role) + len(value)
        if sum(sizes.get(value, 0) for _, _, value in self.values) > MAX_CHARACTERS:
            raise too_long()

    def _visit(self, node: Node, depth: int) -> Node | str:
        variable, branches = node
        if not branches or branches[0][0] != "/":
            self.bracketed.append(variable)
            if not branches:
                return variable
        is_new = variable not in self.homes
        home, depth = self.homes.setdefault(variable, ([], depth))
        if depth > MAX_DEPTH:
            raise too_deep()
        for role, target in branches:
            if role == "/":
                self._declare(variable, target)
                home.insert(0, (role, target))
            elif isinstance(target, str):
                self.values.append((variable, role, target))
                home.append((role, target))
            else:
                home.append((role, self._visit(target, depth + 1)))
        return (variable, home) if is_new else variable

    def _declare(self, variable: str, concept: str) -> None:
        if variable in self.concepts:
            line = self._line_of(rf"\(\s*{re.escape(variable)}\s*/", occurrence=1)
            raise Fault(f"variable {excerpt(variable)} is declared twice. Rename one.", line)
        self.concepts[variable] = concept

    def _line_of(self, pattern: str, occurrence: int = 0) -> int | None:
        masked = "\n".join(line.masked for line in self.lines)
        for match in list(re.finditer(pattern, masked))[occurrence:]:
            return self.lines[masked.count("\n", 0, match.start())].number
        return None
