"""Pair the graphs of a test file with those of a gold file."""

import logging
from dataclasses import dataclass
from pathlib import Path

from penman import Tree

from amr2text.amr.reader import Entry, Invalid, no_graph, read, refusal
from amr2text.errors import UserError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pair:
    """The graphs at one position of the two files. An invalid graph is None."""

    id: str
    test: Tree | None
    gold: Tree | None


def read_pairs(test: Path, gold: Path, *, skip_invalid: bool = False) -> list[Pair]:
    """Pair graphs by position. Without `skip_invalid`, one error lists the bad graphs of both files."""
    tests, golds = list(read(test, skip_invalid=True)), list(read(gold, skip_invalid=True))
    invalid = list(dict.fromkeys(item for item in tests + golds if isinstance(item, Invalid)))
    if invalid and not skip_invalid:
        raise refusal(invalid)
    for item in invalid:
        logger.warning("%s", item)
    if len(tests) != len(golds):
        unpaired = max(tests, golds, key=len)[min(len(tests), len(golds))]
        raise UserError(
            f"{unpaired.where}: graph {unpaired.id} has no partner: {test} has {_count(tests)} and "
            f"{gold} has {_count(golds)}. Give the same graphs in the same order."
        )
    if not any(isinstance(item, Entry) for item in golds):
        raise no_graph(gold)
    _warn_of_order(tests, golds)
    return [Pair(theirs.id, _tree(ours), _tree(theirs)) for ours, theirs in zip(tests, golds, strict=True)]


def _count(items: list[Entry | Invalid]) -> str:
    return "1 graph" if len(items) == 1 else f"{len(items)} graphs"


def _tree(item: Entry | Invalid) -> Tree | None:
    return item.tree if isinstance(item, Entry) else None


def _warn_of_order(tests: list[Entry | Invalid], golds: list[Entry | Invalid]) -> None:
    """Point out the first graph whose id the gold file has in another place."""
    gold_ids = {item.id for item in golds}
    for ours, theirs in zip(tests, golds, strict=True):
        if ours.id != theirs.id and ours.id in gold_ids:
            logger.warning(
                "%s: graph %s is scored against graph %s, since graphs are paired by position. "
                "Check the order of the files.",
                ours.where,
                ours.id,
                theirs.id,
            )
            return
