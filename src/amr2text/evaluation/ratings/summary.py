"""The figures of a human evaluation: averages, P45, significance and agreement."""

from dataclasses import dataclass
from itertools import combinations
from statistics import StatisticsError, correlation, fmean

import numpy as np
from scipy.special import stdtr  # scipy.stats takes half a second to import

from amr2text.errors import UserError
from amr2text.evaluation.ratings.key import Key
from amr2text.evaluation.ratings.sheets import Ratings

GOOD = 4


@dataclass(frozen=True)
class SystemRating:
    system: str
    average: float
    p45: float
    """The percentage of its ratings that are 4 or more."""
    p_value: float | None
    """Of the paired t-test against the baseline. None for the baseline, and for a single sentence."""


@dataclass(frozen=True)
class Agreement:
    raters: tuple[int, int]
    pearson: float | None
    """None if either gave one rating throughout, or they share fewer than two texts."""


@dataclass(frozen=True)
class Summary:
    sentences: int
    raters: list[int]
    ratings: int
    """For each system."""
    baseline: str
    systems: list[SystemRating]
    pearson: float | None
    """The mean over the pairs of raters."""
    pairs: list[Agreement]


def summarise(key: Key, ratings: Ratings, baseline: str | None = None) -> Summary:
    """Compare the systems on equal terms: a rater's graph counts only if all its sentences were rated."""
    baseline = _baseline(key, baseline)
    graphs: dict[int, dict[str, int]] = {}
    for index, text in enumerate(key.texts):
        graphs.setdefault(text.graph, {}).update(dict.fromkeys(text.systems, index))
    tables = []  # a graph: [raters, systems]
    for texts in graphs.values():
        finished = [given for given in ratings.values() if all(index in given for index in texts.values())]
        if finished:
            tables.append(np.array([[given[texts[system]] for system in key.systems] for given in finished]))
    if not tables:
        raise UserError("No rater has rated all the sentences of any reference. Fill in the sheets first.")

    pooled = dict(zip(key.systems, np.concatenate(tables).T, strict=True))
    means = dict(zip(key.systems, np.array([table.mean(axis=0) for table in tables]).T, strict=True))
    systems = [
        SystemRating(
            system,
            average=float(given.mean()),
            p45=100 * float((given >= GOOD).mean()),
            p_value=None if system == baseline else _paired_t_test(means[system], means[baseline]),
        )
        for system, given in pooled.items()
    ]
    pairs = [Agreement((a + 1, b + 1), _pearson(ratings[a], ratings[b])) for a, b in combinations(ratings, 2)]
    defined = [pair.pearson for pair in pairs if pair.pearson is not None]
    raters = [rater + 1 for rater in ratings]
    agreement = fmean(defined) if defined else None
    return Summary(len(tables), raters, len(pooled[baseline]), baseline, systems, agreement, pairs)


def _baseline(key: Key, name: str | None) -> str:
    for system in key.systems:
        if name in (None, system, system.partition("@")[0]):
            return system
    raise UserError(f'"{name}" was not rated. Set --baseline to one of: {", ".join(key.systems)}.')


def _paired_t_test(one: np.ndarray, other: np.ndarray) -> float | None:
    """Over sentences, since the raters of one sentence are not independent of each other."""
    differences = one - other
    if len(differences) < 2:
        return None
    if np.allclose(differences, differences[0]):  # no spread: the limit of the test
        return float(np.isclose(differences[0], 0))
    t = differences.mean() / differences.std(ddof=1) * np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(t)))


def _pearson(one: dict[int, float], other: dict[int, float]) -> float | None:
    both = sorted(one.keys() & other.keys())
    try:
        return correlation([one[index] for index in both], [other[index] for index in both])
    except StatisticsError:
        return None


def as_table(summary: Summary) -> str:
    width = max(len("system"), *(len(each.system) for each in summary.systems))
    lines = [f"{'system':<{width}}  average     P45         p"]
    for each in summary.systems:
        p = (
            "baseline"
            if each.system == summary.baseline
            else _shown(each.p_value, 4).replace("0.0000", "<0.0001")
        )
        lines.append(f"{each.system:<{width}}  {each.average:7.2f}  {each.p45:5.1f}%  {p:>8}")
    pairs = ", ".join(
        f"{a}-{b}: {_shown(pair.pearson, 2)}" for pair in summary.pairs for a, b in [pair.raters]
    )
    return "\n".join(
        [
            *lines,
            "",
            f"Sentences: {summary.sentences}. Raters: {len(summary.raters)}. "
            f"Ratings a system: {summary.ratings}.",
            "P45 is the share of ratings from 4 to 5, and p is of a two-sided paired t-test over sentences.",
            f"Pearson agreement: {_shown(summary.pearson, 2)} ({pairs or 'it needs two raters'})",
        ]
    )


def _shown(value: float | None, places: int) -> str:
    return "-" if value is None else f"{value:.{places}f}"
