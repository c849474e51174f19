"""The rows of a corpus that is mixed into training, less every sentence that is held out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from amr2text.amr.files import read_lines
from amr2text.amr.reader import scan
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.errors import UserError
from amr2text.settings.base import Settings
from amr2text.text.markup import clean
from amr2text.text.sentence import first_amr_line, letters_of, sentence_of


class MoreSource(Settings):
    """All that a job needs to read such a corpus."""

    kind: Literal["graphs", "text"]
    source: Source
    held_out: list[Source]


def more_rows(more: MoreSource, removed: Counter[str]) -> Iterator[dict[str, Any]]:
    """Stream shard rows, those of a text without graphs. Count in `removed` what is left out, by cause."""
    held_out = {letters_of(sentence): each.split for each in more.held_out for sentence in _sentences(each)}
    seen = set()
    for row in examples(more.source) if more.kind == "graphs" else _lines(more.source.files):
        letters = letters_of(row["sentence"])
        if letters in held_out:
            removed[f"in {held_out[letters]}"] += 1
        elif more.kind == "text" and hash(letters) in seen:
            removed["repeated"] += 1
        else:
            seen.add(hash(letters))
            yield row
    if not seen:
        cause = "every sentence is in the dev or test split" if removed else "there is no sentence"
        raise UserError(
            f"{', '.join(map(str, more.source.files))}: {cause}. Name other files under `corpora`."
        )


def _sentences(source: Source) -> list[str]:
    entries = (entry for path in source.files for entry in scan(read_lines(path), str(path)))
    return list(map(sentence_of, entries))[slice(*source.span)]


def _lines(files: Iterable[Path]) -> Iterator[dict[str, Any]]:
    from amr2text.corpus.shards import SCHEMA  # pyarrow is slow to import, and planning seldom needs it

    for path in files:
        is_amr = first_amr_line(read_lines(path))
        lines = map(sentence_of, scan(read_lines(path), str(path))) if is_amr else read_lines(path)
        for number, line in enumerate(lines, 1):
            if sentence := clean(line):
                given = {"id": f"{path.stem}.{number}", "sentence": sentence, "tokens": ""}
                yield dict.fromkeys(SCHEMA.names) | given
