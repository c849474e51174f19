"""Write blind, shuffled sheets, their instructions, and the key."""

import csv
import hashlib
import random
from collections.abc import Sequence
from pathlib import Path

from amr2text.disk import write_whole
from amr2text.errors import UserError
from amr2text.evaluation.ratings.key import INSTRUCTIONS, KEY, SHEETS, Key, Text, sheet_name
from amr2text.evaluation.ratings.outputs import Case, read_cases
from amr2text.text.jamr import tokenize

_HOW_TO_RATE = """\
How to rate

Open your sheet in a spreadsheet program. Each row has a reference, which a person wrote, and a
sentence that a program wrote to say the same. Rows with one reference stand together, in random order.

Rate how well each sentence gets the reference's meaning across. Other words than the reference's
are fine. Type a number in the column "rating":

  5  Excellent. The meaning is clear, and the English is right and natural.
  4  Very good. There may be a small slip, but the meaning is beyond doubt.
  3  Good enough. It has mistakes, yet you are fairly sure of what it means.
  2  Not good enough. Mistakes of grammar, wording or style make it hard to follow.
  1  Poor. The grammar and the words are so wrong that little of the meaning comes through.
  0  Exceptionally poor. It tells you nothing useful, or it is empty.

Rate every row, and work alone. You may write in the column "comment". Leave the column "item" as it
is. Ignore an apostrophe at the very start of a cell: it keeps the text from being taken for a formula.

When you are done, save the sheet as "CSV UTF-8" and send it back.
"""


def export(
    results: Path,
    folder: Path,
    *,
    split: str = "test",
    systems: Sequence[str] = (),
    sentences: int | None = None,
    raters: int = 3,
    seed: int = 0,
    tokenized: bool = False,
) -> Key:
    """Draw graphs from a split, and write their sheets into a new folder. Every rater gets the same texts."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder}: exists already, and may hold ratings. Name a new folder.")
    cases = read_cases(results, split, systems)
    sentences = sentences or min(51, len(cases)) or 1
    if sentences > len(cases):
        raise UserError(
            f"{results}: the {split} split has only {len(cases):,} graphs to rate. Lower --sentences."
        )
    rng = random.Random(seed)
    drawn = sorted(rng.sample(cases, sentences), key=lambda case: case.graph)
    groups = [_texts(case, tokenized) for case in drawn]
    key = Key(
        experiment=results.resolve().name,
        split=split,
        seed=seed,
        systems=list(cases[0].sentences),
        texts=[text for group in groups for text in group],
    )
    # Tells this export's rows from another's. The letter keeps spreadsheets from reading a number or a date.
    tag = "s" + hashlib.sha256(key.model_dump_json().encode()).hexdigest()[:5]
    sheets = [_shuffled(groups, rng) for _ in range(raters)]
    for rater, sheet in enumerate(sheets, 1):
        for row, text in enumerate(sheet, 1):
            text.items.append(f"{tag}-{rater}-{row:0{len(str(len(sheet)))}}")

    write_whole(folder / KEY, key.model_dump_json(indent=2).encode())
    write_whole(folder / SHEETS / INSTRUCTIONS, _HOW_TO_RATE.encode())
    for rater, sheet in enumerate(sheets):
        # Without the byte-order mark, Excel would not read UTF-8.
        with (folder / SHEETS / sheet_name(rater)).open("x", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)  # or a semicolon might start a cell
            writer.writerow(["item", "reference", "sentence", "rating", "comment"])
            for text in sheet:
                writer.writerow([text.items[rater], as_text(text.reference), as_text(text.sentence), "", ""])
    return key


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell as a formula.

    >>> as_text("=1+1"), as_text("1+1=2")
    ("'=1+1", '1+1=2')
    """
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def _texts(case: Case, tokenized: bool) -> list[Text]:
    """A sentence that several systems wrote is rated once."""

    def shown(sentence: str) -> str:
        return tokenize(sentence).lower() if tokenized else " ".join(sentence.split())

    authors: dict[str, list[str]] = {}
    for system, sentence in case.sentences.items():
        authors.setdefault(shown(sentence), []).append(system)
    reference = shown(case.reference)
    return [
        Text(graph=case.graph, id=case.id, reference=reference, sentence=sentence, systems=systems, items=[])
        for sentence, systems in authors.items()
    ]


def _shuffled(groups: Sequence[Sequence[Text]], rng: random.Random) -> list[Text]:
    return [text for group in rng.sample(groups, len(groups)) for text in rng.sample(group, len(group))]
