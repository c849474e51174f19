"""Cycle rescoring: parse each candidate sentence, and compare its parse with the input graph."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from penman import Tree

from amr2text.amr.linearise import without_wiki
from amr2text.amr.restore import Parse
from amr2text.amr.smatch.score import smatch
from amr2text.errors import UserError
from amr2text.rescoring.parsers import Parser
from amr2text.settings.metrics import SmatchMethod

logger = logging.getLogger(__name__)

_EMPTY = Parse(status="failed", tree=None, reason="the sentence is empty")


@dataclass(frozen=True)
class Rescored:
    """A candidate's parse, and its Smatch F1 against the input graph: 0 if the parse failed."""

    parse: Parse
    smatch: float


def rescore(
    graphs: Sequence[Tree],
    candidates: Sequence[Sequence[str]],
    parser: Parser,
    method: SmatchMethod = "exact",
) -> list[list[Rescored]]:
    """Score each graph's candidates, keeping their order.

    The parser is called once, on the distinct sentences. `:wiki` is set aside on both sides, since most
    parsers leave it to a later step.
    """
    parses = parse_distinct([sentence for sentences in candidates for sentence in sentences], parser)
    rescored = []
    bounded = 0
    for graph, sentences in zip(graphs, candidates, strict=True):
        gold = without_wiki(graph)
        row = []
        for sentence in sentences:
            parse = parses[sentence]
            score = smatch(None if parse.tree is None else without_wiki(parse.tree), gold, method)
            bounded += not score.exact
            row.append(Rescored(parse, score.f1))
        rescored.append(row)
    if bounded and method == "exact":
        logger.warning(
            "Smatch reached its work limit on %d candidates: their scores are lower bounds.", bounded
        )
    return rescored


def parse_distinct(sentences: Sequence[str], parser: Parser) -> dict[str, Parse]:
    """Map each sentence to its parse. Blank ones are held back, since many parsers skip them."""
    parses = dict.fromkeys(sentences, _EMPTY)
    wanted = [sentence for sentence in parses if sentence.strip()]
    found = parser.parse(wanted) if wanted else []
    if len(found) != len(wanted):
        raise UserError(
            f"The parser gave {len(found)} parses for {len(wanted)} sentences. It must give one each."
        )
    return parses | dict(zip(wanted, found, strict=True))
