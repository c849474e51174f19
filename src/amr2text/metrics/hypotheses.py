"""Read a file of generated sentences, one a line. What was saved as a table is refused, with the cause."""

import csv
import logging
import re
from pathlib import Path

from amr2text.amr.files import read_lines
from amr2text.errors import UserError
from amr2text.text.sentence import first_amr_line

logger = logging.getLogger(__name__)

_TITLE = re.compile(
    r"(?i)[\s#\"]*(?:sep=.|(?:(?:system|model|generated)[ _])?"
    r"(?:hyp|hypothes[ie]s|outputs?|predictions?|sentences?|text))[\s:\"]*"
)
_CELL = re.compile(r'"(?:[^"]|"")*+"')
_TABLES = {
    "columns, separated by tabs": re.compile(r"\s*+\S.*\t\s*\S"),
    "a column of numbers or ids": re.compile(r'"?(?:[\w.-]*\d"?\s?(?:[;|]|,(?!\d{3}\b))|\d+[.):]\s)'),
    "a last column of numbers, or an empty one": re.compile(r'.*[,;|]"?(?:-?\d+(?:[.,]\d+)?)?"?\s*$'),
    "columns, with quotes as in CSV": re.compile(r'.*[,;]"[^\s"].*"\s*$'),
    "JSON": re.compile(r'\s*\{\s*"'),
}
_ENOUGH = 3
"""Fewer lines can look like a table by chance."""


def read_hypotheses(path: Path, count: int, where: str) -> list[str]:
    """Give as many sentences as there are references in `where`, or refuse.

    An empty line is an empty hypothesis. Only blank lines past the last reference are ignored.
    """
    lines = list(read_lines(path))
    if number := first_amr_line(lines):
        raise UserError(
            f"{path}:{number}: this is an AMR file, but hypotheses are text, one a line. "
            "Name the hypotheses first, or compare graphs with `amr2text smatch`."
        )
    drop_final_blanks(lines, keep=count)
    refuse_tables(path, lines)
    empty = [number for number, line in enumerate(lines, 1) if not line.strip()]
    if len(lines) != count:
        raise UserError(
            f"The counts differ: {len(lines)} in {path}, {count} in {where}. Give one line for each "
            f"reference, an empty one where there is no output.{_cause(path, lines, count, empty)}"
        )
    if empty:
        logger.warning("%s:%d: empty hypothesis, scored as such (%d in all).", path, empty[0], len(empty))
    return lines


def _cause(path: Path, lines: list[str], count: int, empty: list[int]) -> str:
    if len(lines) < count:
        return ""
    causes = []
    if len(lines) - len(empty) > count:
        causes.append(f" If it starts with a title ({lines[0][:40]!r}), or a sentence is wrapped, mend that.")
    if empty:
        causes.append(f" {path}:{empty[0]} is an empty row ({len(empty)} in all). Remove spare ones.")
    return "".join(causes)


def refuse_tables(path: Path, lines: list[str]) -> None:
    """Scoring a title, an id or a spreadsheet's quotes as words would give a wrong score in silence."""
    remedy = "Save the sentences alone, as plain text with one a line."
    if len(lines) > 1 and _TITLE.fullmatch(lines[0]):
        raise UserError(f"{path}:1: {lines[0].strip()!r} is a title row. {remedy}")
    written = [line for line in lines if line.strip()]
    for what, pattern in _TABLES.items():
        rows = [line for line in written if pattern.match(line)]
        if len(rows) >= max(1 if what == "JSON" else _ENOUGH, 0.75 * len(written)):
            raise UserError(f"{path}:{lines.index(rows[0]) + 1}: the lines have {what}. {remedy}")
    is_csv = path.suffix.lower() == ".csv" and max(map(len, written), default=0) < csv.field_size_limit()
    for separator in ",;":
        if is_csv and written and min(map(len, csv.reader(written, delimiter=separator))) > 1:
            raise UserError(f"{path}:1: the lines have columns, separated by {separator!r}. {remedy}")
        cells = [line for line in written if separator in line or '"' in line]
        if cells and all(map(_CELL.fullmatch, cells)):
            doubled = any('""' in cell[1:-1] for cell in cells)
            if doubled or is_csv or sum(separator in c for c in cells) >= _ENOUGH:
                raise UserError(f"{path}:{lines.index(cells[0]) + 1}: lines are quoted as in CSV. {remedy}")


def drop_final_blanks(lines: list[str], *, keep: int) -> None:
    while len(lines) > keep and not lines[-1].strip():
        lines.pop()
