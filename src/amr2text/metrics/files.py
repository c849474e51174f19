"""Read a file of hypotheses and a file of references so that they line up."""

import logging
import re
import unicodedata
from pathlib import Path

from amr2text.amr.files import read_lines
from amr2text.amr.reader import Invalid, scan
from amr2text.errors import UserError
from amr2text.text.sentence import sentence_of

logger = logging.getLogger(__name__)

_METADATA = re.compile(r"\s*#+\s*::(?:id|snt|tok)\b")
_GRAPH = re.compile(r"\s*\(\s*\w+\s*/\s*[^\s()]+(?:\s+:\w|\s*$)")


def read_pairs(hypothesis_file: Path, reference_file: Path) -> tuple[list[str], list[str]]:
    """Give as many hypotheses as references, or refuse.

    An empty line is an empty hypothesis. Only blank lines past the last reference are ignored.
    """
    hypotheses = _lines(hypothesis_file)
    if line := _first_amr_line(hypotheses):
        raise UserError(
            f"{hypothesis_file}:{line}: this is an AMR file, but hypotheses are text, one a line. "
            "Name the hypotheses first, or compare graphs with `amr2text smatch`."
        )
    references = _references(reference_file)
    _drop_final_blanks(hypotheses, keep=len(references))
    if len(hypotheses) != len(references):
        raise UserError(
            f"The counts differ: {len(hypotheses)} in {hypothesis_file}, {len(references)} in "
            f"{reference_file}. Give one line for each reference, an empty one where there is no output."
        )
    if empty := [n for n, hypothesis in enumerate(hypotheses, 1) if not hypothesis.strip()]:
        logger.warning(
            "%s:%d: empty hypothesis, scored as such (%d in all).", hypothesis_file, empty[0], len(empty)
        )
    return hypotheses, references


def _lines(path: Path) -> list[str]:
    """An accent is the same whether it was saved as one character or as two."""
    return [unicodedata.normalize("NFC", line) for line in read_lines(path)]


def _references(path: Path) -> list[str]:
    lines = _lines(path)
    references = _sentences(lines, path) if _first_amr_line(lines) else lines
    _drop_final_blanks(references, keep=0)
    if not references:
        raise UserError(
            f"{path}: there are no references. Give a file of sentences, or of graphs with sentences."
        )
    if empty := [n for n, reference in enumerate(references, 1) if not reference.strip()]:
        logger.warning("%s:%d: empty reference, scored as such (%d in all).", path, empty[0], len(empty))
    return references


def _sentences(lines: list[str], path: Path) -> list[str]:
    sentences, faults = [], []
    for entry in scan(lines, str(path)):
        sentences.append(sentence_of(entry))
        if not sentences[-1]:
            lacking = f'{entry.where}: graph {entry.id}: it has no sentence. Add a "# ::snt" line above it.'
            faults.append(str(entry) if isinstance(entry, Invalid) else lacking)
        elif isinstance(entry, Invalid):
            logger.warning(
                "%s: graph %s is invalid, but its sentence is still scored.", entry.where, entry.id
            )
    if faults:
        raise UserError("\n".join(faults))
    return sentences


def _first_amr_line(lines: list[str]) -> int | None:
    """A sentence may begin with "(" or "#", so it takes AMR's metadata, or a graph on top, to tell."""
    on_top = True
    for number, line in enumerate(lines, 1):
        if _METADATA.match(line) or (on_top and _GRAPH.match(line)):
            return number
        on_top = on_top and line.lstrip()[:1] in ("", "#")
    return None


def _drop_final_blanks(lines: list[str], *, keep: int) -> None:
    while len(lines) > keep and not lines[-1].strip():
        lines.pop()
