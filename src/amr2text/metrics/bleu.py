"""Corpus BLEU, from sacreBLEU."""

from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

from amr2text.metrics.result import Result
from amr2text.metrics.sacre import corpus_result


def bleu(
    hypotheses: Sequence[str], references: Sequence[str], *, lowercase: bool, tokenize: str = "13a"
) -> Result:
    """BLEU with sacreBLEU's defaults.

    >>> bleu(["the cat sat on the mat"], ["The cat sat on the mat"], lowercase=True).value
    100.0
    """
    metric = BLEU(lowercase=lowercase, tokenize=tokenize, force=True)  # force: no warning on tokenised input
    return corpus_result("bleu", metric, hypotheses, references)
