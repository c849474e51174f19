"""Smatch by the `smatch` package, defects and all, for comparison with published figures."""

import io
import random
import re
import threading
from typing import Any
from unittest import mock

import amr
import penman
import smatch

from amr2text.errors import UserError

SEED = 0

_LOCK = threading.Lock()  # The package keeps its state in globals.
_ESCAPE = re.compile(r"\\.")


class _Seeded(random.Random):
    """Stands in for the `random` module, which the package reseeds from the system at every restart."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            super().seed(a, version)


def counts(test: penman.Tree | None, gold: penman.Tree) -> tuple[int, int, int]:
    """Count the matched, test and gold triples, the same in every run and leaving `random` alone."""
    with _LOCK, mock.patch.object(smatch, "random", _Seeded(SEED)):
        theirs = triples_of(gold, "b")
        ours = () if test is None else triples_of(test, "a")
        try:
            matched = 0 if test is None else smatch.get_best_match(*ours, *theirs, "a", "b")[1]
        finally:
            smatch.match_triple_dict.clear()
    return matched, sum(map(len, ours)), sum(map(len, theirs))


def triples_of(tree: penman.Tree, prefix: str) -> Any:
    """Get the package's own instances, attributes and relations."""
    text = penman.format(penman.Tree(tree.node), indent=None)
    with mock.patch.object(amr, "ERROR_LOG", io.StringIO()):
        # The package would take an escaped quote for the end of its string.
        graph = amr.AMR.parse_AMR_line(_ESCAPE.sub(lambda escape: escape[0].replace('"', "'"), text))
    if graph is None:
        raise UserError(f"The smatch package cannot read the graph {text[:200]}. Use the exact method.")
    graph.rename_node(prefix)
    return graph.get_triples()
