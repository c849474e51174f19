"""BERTScore (Zhang et al., 2020), without IDF weights or rescaling."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from amr2text.iteration import batched
from amr2text.metrics.pooled import pooled_result
from amr2text.metrics.result import Result

_PAIRS_AT_ONCE = 256


class States(NamedTuple):
    vectors: NDArray[np.float32]
    """[tokens, width], each of length 1."""
    counted: NDArray[np.bool_]
    """[tokens]. The boundary tokens can be matched, but do not count themselves."""


class Encoder(Protocol):
    signature: str

    def states(self, sentences: Sequence[str]) -> list[States]:
        """Give each sentence's token states, in order."""


def bertscore(hypotheses: Sequence[str], references: Sequence[str], *, encoder: Encoder) -> Result:
    """The mean over sentences of the F1 of each token's best cosine with the other side."""
    scores = []
    for pairs in batched(zip(hypotheses, references, strict=True), _PAIRS_AT_ONCE):
        distinct = list(dict.fromkeys(sentence for pair in pairs for sentence in pair))
        states = dict(zip(distinct, encoder.states(distinct), strict=True))
        scores += [_f1(states[hypothesis], states[reference]) for hypothesis, reference in pairs]
    return pooled_result("bertscore", f"{encoder.signature}|idf:no|rescale:no", [[f1, 1] for f1 in scores])


def _f1(hypothesis: States, reference: States) -> float:
    if not (hypothesis.counted.any() and reference.counted.any()):
        return 0.0
    cosines = hypothesis.vectors @ reference.vectors.T
    precision, recall = cosines.max(1)[hypothesis.counted].mean(), cosines.max(0)[reference.counted].mean()
    return min(1.0, float(2 * precision * recall / (precision + recall)))  # rounding can pass 1
