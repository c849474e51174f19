"""Cut a file into blocks of one graph each, so that a fault in one graph never costs its neighbours.

Blank lines cannot be trusted to part graphs, and brackets cannot be trusted to close them. What holds is that
inside a graph a bracket opens only after a role, and that no graph starts with a role or a closing bracket.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from amr2text.amr.metadata import fields
from amr2text.amr.syntax import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    Fault,
    Line,
    excerpt,
    normalise,
    too_deep,
    too_long,
)

_BRACKET = re.compile(r"[()]")
_ENDS_IN_ROLE = re.compile(r":[^\s():]*+\s*$")
_CONTINUES = re.compile(r":|\)(?!\w)")
_NEXT_GRAPH = re.compile(r"\s*\(")


@dataclass(slots=True)
class Block:
    """What stands in a file in the place of one graph."""

    start: int
    metadata: dict[str, str]
    indent: int = 0
    lines: list[Line] = field(default_factory=list)
    seams: list[int] = field(default_factory=list)
    """Where in `lines` another graph starts, should the brackets never close."""
    flat: bool = False
    """Whether its inner lines lack indentation, which then says nothing."""
    fault: Fault | None = None
    depth: int = 0
    size: int = 0
    last: str = ""
    """The latest line, masked. `lines` stops growing at a fault."""

    def add(self, line: Line, start: int = 0) -> int | None:
        """Take a line from `start` on. If this graph closes in it and another opens, return where."""
        end = None
        self.fault = self.fault or self._fault_before(line, start)
        if self.fault is None:
            end = self._follow_brackets(line, start)
            self.lines.append(line.cut(start, end) if start or end else line)
            self.size += len(self.lines[-1].text)
            if self.size > MAX_CHARACTERS:
                self.fault = self.fault or too_long(self.start)
        self.last = line.masked
        return end

    def _fault_before(self, line: Line, start: int) -> Fault | None:
        if start:
            return None
        if "\x1b" in line.masked:
            return Fault("the line holds terminal colour codes. Save the graphs without colour.", line.number)
        if self.depth == 0 and self.lines:
            return _after_the_end(line.text, line.number)
        if self.depth == 0 and not line.masked.startswith("("):
            return Fault(
                f'expected "(" to start a graph, but found {excerpt(line.text)}. '
                'Add the bracket, or put "#" before a comment.',
                line.number,
            )
        if line.has_stray_quote():
            return Fault("a quotation mark has no partner on its line. Add one, or remove it.", line.number)
        return None

    def _follow_brackets(self, line: Line, start: int) -> int | None:
        masked = line.masked
        if self.depth:
            opening, closing = masked.count("("), masked.count(")")
            if closing < self.depth and self.depth + opening <= MAX_DEPTH:
                self.depth += opening - closing
                return None
        for bracket in _BRACKET.finditer(masked, start):
            self.depth += 1 if bracket[0] == "(" else -1
            if self.depth > MAX_DEPTH:
                self.fault = too_deep(line.number)
                break
            if self.depth == 0 and (end := bracket.end()) < len(masked):
                if _NEXT_GRAPH.match(masked, end) and not _ENDS_IN_ROLE.search(masked, start, end - 1):
                    return end
                self.fault = _after_the_end(line.text[end:], line.number)
                break
        return None

    def takes(self, line: Line, indent: int, after_blank: bool, after_header: bool) -> bool:
        """Say whether a line belongs here rather than to the next block."""
        if _CONTINUES.match(line.masked):
            return not after_header or (self.depth > 0 and not after_blank)
        if after_header:
            return False
        if line.masked[0] == "(":
            return self._takes_node(line, indent > self.indent, after_blank)
        if self.depth == 0 and self.fault is None:
            return not after_blank and indent > self.indent
        is_awaited = line.masked[0] == "/" or self.last[-1] in "(/" or _ENDS_IN_ROLE.search(self.last)
        return not after_blank or indent > self.indent or bool(is_awaited)

    def _takes_node(self, line: Line, indented: bool, after_blank: bool) -> bool:
        if not self.lines and self.metadata and not after_blank and self.last[0] != "(":
            return True  # text between a header and its graph, such as a wrapped sentence
        if self.depth == 0 and self.fault is None:
            return False
        is_awaited = self.last[-1] == "(" or _ENDS_IN_ROLE.search(self.last) is not None
        if indented:
            return is_awaited or not after_blank
        return is_awaited and not (after_blank if self.fault else line.has_stray_quote())

    def note_layout(self, line: Line, indent: int, after_blank: bool) -> None:
        """Remember a line that is either the value of the role above it, or the start of the next graph."""
        if indent > self.indent or self.fault:
            return
        if line.masked[0] != "(":
            self.flat = True
        elif after_blank or not self.flat:
            self.seams.append(len(self.lines))


def _after_the_end(text: str, number: int) -> Fault:
    if text.lstrip()[0] in ":)":
        return Fault('the graph has a ")" too many, here or earlier. Remove it, or add its "(".', number)
    return Fault(f'{excerpt(text)} follows the end of the graph. Remove it, or put "#" before it.', number)


class _Cutter:
    """Reads line by line. A block is finished only when the next starts, since more of it may follow."""

    def __init__(self) -> None:
        self.finished: list[Block] = []
        self.block: Block | None = None
        self.after_blank = False
        self.header: dict[str, tuple[int, str]] = {}  # key -> line and value, for the graph to come
        self.last_blank = 0
        self.touching = False  # whether the header starts right below a graph

    def blank(self, number: int) -> None:
        self.attach_footer()
        self.after_blank, self.last_blank = True, number

    def comment(self, number: int, text: str) -> None:
        for key, value in fields(text).items():
            if key in self.header:
                line, earlier = self.header[key]
                if line > self.last_blank and earlier == value:
                    continue
                self.orphan(before=self.last_blank if line < self.last_blank else number)
            if not self.header:
                self.touching = not self.after_blank
            self.header[key] = (number, value)

    def attach_footer(self) -> None:
        """Metadata that touches the graph above it, and none below, belongs above if it is wanting there."""
        if (
            self.header
            and self.touching
            and self.block
            and self.block.metadata.keys().isdisjoint(self.header)
        ):
            self.block.metadata |= self.take_header()
        self.touching = False

    def take_header(self) -> dict[str, str]:
        header, self.header = self.header, {}
        return {key: value for key, (_, value) in header.items()}

    def orphan(self, before: int) -> None:
        """Give the metadata above a line a block of its own: its graph is missing."""
        self.finish()
        lost = {key: self.header.pop(key) for key in list(self.header) if self.header[key][0] < before}
        start = min(line for line, _ in lost.values())
        fault = Fault("this metadata has no graph. Add the graph, or remove the lines.", start)
        self.finished.append(Block(start, {key: value for key, (_, value) in lost.items()}, fault=fault))

    def code(self, line: Line, indent: int) -> None:
        if self.block and self.block.takes(line, indent, self.after_blank, bool(self.header)):
            self.header.clear()
            self.block.note_layout(line, indent, self.after_blank)
        else:
            self.finish()
            self.block = Block(line.number, self.take_header(), indent)
        self.after_blank = False
        self._add(self.block, line)

    def _add(self, block: Block, line: Line) -> None:
        self.block = block
        end = block.add(line)
        while end:
            self.finish()
            self.block = Block(line.number, {}, block.indent)
            end = self.block.add(line, end)

    def finish(self) -> None:
        block, self.block = self.block, None
        if block is None:
            return
        if block.fault is None and block.depth > 0:
            if block.seams:
                self._part_at_seams(block)
                return
            block.fault = Fault(f'the graph is never closed. Add {block.depth} more ")".', block.start)
        self.finished.append(block)

    def _part_at_seams(self, block: Block) -> None:
        """The brackets never closed, so a graph stopped after a role and the lines below are other graphs."""
        for start, end in pairwise([0, *block.seams, len(block.lines)]):
            self.block = Block(block.lines[start].number, {} if start else block.metadata)
            for line in block.lines[start:end]:
                self._add(self.block, line)
            self.finish()


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Yield one block for each graph, good or bad, in order.

    >>> [(block.start, bool(block.fault)) for block in blocks(["(r / rain-01", "(s / snow-01)"])]
    [(1, True), (2, False)]
    """
    cutter = _Cutter()
    number = 0
    for number, raw in enumerate(lines, 1):
        text = unicodedata.normalize("NFC", raw).strip()  # an accent may be saved apart from its letter
        if not text:
            cutter.blank(number)
        elif text[0] == "#":
            cutter.comment(number, text)
        else:
            line, comment = normalise(number, text)
            if line.text:
                cutter.code(line, len(raw) - len(raw.lstrip()))
            elif not comment:
                cutter.blank(number)
            if comment:
                cutter.comment(number, comment)
                if text[: -len(comment)].endswith((" ", "\t")):  # else `cat` joined two files here
                    cutter.attach_footer()
        if cutter.finished:
            yield from cutter.finished
            cutter.finished.clear()
    cutter.attach_footer()
    if cutter.header:
        cutter.orphan(before=number + 1)
    cutter.finish()
    yield from cutter.finished
