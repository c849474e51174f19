"""Read a file of hypotheses and a file of references so that they line up."""

import logging
from dataclasses import dataclass
from pathlib import Path

from penman import Tree

from amr2text.amr.files import read_lines
from amr2text.amr.reader import Invalid, scan
from amr2text.errors import UserError
from amr2text.metrics.hypotheses import drop_final_blanks, read_hypotheses, refuse_tables
from amr2text.text.marked import are_tokenised
from amr2text.text.sentence import first_amr_line, sentence_of

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class References:
    sentences: list[str]
    graphs: list[Tree | None] | None = None
    """Those of an AMR file, with None for an invalid one."""
    aligned: list[str] | None = None
    """The tokens of an alignment file."""

    @property
    def tokens(self) -> list[str] | None:
        """Those of an alignment file, or a text file's own lines if they are tokenised. Else None."""
        return self.sentences if self.graphs is None and are_tokenised(self.sentences) else self.aligned


def read_pairs(hypothesis_file: Path, reference_file: Path) -> tuple[list[str], References]:
    """Give as many hypotheses as references, or refuse."""
    references = _references(reference_file)
    return read_hypotheses(hypothesis_file, len(references.sentences), str(reference_file)), references


def _references(path: Path) -> References:
    lines = list(read_lines(path))
    drop_final_blanks(lines, keep=0)
    references = _of_graphs(lines, path) if first_amr_line(lines) else _of_text(lines, path)
    if not references.sentences:
        raise UserError(
            f"{path}: there are no references. Give a file of sentences, or of graphs with sentences."
        )
    return references


def _of_text(lines: list[str], path: Path) -> References:
    refuse_tables(path, lines)
    if empty := [n for n, reference in enumerate(lines, 1) if not reference.strip()]:
        logger.warning("%s:%d: empty reference, scored as such (%d in all).", path, empty[0], len(empty))
    return References(lines)


def _of_graphs(lines: list[str], path: Path) -> References:
    entries, sentences, faults = list(scan(lines, str(path))), [], []
    for entry in entries:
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
    tokens = [entry.tokens for entry in entries if entry.tokens and not entry.sentence]
    graphs = [None if isinstance(entry, Invalid) else entry.tree for entry in entries]
    return References(sentences, graphs, tokens if len(tokens) == len(entries) else None)
