"""From a split's files to its rows: each graph in every input form, with its sentence."""

import logging
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from amr2text.amr.files import read_lines
from amr2text.amr.linearise import encode
from amr2text.amr.reader import Entry, Invalid, scan
from amr2text.amr.structure import INPUTS
from amr2text.corpus.ldc import count_warning
from amr2text.corpus.sources import Source
from amr2text.errors import UserError
from amr2text.text.jamr import tokenize
from amr2text.text.sentence import sentence_of

logger = logging.getLogger(__name__)

MAX_LISTED = 1_000


def examples(source: Source) -> Iterator[dict[str, Any]]:
    """Stream one row a graph, with the columns of `shards.SCHEMA`.

    With `skip_invalid` a bad graph keeps its place, as a row with an `error`. Without it, the rows
    stop at the first bad graph, and one error lists them all.
    """
    total = bad = 0
    errors: list[str] = []
    entries = chain.from_iterable(scan(read_lines(path), str(path)) for path in source.files)
    for entry in islice(entries, *source.span):
        total += 1
        sentence = sentence_of(entry)
        if error := _fault(entry, sentence):
            bad += 1
            if len(errors) < MAX_LISTED:
                errors.append(error)
        if source.skip_invalid or not bad:
            yield row_of(entry, sentence, error)
    _report(source, total, bad, errors)


def _fault(entry: Entry | Invalid, sentence: str) -> str | None:
    if isinstance(entry, Invalid):
        return str(entry)
    if not sentence:
        cause = "its sentence is only markup" if entry.sentence or entry.tokens else "it has no sentence"
        return f'{entry.where}: graph {entry.id}: {cause}. Put the words in a line "# ::snt ..." above it.'
    return None


def row_of(entry: Entry | Invalid, sentence: str, error: str | None) -> dict[str, Any]:
    # An alignment file has ::tok in place of ::snt. Beside a ::snt it is some other tool's work.
    own_tokens = None if entry.sentence else entry.tokens
    tree = entry.tree if isinstance(entry, Entry) and error is None else None
    return {
        "id": entry.id,
        "sentence": sentence,
        "tokens": " ".join(own_tokens.split()) if own_tokens else tokenize(sentence),
        "graph": None if tree is None else encode(tree),
        "node_count": None if tree is None else len(tree.nodes()),
        **{name: None if tree is None else form(tree) for name, form in INPUTS.items()},
        "error": error,
    }


def _report(source: Source, total: int, bad: int, errors: list[str]) -> None:
    if not total:
        files = ", ".join(map(str, source.files))
        raise UserError(f"{files}: {source.title} has no graphs. Name files of PENMAN graphs.")
    if bad == total or (bad and not source.skip_invalid):
        unlisted = [f"... and {bad - len(errors):,} more."] if bad > len(errors) else []
        verdict = f"{bad:,} of the {total:,} graphs in {source.title} cannot be used."
        remedy = "Correct them." if bad == total else "Correct them, or set skip_invalid: true."
        raise UserError("\n".join([*errors, *unlisted, f"{verdict} {remedy}"]))
    if bad:
        name = source.corpus or source.split
        logger.warning("%s: skipped %d of %d graphs. The first is %s", name, bad, total, errors[0])
    if source.release and source.expected is not None and total != source.expected:
        logger.warning(count_warning(source.release, source.split, total, source.expected))
