"""Read filled sheets, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from amr2text.amr.files import read_lines
from amr2text.errors import UserError
from amr2text.evaluation.ratings.key import INSTRUCTIONS, Key, sheet_name

BEST = 5
MAX_LISTED = 20
_SEPARATORS = ",;\t|"
_TEXTS = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_ITEM = re.compile(r"s[0-9a-f]{5}-[0-9]+-[0-9]+")
_RATING = re.compile(r"\+?(\d+(?:[.,]\d+)?|[.,]\d+)(?:[eE][-+]?\d+)?")

Ratings = dict[int, dict[int, float]]
"""For each rater, the rating of each of the key's texts. Both count from 0."""


class _Row(NamedTuple):
    where: str
    item: str
    sentence: str
    rating: str


def sheets_in(folder: Path) -> list[Path]:
    """Workbooks count too, so that no rater is left out in silence, unless their CSV file is filled in."""
    files = [path for path in sorted(folder.glob("*")) if not path.name.startswith((".", "~$"))]
    texts = [path for path in files if path.suffix.lower() in _TEXTS and path.name != INSTRUCTIONS]
    books = [path for path in files if path.suffix.lower() in _WORKBOOKS]
    twins = (path for path in texts if any(book.stem == path.stem for book in books))
    saved = {path.stem for path in twins if any(row.rating not in ("", "rating") for row in _rows(path))}
    return [book for book in books if book.stem not in saved] + texts


def read_ratings(key: Key, paths: Sequence[Path], *, partial: bool = False) -> Ratings:
    """Rows are known by their items alone, so files may be renamed, sorted, split or joined.

    Unless `partial`, each rater who appears must have rated everything. One error lists all the faults.
    """
    places = {item: (rater, n) for n, text in enumerate(key.texts) for rater, item in enumerate(text.items)}
    sentences = {_bare(text.sentence) for text in key.texts} - {""}
    ratings: Ratings = {}
    seen: dict[str, str] = {}
    files: dict[int, Path] = {}
    faults = []
    fault: str | None
    for path in paths:
        rows = list(_rows(path))
        if not any(row.item in places for row in rows):
            raise UserError(f"{path}: none of its items is in the key. It is empty, or from another export.")
        for row in rows:
            if row.item not in places:
                if _ITEM.fullmatch(row.item) or _bare(row.sentence) in sentences:
                    faults.append(f'{row.where}: the key has no item "{row.item}". Restore the row\'s item.')
                continue  # a title, the header or a total
            rater, index = places[row.item]
            files.setdefault(rater, path)
            if row.item in seen:
                fault = f"item {row.item} is also at {seen[row.item]}. Each rater needs their own sheet."
            elif _bare(row.sentence) in sentences and _bare(row.sentence) != _bare(key.texts[index].sentence):
                fault = (
                    f"the sentence is not item {row.item}'s. Undo the sort, and sort all columns together."
                )
            else:
                fault = _fault_in(row.rating, partial)
            seen.setdefault(row.item, row.where)
            if fault:
                faults.append(f"{row.where}: {fault}")
            elif row.rating:
                ratings.setdefault(rater, {})[index] = _value(row.rating)
    for rater, path in () if partial else files.items():
        if lost := [text.items[rater] for text in key.texts if text.items[rater] not in seen]:
            faults.append(
                f"{path}: lacks {len(lost)} of the rows of {sheet_name(rater)}, first item {min(lost)}. "
                "Restore them, or pass --partial."
            )
    if faults:
        unlisted = [f"... and {len(faults) - MAX_LISTED:,} more."] if len(faults) > MAX_LISTED else []
        raise UserError("\n".join([*faults[:MAX_LISTED], *unlisted]))
    return dict(sorted(ratings.items()))


def _bare(sentence: str) -> str:
    return " ".join(sentence.lstrip("'").split())


def _value(rating: str) -> float:
    return float(rating.replace(",", "."))


def _fault_in(rating: str, partial: bool) -> str | None:
    if not rating:
        return None if partial else "there is no rating. Give one, or pass --partial."
    if _RATING.fullmatch(rating) and _value(rating) <= BEST:
        return None
    return f'the rating "{rating[:40]}" is not a number from 0 to {BEST}. Correct it.'


def _rows(path: Path) -> Iterator[_Row]:
    """Yield every row, with those above the header, since a sort may have moved it."""
    if path.suffix.lower() in _WORKBOOKS:
        raise UserError(f'{path}: workbooks are not read. Save the sheet as "CSV UTF-8".')
    lines = [line + "\n" for line in read_lines(path)]
    separator, header = _header(path, lines)
    columns = [header.index(name) if name in header else None for name in ("item", "sentence", "rating")]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            where, line = f"{path}:{line}", reader.line_num + 1
            item, sentence, rating = (
                cells[at].strip() if at is not None and at < len(cells) else "" for at in columns
            )
            after = header.index("rating") + 1
            following = cells[after:] or [""]
            may_spill = len(cells) > len(header) or header[after : after + 1] == ["comment"]
            if separator == "," and may_spill and following[0].isdigit() and rating.isdigit():
                raise UserError(
                    f'{where}: "{rating},{following[0]}" may be one rating or two cells. Use a point in a '
                    "rating, and a word in a comment."
                )
            if item or sentence:
                yield _Row(where, item.lower(), sentence, rating.removeprefix("'"))
    except csv.Error as error:
        raise UserError(f"{path}:{line}: {error}. Close the quote that opens in this row.") from None


def _header(path: Path, lines: Sequence[str]) -> tuple[str, list[str]]:
    """Find the row that names the columns, and with it the separator."""
    for number, line in enumerate(map(str.lower, lines), 1):
        for separator in _SEPARATORS if "item" in line and "rating" in line else ():
            cells = next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)
            )
            names = [cell.strip() for cell in cells]
            if "item" in names and "rating" in names:
                if names.count("item") + names.count("rating") > 2:
                    raise UserError(f'{path}:{number}: two columns are named "item" or "rating". Rename one.')
                return separator, names
    raise UserError(
        f'{path}:1: no row names the columns "item" and "rating". Restore the header, and save the sheet as '
        "CSV with commas, semicolons or tabs."
    )
