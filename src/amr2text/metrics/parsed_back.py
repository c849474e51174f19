"""Smatch and its fine-grained scores, of sentences' parses against the graphs that they came from."""

from collections.abc import Iterable

from penman import Tree

from amr2text.amr.linearise import without_wiki
from amr2text.amr.smatch.fine_grained import SIGNATURE, fine_grained
from amr2text.amr.smatch.score import Score, signature, smatch
from amr2text.metrics.pooled import pooled_result
from amr2text.metrics.result import Result


def parsed_back(pairs: Iterable[tuple[Tree | None, Tree | None]], parser: str) -> list[Result]:
    """Score pairs of a parse, None if it failed, and a graph, None if it is invalid and left out.

    `:wiki` is set aside on both sides, as in rescoring, so there is no score for wikification.
    """
    scored = [_scores(parse, gold) for parse, gold in pairs]
    results = []
    for metric in max(scored, key=len):
        scores = [one.get(metric, Score()) for one in scored]
        how = signature() if metric == "smatch" else SIGNATURE
        bound = "" if all(score.exact for score in scores) else "|lower-bound:yes"
        counts = [[score.matched, score.test_triples, score.gold_triples] for score in scores]
        results.append(pooled_result(metric, f"parser:{parser}|wiki:no|{how}{bound}", counts))
    return results


def _scores(parse: Tree | None, gold: Tree | None) -> dict[str, Score]:
    if gold is None:
        return {}
    parse, gold = parse and without_wiki(parse), without_wiki(gold)
    parts = fine_grained(parse, gold)
    del parts["wikification"]
    named = {f"smatch.{'damonte' if name == 'smatch' else name}": score for name, score in parts.items()}
    return {"smatch": smatch(parse, gold), **named}
