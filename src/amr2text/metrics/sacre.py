"""The one call into sacreBLEU, which by itself scores lists of unequal length without a word."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.base import Metric

from amr2text.errors import UserError
from amr2text.metrics.result import Result


def corpus_result(name: str, metric: Metric, hypotheses: Sequence[str], references: Sequence[str]) -> Result:
    """Score each hypothesis against the reference in the same place."""
    if len(hypotheses) != len(references):
        raise UserError(
            f"The counts differ: {len(hypotheses)} hypotheses, {len(references)} references. "
            "Give one hypothesis for each reference, an empty one where there is no output."
        )
    if not references:
        raise UserError("There is nothing to score. Give at least one hypothesis and its reference.")
    # The two steps of `corpus_score`, as sacreBLEU's own significance tests take them.
    statistics = metric._extract_corpus_statistics(list(hypotheses), [list(references)])
    segments = np.array(statistics, dtype=np.float64)
    score = metric._aggregate_and_compute(statistics).score
    value = min(score, 100.0)  # a perfect BLEU comes out as 100.00000000000004
    return Result(name, value, str(metric.get_signature()), segments)
