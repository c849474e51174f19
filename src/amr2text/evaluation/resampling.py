"""Bootstrap intervals and the paired test, on per-sentence statistics that add up to a corpus score."""

from collections.abc import Iterator, Sequence

import numpy as np

from amr2text.metrics.pooled import pooled
from amr2text.metrics.result import Array

RESAMPLES, TRIALS, SEED = 1_000, 10_000, 12345
"""sacreBLEU's defaults, so that the intervals equal those of `sacrebleu --confidence`."""
_AT_ONCE = 250
_TIE = 1e-6


def bootstrap(metric: str, segments: Sequence[Array]) -> Array:
    """Score each output's [sentences, k] on the same resamples. Gives [outputs, RESAMPLES]."""
    stacked = np.stack(segments, axis=1)  # [sentences, outputs, k]
    return np.concatenate([pooled(metric, np.tensordot(c, stacked, 1)) for c in _counts(len(stacked))]).T


def _counts(sentences: int) -> Iterator[Array]:
    """How often each resample draws each sentence."""
    rng = np.random.default_rng(SEED)
    for _ in range(RESAMPLES // _AT_ONCE):
        draws = rng.choice(sentences, size=(_AT_ONCE, sentences))
        yield np.array([np.bincount(row, minlength=sentences) for row in draws], dtype=np.float64)


def interval(resampled: Array) -> tuple[float, float]:
    """The middle 95%.

    >>> interval(np.arange(1000.0))
    (25.0, 974.0)
    """
    ordered, tail = np.sort(resampled), len(resampled) // 40
    return float(ordered[tail]), float(ordered[-1 - tail])


def paired_test(metric: str, baseline: Array, segments: Sequence[Array]) -> Array:
    """Give each output's two-sided p-value against the baseline, by approximate randomisation.

    A trial swaps the two outputs of each sentence with probability one half. Trials that tie with
    the real difference count, unlike in sacreBLEU, which finds equal outputs significantly different.
    """
    gaps = np.stack(segments, axis=1) - baseline[:, None]  # [sentences, outputs, k]
    base = baseline.sum(axis=0)
    totals = base + gaps.sum(axis=0)
    real = np.abs(pooled(metric, totals) - pooled(metric, base))
    rng, as_large = np.random.default_rng(SEED), np.zeros(len(segments))
    for _ in range(TRIALS // _AT_ONCE):
        swaps = rng.integers(2, size=(_AT_ONCE, len(baseline)), dtype=bool)
        moved = np.tensordot(swaps.astype(np.float64), gaps, 1)  # [trials, outputs, k]
        # Means over seeds are fractions, and a count that should be zero must not be left as 1e-16.
        one, other = (pooled(metric, side.round(8)) for side in (totals - moved, base + moved))
        as_large += (np.abs(one - other) >= real - _TIE).sum(axis=0)
    return (as_large + 1) / (TRIALS + 1)
