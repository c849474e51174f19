"""Corpus chrF and chrF++, from sacreBLEU."""

from collections.abc import Sequence

from sacrebleu.metrics.chrf import CHRF

from amr2text.metrics.result import Result
from amr2text.metrics.sacre import corpus_result


def chrf(hypotheses: Sequence[str], references: Sequence[str], *, lowercase: bool) -> Result:
    """The F2 score of character n-grams up to 6."""
    return corpus_result("chrf", CHRF(lowercase=lowercase), hypotheses, references)


def chrf_plus_plus(hypotheses: Sequence[str], references: Sequence[str], *, lowercase: bool) -> Result:
    """chrF with words and word pairs as two more orders."""
    return corpus_result("chrf++", CHRF(word_order=2, lowercase=lowercase), hypotheses, references)


def popovic(hypotheses: Sequence[str], references: Sequence[str], *, lowercase: bool) -> Result:
    """chrF++ as Popović's script has it: the mean of each order's F2, not the F2 of the means."""
    metric = CHRF(word_order=2, lowercase=lowercase, eps_smoothing=True)
    return corpus_result("chrf++.popovic", metric, hypotheses, references)
