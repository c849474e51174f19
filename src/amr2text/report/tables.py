"""A table that can stand in the page, in Markdown and in LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

BETTER, WORSE = "▲", "▼"

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # at the start of a row, these two would be read as options of the \\ before it
        "*": "{*}",
        "–": "--",
        "−": "$-$",
        "±": r"$\pm$",
        "→": r"$\to$",
        BETTER: r"$\uparrow$",
        WORSE: r"$\downarrow$",
    }
)


@dataclass(frozen=True)
class Cell:
    text: str
    mark: str = ""
    aside: str = ""
    """Smaller text after the figure."""
    best: bool = False
    hint: str = ""
    """What the page shows on pointing at the cell."""
    whisker: tuple[float, ...] = ()
    """Where the page draws the interval's start, the figure and the interval's end, in percent."""


@dataclass(frozen=True)
class Line:
    label: str
    cells: Sequence[Cell]
    colour: str = "none"
    kind: str = "system"
    tags: Sequence[str] = ()

    @property
    def full_label(self) -> str:
        return f"{self.label} ({', '.join(self.tags)})" if self.tags else self.label


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    lines: Sequence[Line]
    caption: str = ""


def markdown(table: Table) -> str:
    def text(plain: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", " ".join(plain.split()))

    def cell(cell: Cell) -> str:
        return _spaced(
            f"**{text(cell.text)}**" if cell.best else text(cell.text), cell.mark, text(cell.aside)
        )

    rows = [list(map(text, table.header)), [":--", *["--:"] * (len(table.header) - 1)]]
    rows += [[text(line.full_label), *map(cell, line.cells)] for line in table.lines]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join(filter(None, [f"## {text(table.title)}", body, text(table.caption)])) + "\n"


def latex(table: Table) -> str:
    """The result needs the packages booktabs and graphicx. A table that is too wide is scaled down."""

    def text(plain: str) -> str:
        return " ".join(plain.split()).translate(_LATEX)

    def cell(cell: Cell) -> str:
        figure = rf"\textbf{{{text(cell.text)}}}" if cell.best else text(cell.text)
        return _spaced(figure, text(cell.mark), cell.aside and rf"{{\scriptsize {text(cell.aside)}}}")

    def row(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        r"\toprule",
        row(*map(text, table.header)),
        r"\midrule",
        *(row(text(line.full_label), *map(cell, line.cells)) for line in table.lines),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{text(f'{table.title}. {table.caption}')}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))
