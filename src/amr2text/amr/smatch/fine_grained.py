"""The nine scores of Damonte, Cohen and Satta (2017).

They rest on an older Smatch, whose conventions are kept: the top triple holds the root's concept, every
`-of` role is inverted, and `:mod` is left alone. So their `smatch` can differ a little from ours.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from penman import Tree

from amr2text.amr.smatch.score import Score, compare
from amr2text.amr.smatch.triples import INSTANCE, TOP, Triple, Triples, triples

SIGNATURE = "align:exact|triples:damonte|top:holds-concept"

_SENSE = re.compile(r"(?<=.)-\d+$")
_ARGUMENT = re.compile(r":arg\d+(-of)?")


def fine_grained(test: Tree | None, gold: Tree) -> dict[str, Score]:
    """Score one pair in each of the nine ways. Add the scores of many pairs to pool them.

    >>> from penman import parse
    >>> scores = fine_grained(parse("(r / run-01 :polarity -)"), parse("(r / run-02 :polarity -)"))
    >>> scores["no_wsd"].f1, scores["concepts"].f1
    (1.0, 0.0)
    """
    ours, theirs = Triples({}, {}) if test is None else triples(test, _inverse), triples(gold, _inverse)

    def aligned(view: Callable[[Triples], Triples]) -> Score:
        return compare(view(ours), view(theirs))

    def counted(bag: Callable[[Triples], Iterable[str]]) -> Score:
        left, right = Counter(bag(ours)), Counter(bag(theirs))
        return Score((left & right).total(), left.total(), right.total())

    return {
        "smatch": aligned(_whole),
        "unlabeled": aligned(_unlabeled),
        "no_wsd": aligned(_without_senses),
        "concepts": counted(lambda graph: graph.concepts.values()),
        "named_entities": counted(lambda graph: _bearers(graph, ":name")),
        "negations": counted(lambda graph: _bearers(graph, ":polarity")),
        "wikification": counted(
            lambda graph: (wiki for _, role, wiki in graph.attributes if role == ":wiki")
        ),
        "reentrancies": aligned(_reentrancies),
        "srl": aligned(_arguments),
    }


def _inverse(role: str) -> str | None:
    return role[:-3] if role.lower().endswith("-of") else None


def _graph(concepts: dict[str, str], constants: Iterable[Triple], edges: Iterable[Triple]) -> Triples:
    """Assemble triples, with the top on the first variable."""
    instances = [(variable, INSTANCE, concept) for variable, concept in concepts.items()]
    top = [(variable, TOP, concept) for variable, _, concept in instances[:1]]
    attributes = [*top, *instances, *constants]
    return Triples({triple: triple for triple in attributes}, {triple: triple for triple in edges})


def _constants(graph: Triples) -> list[Triple]:
    return [triple for triple in graph.attributes if triple[1] not in (INSTANCE, TOP)]


def _whole(graph: Triples) -> Triples:
    return _graph(graph.concepts, _constants(graph), graph.relations)


def _without_senses(graph: Triples) -> Triples:
    concepts = {variable: _SENSE.sub("-01", concept) for variable, concept in graph.concepts.items()}
    return _graph(concepts, _constants(graph), graph.relations)


def _unlabeled(graph: Triples) -> Triples:
    """Give all roles one label. Edges keep the direction in which they were written."""
    return _graph(graph.concepts, _relabel(_constants(graph)), _relabel(graph.relations.values()))


def _relabel(branches: Iterable[Triple]) -> list[Triple]:
    """Number the branches that differ only by their role, so that they stay apart and each matches once."""
    counts = Counter((source, target) for source, _, target in branches)
    return [
        (source, f":label{n}", target) for (source, target), count in counts.items() for n in range(count)
    ]


def _bearers(graph: Triples, role: str) -> list[str]:
    concepts = graph.concepts
    return [concepts[source] for source, label, _ in [*graph.attributes, *graph.relations] if label == role]


def _reentrancies(graph: Triples) -> Triples:
    parents = Counter(target for _, _, target in graph.relations)
    return _part(graph, [], [edge for edge in graph.relations if parents[edge[2]] > 1], by=2)


def _arguments(graph: Triples) -> Triples:
    constants = [triple for triple in graph.attributes if _ARGUMENT.fullmatch(triple[1])]
    return _part(graph, constants, [edge for edge in graph.relations if _ARGUMENT.fullmatch(edge[1])], by=0)


def _part(graph: Triples, constants: list[Triple], edges: list[Triple], by: int) -> Triples:
    """Keep some branches and the variables at their ends.

    The top goes to the first variable collected: constants come first, then the edges, ordered by where
    their source (`by=0`) or target (`by=2`) is declared.
    """
    concepts = graph.concepts
    declared = {variable: index for index, variable in enumerate(concepts)}
    edges = sorted(edges, key=lambda edge: (declared[edge[by]], declared[edge[0]]))
    variables = [triple[0] for triple in constants] + [end for edge in edges for end in edge[::2]]
    return _graph({variable: concepts[variable] for variable in variables}, constants, edges)
