"""Each system's mean score, how sure it is, and whether it differs from the baseline's."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import ttest_ind_from_stats

from amr2text.evaluation.outputs import Output, by_system, metrics_of
from amr2text.evaluation.resampling import bootstrap, interval, paired_test
from amr2text.metrics.pooled import sentence_scores
from amr2text.metrics.result import Array

LEVEL = 0.05


class Statistic(NamedTuple):
    """A row of `statistics.tsv`."""

    system: str
    split: str
    metric: str
    seeds: int
    mean: float
    sd: float | None = None
    low: float | None = None
    high: float | None = None
    baseline: str | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    p_paired: float | None = None
    p_t_test: float | None = None
    p_seeds: float | None = None

    @property
    def significant(self) -> bool:
        """Neither the choice of sentences explains the difference nor, where that is known, that of seeds."""
        return self.p_paired is not None and max(self.p_paired, self.p_seeds or 0) < LEVEL


def statistics(split: str, outputs: Sequence[Output], baseline: str | None) -> list[Statistic]:
    """Give a row for each system and metric of one split."""
    rows = [
        row
        for metric in metrics_of(outputs)
        for row in _rows(split, metric, by_system(outputs, metric), baseline)
    ]
    order = list(by_system(outputs))
    return sorted(rows, key=lambda row: order.index(row.system))


def _rows(
    split: str, metric: str, systems: Mapping[str, list[Output]], baseline: str | None
) -> Iterator[Statistic]:
    values = {name: [seed.scores[metric] for seed in seeds] for name, seeds in systems.items()}
    segments = {
        name: [seed.segments[metric] for seed in seeds]
        for name, seeds in systems.items()
        if all(metric in seed.segments for seed in seeds)
    }
    resampled = _resampled(metric, segments)
    rivals = [name for name in segments if name != baseline and systems[name][0].kind != "references"]
    paired = {}
    if baseline in segments and rivals:
        base, *others = (np.mean(segments[name], axis=0) for name in (baseline, *rivals))
        paired = dict(zip(rivals, paired_test(metric, base, others).tolist(), strict=True))

    for name, scores in values.items():
        sd = float(np.std(scores, ddof=1)) if len(scores) > 1 else None
        row = Statistic(name, split, metric, len(scores), float(np.mean(scores)), sd)
        if name in resampled:
            low, high = interval(resampled[name])
            row = row._replace(low=low, high=high)
        if baseline is not None and name in paired:
            low, high = interval(resampled[name] - resampled[baseline])
            row = row._replace(
                baseline=baseline,
                difference=row.mean - float(np.mean(values[baseline])),
                difference_low=low,
                difference_high=high,
                p_paired=paired[name],
                p_t_test=t_test(*(_sentence_means(metric, segments[each]) for each in (name, baseline))),
                p_seeds=t_test(scores, values[baseline], equal_variances=False),
            )
        yield row


def _resampled(metric: str, segments: Mapping[str, list[Array]]) -> dict[str, Array]:
    """Each system's mean over seeds, in each resample."""
    if not segments:
        return {}
    scores = iter(bootstrap(metric, [seed for seeds in segments.values() for seed in seeds]))
    return {name: np.mean([next(scores) for _ in seeds], axis=0) for name, seeds in segments.items()}


def _sentence_means(metric: str, seeds: Sequence[Array]) -> Array:
    return np.asarray(np.mean([sentence_scores(metric, seed) for seed in seeds], axis=0))


def t_test(one: ArrayLike, other: ArrayLike, *, equal_variances: bool = True) -> float | None:
    """The two-sided p-value of the unpaired test: Student's, or else Welch's. None where it is undefined.

    >>> round(t_test([1, 2, 3], [4, 5, 6]), 4), t_test([1], [2, 3]), t_test([5, 5], [5, 5])
    (0.0213, None, None)
    """
    samples = np.asarray(one), np.asarray(other)
    if min(map(len, samples)) < 2 or not any(np.ptp(sample) for sample in samples):
        return None
    moments = (moment for sample in samples for moment in (sample.mean(), sample.std(ddof=1), len(sample)))
    return float(ttest_ind_from_stats(*moments, equal_var=equal_variances).pvalue)
