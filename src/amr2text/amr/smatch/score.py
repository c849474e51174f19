"""Smatch scores, for one pair of graphs or pooled over many."""

from dataclasses import dataclass
from importlib.metadata import version

from penman import Tree

from amr2text.amr.smatch import package
from amr2text.amr.smatch.alignment import align
from amr2text.amr.smatch.triples import Triples, triples
from amr2text.settings.metrics import SmatchMethod


@dataclass(frozen=True)
class Score:
    """Counts of triples. Adding scores pools them, and `Score()` is zero.

    >>> sum([Score(3, 4, 4), Score(0, 0, 2)], Score()).f1
    0.6
    """

    matched: int = 0
    test_triples: int = 0
    gold_triples: int = 0
    exact: bool = True
    """False where `matched` is not proven best: past a work limit, and always with the package."""

    @property
    def precision(self) -> float:
        return self.matched / self.test_triples if self.matched else 0.0

    @property
    def recall(self) -> float:
        return self.matched / self.gold_triples if self.matched else 0.0

    @property
    def f1(self) -> float:
        # One division, so that equal ratios are equal floats and rescoring sees a tie as a tie.
        return 2 * self.matched / (self.test_triples + self.gold_triples) if self.matched else 0.0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.matched + other.matched,
            self.test_triples + other.test_triples,
            self.gold_triples + other.gold_triples,
            self.exact and other.exact,
        )


def smatch(test: Tree | None, gold: Tree, method: SmatchMethod = "exact") -> Score:
    """Score `test` against `gold`. A failed parse is None, and has no triples.

    >>> from penman import parse
    >>> smatch(parse("(o / open-01 :ARG1 (g / gate))"), parse("(c / close-01 :ARG1 (g / gate))"))
    Score(matched=3, test_triples=4, gold_triples=4, exact=True)
    """
    if method == "package":
        return Score(*package.counts(test, gold), exact=False)
    return compare(Triples({}, {}) if test is None else triples(test), triples(gold))


def compare(test: Triples, gold: Triples) -> Score:
    """Score two sets of triples under their best alignment."""
    alignment = align(test, gold)
    return Score(alignment.matched, len(test), len(gold), alignment.exact)


def signature(method: SmatchMethod = "exact") -> str:
    """Say how a score was computed.

    >>> signature("exact")
    'align:exact|triples:smatch-1.0.4-corrected|top:ignores-concept'
    """
    if method == "package":
        return (
            f"align:hill-climbing|seed:{package.SEED}|triples:smatch-{version('smatch')}|top:ignores-concept"
        )
    return "align:exact|triples:smatch-1.0.4-corrected|top:ignores-concept"
