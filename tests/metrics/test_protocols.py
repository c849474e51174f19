import math
from typing import get_args

import pytest
import sacrebleu

from amr2text.errors import UserError
from amr2text.metrics.bleu import bleu
from amr2text.metrics.chrf import chrf, chrf_plus_plus
from amr2text.metrics.protocols import BY_NAME, score_text
from amr2text.settings.metrics import ProtocolName


def values(hypotheses, references):
    return {result.metric: result.value for result in score_text(hypotheses, references)}


def test_bleu_by_its_definition():
    expected = 100 * math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert bleu(["a b c d x"], ["a b c d e f"], lowercase=False).value == pytest.approx(expected)


def test_chrf_by_its_definition():
    # Precision equals recall: 2 of 3 characters, 1 of 2 pairs, 0 of 1 triple; then 1 of 2 words, 0 of 1 pair.
    assert chrf(["ab c"], ["AB d"], lowercase=True).value == pytest.approx(100 * (2 / 3 + 1 / 2) / 3)
    assert chrf_plus_plus(["ab c"], ["AB d"], lowercase=True).value == pytest.approx(100 * (2 / 3 + 1) / 5)


def test_the_default_protocol_is_sacrebleu_on_lower_cased_tokens():
    scores = values(["The well-fed cat can't see the G8 map."], ["A well-fed cat can't read the G8 map."])
    hypotheses = ["the well - fed cat ca n't see the g 8 map ."]
    references = [["a well - fed cat ca n't read the g 8 map ."]]
    assert scores["bleu"] == sacrebleu.corpus_bleu(hypotheses, references).score
    assert scores["chrf"] == sacrebleu.corpus_chrf(hypotheses, references).score
    assert scores["chrf++"] == sacrebleu.corpus_chrf(hypotheses, references, word_order=2).score


def test_tokenised_output_loses_nothing_by_default():
    scores = values(["the well - fed cat ca n't see ."], ["The well-fed cat can't see."])
    assert scores["bleu"] == scores["chrf++"] == 100
    assert scores["bleu/lowercased"] < 50


def test_signatures_name_the_protocol():
    signatures = {result.metric: result.signature for result in score_text(["a"], ["b"])}
    assert signatures["bleu"].startswith("protocol:jamr-lowercased|nrefs:1|case:lc|eff:no|tok:13a|")
    assert signatures["bleu/cased"].startswith("protocol:cased|nrefs:1|case:mixed|")
    assert all(signature.endswith(f"version:{sacrebleu.__version__}") for signature in signatures.values())
    assert len(set(signatures.values())) == len(signatures)


def test_tokenised_input_draws_no_warning(caplog):
    sentences = ["it is so ."] * 120
    assert values(sentences, sentences)["bleu"] == 100
    assert not caplog.records


def test_empty_output_scores_zero():
    assert set(values(["", ""], ["It rains a lot.", "It pours."]).values()) == {0}


@pytest.mark.parametrize(
    ("hypotheses", "references", "message"),
    [(["a", "b"], ["a", "b", "c"], "2 hypotheses, 3 references"), ([], [], "nothing to score")],
)
def test_lists_that_cannot_be_paired_are_refused(hypotheses, references, message):
    with pytest.raises(UserError, match=message):
        score_text(hypotheses, references)


RAW = "They've said: we do not think it's well-known."
MARKED = "The well @-@ fed cat ca n't see ."


@pytest.mark.parametrize(
    ("name", "hypothesis", "reference", "tokenizer"),
    [
        (
            "gpt-too",
            "they've said: we do n't think it 's well-known.",
            "they 've said : we do not think it 's well - known .",
            "13a",
        ),
        ("spring", *["they 've said : we do not think it 's well - known ."] * 2, "13a"),
        (
            "graph-reconstruction",
            "they 've said : we do not think it 's well @-@ known .",
            RAW.lower(),
            "none",
        ),
    ],
)
def test_each_papers_protocol_prepares_the_text_as_it_did(name, hypothesis, reference, tokenizer):
    bleu, chrf, *_ = score_text([RAW], [RAW], name)
    wanted = sacrebleu.corpus_bleu([hypothesis], [[reference]], tokenize=tokenizer).score
    assert bleu.value == pytest.approx(wanted)
    assert chrf.value == pytest.approx(sacrebleu.corpus_chrf([hypothesis], [[reference]]).score)
    assert bleu.signature.startswith(f"protocol:{name}|")


def test_spring_splits_clitics_again_in_the_hypothesis_alone():
    assert score_text(*[["Mr O'Sullivan is here today"]] * 2, "spring")[0].value < 50


@pytest.mark.parametrize("written", ["The well-fed cat can't see.", "the well @-@ fed cat ca n't see ."])
def test_the_second_papers_references_are_the_tokens(written):
    results = score_text([written], ["Other words."], also=["graph-reconstruction"], tokens=[MARKED])
    assert [(result.metric, result.value) for result in results[4:]] == [
        ("bleu/graph-reconstruction", 100),
        ("chrf++.popovic/graph-reconstruction", 100),
    ]


def test_every_protocol_that_a_config_can_name_exists():
    assert tuple(BY_NAME) == get_args(ProtocolName)
