"""Which triples two graphs do not share."""

from dataclasses import dataclass

from penman import Tree

from amr2text.amr.smatch.alignment import align, unmatched
from amr2text.amr.smatch.triples import INSTANCE, TOP, Triple, Triples, triples


@dataclass(frozen=True)
class Differences:
    """The triples left over under the best alignment, each written as a small PENMAN graph."""

    missing: list[str]
    """Only in the gold graph."""

    extra: list[str]
    """Only in the test graph."""


def differences(test: Tree | None, gold: Tree) -> Differences:
    """Show what costs `test` its Smatch. Each side keeps its own variables.

    >>> from penman import parse
    >>> differences(parse("(g / go-02 :ARG1 (b / boy))"), parse("(x / go-02 :polarity -)"))
    Differences(missing=['(x / go-02 :polarity -)'], extra=['(b / boy)', '(g / go-02 :ARG1 (b / boy))'])
    """
    ours, theirs = Triples({}, {}) if test is None else triples(test), triples(gold)
    mapping = align(ours, theirs).mapping
    backwards = {gold_variable: variable for variable, gold_variable in mapping.items()}
    return Differences(
        missing=_show(unmatched(theirs, ours, backwards), theirs),
        extra=_show(unmatched(ours, theirs, mapping), ours),
    )


def _show(written: list[Triple], graph: Triples) -> list[str]:
    nodes = {node: f"{node} / {label}" for node, role, label in graph.attributes.values() if role == INSTANCE}
    shown = []
    for source, role, target in written:
        if role == INSTANCE:
            shown.append(f"({nodes[source]})")
        elif role == TOP:
            shown.append(f"top: ({nodes[source]})")
        else:
            shown.append(f"({nodes[source]} {role} {f'({nodes[target]})' if target in nodes else target})")
    return shown
