import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU, CHRF

from amr2text.metrics.pooled import pooled, sentence_scores
from amr2text.metrics.protocols import BY_NAME

SENTENCES = st.lists(st.sampled_from(["a", "b", "cat", "the", "."]), max_size=8).map(" ".join)
ORACLES = {
    "bleu": (BLEU(), BLEU(effective_order=True)),
    "chrf": (CHRF(),) * 2,
    "chrf++": (CHRF(word_order=2),) * 2,
    "chrf++.popovic": (CHRF(word_order=2, eps_smoothing=True),) * 2,
}


@pytest.mark.parametrize("metric", ORACLES)
@given(pairs=st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4))
def test_any_sum_of_segments_scores_as_sacrebleu_scores_those_sentences(metric, pairs):
    hypotheses, references = zip(*pairs, strict=True)
    (result,) = BY_NAME["cased"].score(hypotheses, references, [metric])
    corpus, sentence = ORACLES[metric]
    prefixes = [corpus.corpus_score(hypotheses[:n], [references[:n]]).score for n in range(1, len(pairs) + 1)]
    assert pooled(f"{metric}/cased", result.segments.cumsum(0)) == pytest.approx(prefixes, abs=1e-9)
    assert result.value == pytest.approx(prefixes[-1])
    each = [sentence.sentence_score(hypothesis, [reference]).score for hypothesis, reference in pairs]
    assert sentence_scores(metric, result.segments) == pytest.approx(each, abs=1e-9)


@pytest.mark.parametrize(
    ("metric", "width"), [("bleu", 10), ("meteor", 23), ("smatch.srl", 3), ("bertscore", 2), ("flagged", 2)]
)
@pytest.mark.filterwarnings("error")
def test_nothing_scores_zero_in_any_shape(metric, width):
    assert pooled(metric, np.zeros((2, 3, width))).tolist() == [[0, 0, 0], [0, 0, 0]]


def test_meteor_by_its_definition():
    # 4 words against 5, one function word each. Both match it and two more exactly, and one by its stem.
    counts = [4, 5, 1, 1, 2, 2, 1, 1, 1, 1, 0, 0, *[0] * 8, 2, 4, 4]
    matched = 0.75 * (2 + 0.6) + 0.25
    precision, recall = matched / 2.5, matched / 3.25
    wanted = precision * recall / (0.85 * precision + 0.15 * recall) * (1 - 0.6 * (2 / 4) ** 0.2)
    assert pooled("meteor", counts) == pytest.approx(100 * wanted)
