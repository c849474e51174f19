"""From the statistics of sentences to scores, for many samples at once.

A metric is named as in scores.tsv. `bleu/cased` is `bleu` under another protocol, and `smatch.srl` is a
kind of `smatch`.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from amr2text.metrics.result import Array, Result

LOWER_IS_BETTER = frozenset({"flagged"})

_METEOR_ALPHA, _METEOR_BETA, _METEOR_GAMMA, _METEOR_DELTA = 0.85, 0.2, 0.6, 0.75
_METEOR_STAGES = np.array([1.0, 0.6, 0.8, 0.6])  # exact, stem, synonym, paraphrase


def pooled(metric: str, totals: ArrayLike) -> Array:
    """Give the corpus score [...] of summed statistics [..., k], from 0 to 100.

    >>> pooled("smatch", [[3, 4, 4], [0, 0, 2]]).tolist()
    [75.0, 0.0]
    """
    name = metric.partition("/")[0]
    formula = _FORMULAS.get(name) or _FORMULAS[name.partition(".")[0]]
    return np.asarray(100 * formula(np.asarray(totals, dtype=np.float64)))


def sentence_scores(metric: str, segments: ArrayLike) -> Array:
    """Give each sentence's own score. BLEU leaves out the orders that a sentence is too short for."""
    if metric.partition("/")[0] == "bleu":
        return 100 * _bleu(np.asarray(segments, dtype=np.float64), effective_order=True)
    return pooled(metric, segments)


def pooled_result(metric: str, signature: str, segments: ArrayLike) -> Result:
    """Score a corpus from the statistics [sentences, k] of its sentences."""
    statistics = np.asarray(segments, dtype=np.float64)
    return Result(metric, float(pooled(metric, statistics.sum(0))), signature, statistics)


def _ratio(above: Array, below: Array) -> Array:
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0.0)


def _bleu(totals: Array, *, effective_order: bool = False) -> Array:
    """Both lengths, then matched and all n-grams of orders 1 to 4. Smoothed as in sacreBLEU's default."""
    length, reference, matched, ngrams = totals[..., 0], totals[..., 1], totals[..., 2:6], totals[..., 6:]
    smoothed = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, -1))
    orders = (ngrams > 0).sum(-1)
    logs = np.log(np.where(ngrams > 0, _ratio(smoothed, ngrams), 1)).sum(-1)
    score = np.exp(_ratio(logs, orders) + np.minimum(0, 1 - _ratio(reference, length)))
    return np.where(matched.any(-1) & (effective_order | (orders == 4)), score, 0.0)


def _precision_and_recall(totals: Array) -> tuple[Array, Array, Array]:
    """For each order, the n-grams of hypothesis, of reference and of both. Also gives the orders in use."""
    ours, theirs, matched = totals[..., 0::3], totals[..., 1::3], totals[..., 2::3]
    return _ratio(matched, ours), _ratio(matched, theirs), ((ours > 0) & (theirs > 0)).sum(-1)


def _f2(precision: Array, recall: Array) -> Array:
    return _ratio(5 * precision * recall, 4 * precision + recall)


def _chrf(totals: Array) -> Array:
    precision, recall, orders = _precision_and_recall(totals)
    return _f2(_ratio(precision.sum(-1), orders), _ratio(recall.sum(-1), orders))


def _popovic(totals: Array) -> Array:
    precision, recall, _ = _precision_and_recall(totals)
    return np.asarray(_f2(precision, recall).mean(-1))


def _meteor(totals: Array) -> Array:
    """The jar's 23 counts, in pairs for hypothesis and reference.

    Words and function words; for each stage, matched content and function words; chunks; matched words.
    """
    words, function = totals[..., 0:2], totals[..., 2:4]
    matches = totals[..., 4:20].reshape(*totals.shape[:-1], 4, 2, 2)  # [..., stage, kind of word, side]
    weights = np.outer(_METEOR_STAGES, [_METEOR_DELTA, 1 - _METEOR_DELTA])
    lengths = _METEOR_DELTA * (words - function) + (1 - _METEOR_DELTA) * function
    precision, recall = np.moveaxis(_ratio(np.einsum("...swh,sw->...h", matches, weights), lengths), -1, 0)
    mean = _ratio(precision * recall, _METEOR_ALPHA * precision + (1 - _METEOR_ALPHA) * recall)
    fragmentation = _ratio(totals[..., 20], totals[..., 21:23].mean(-1))
    return mean * (1 - _METEOR_GAMMA * fragmentation**_METEOR_BETA)


def _f1(totals: Array) -> Array:
    """Matched, test and gold triples."""
    return _ratio(2 * totals[..., 0], totals[..., 1] + totals[..., 2])


def _mean(totals: Array) -> Array:
    """A sum from 0 to 1 a sentence, and the number of sentences."""
    return _ratio(totals[..., 0], totals[..., 1])


_FORMULAS: dict[str, Callable[[Array], Array]] = {
    "bleu": _bleu,
    "chrf": _chrf,
    "chrf++": _chrf,
    "chrf++.popovic": _popovic,
    "meteor": _meteor,
    "bertscore": _mean,
    "smatch": _f1,
    "flagged": _mean,
}
