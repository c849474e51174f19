"""Checks what callers pass."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import penman

from amr2text.amr import reader
from amr2text.errors import UserError

Graph = str | penman.Tree | penman.Graph


def trees(graphs: Iterable[Graph]) -> list[penman.Tree]:
    return [tree(graph, f"graph {number}") for number, graph in enumerate(_several(graphs, "graphs"), 1)]


def tree(graph: Graph, name: str) -> penman.Tree:
    """Every graph goes through the one reader, which checks it and takes out alignment markers."""
    if not isinstance(graph, Graph):
        raise UserError(f"{name}: a {type(graph).__name__} is no graph. Give PENMAN text.")
    try:
        if isinstance(graph, penman.Graph):
            graph = penman.configure(graph)
        return reader.decode(graph if isinstance(graph, str) else penman.format(graph, indent=None))
    except (UserError, penman.PenmanError) as error:
        raise UserError(f"{name}: {error}") from None


def texts(sentences: Iterable[str], what: str = "sentences") -> list[str]:
    listed = list(_several(sentences, what))
    for number, sentence in enumerate(listed, 1):
        if not isinstance(sentence, str):
            raise UserError(f"{what}: number {number} is a {type(sentence).__name__}. Give text.")
    return [unicodedata.normalize("NFC", sentence) for sentence in listed]


def _several(items: Iterable[Any], what: str) -> Iterable[Any]:
    if isinstance(items, Graph):
        raise UserError(f"Give a list of {what}, even for one.")
    return items
