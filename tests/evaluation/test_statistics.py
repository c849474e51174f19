import math
import statistics as plain

import numpy as np
import pytest
import sacrebleu
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from reports import output, spoilt, starter
from sacrebleu.significance import PairedTest

from amr2text.amr.reader import decode
from amr2text.evaluation.breakdown import Shape, breakdown, shape
from amr2text.evaluation.outputs import Output
from amr2text.evaluation.resampling import bootstrap, interval, paired_test
from amr2text.evaluation.statistics import statistics
from amr2text.text.jamr import tokenize

GRAPHS, SENTENCES = starter(80)
REFERENCES = [tokenize(sentence).lower() for sentence in SENTENCES]
BASE, NEAR, BETTER = spoilt(REFERENCES, 0.4, 1), spoilt(REFERENCES, 0.37, 2), spoilt(REFERENCES, 0.1, 3)
ORACLES = {"bleu": sacrebleu.BLEU(force=True), "chrf++": sacrebleu.CHRF(word_order=2)}


def system(name, sentences, **fields):
    return output(name, sentences, REFERENCES, **fields)


def rows_of(outputs, metric="bleu", baseline="base"):
    return {row.system: row for row in statistics("test", outputs, baseline) if row.metric == metric}


def bleu(sentences, references=REFERENCES):
    return ORACLES["bleu"].corpus_score(sentences, [references]).score


@pytest.mark.parametrize("metric", ORACLES)
def test_the_interval_and_the_paired_test_equal_sacrebleus(metric):
    row = rows_of([system("base", BASE), system("near", NEAR)], metric)["near"]
    named = [("base", BASE), ("near", NEAR)]
    settings = {"references": [REFERENCES], "n_jobs": 1}
    (_, booted), (_, shuffled) = (
        list(PairedTest(named, {metric: ORACLES[metric]}, test_type=test, **settings)()[1].values())[1]
        for test in ("bs", "ar")
    )
    assert (row.high - row.low) / 2 == pytest.approx(booted.ci, abs=1e-3)
    assert row.low < booted.mean < row.high
    assert 0.05 < shuffled.p_value < 0.95
    assert row.p_paired == pytest.approx(shuffled.p_value, abs=0.02)


def test_the_paired_test_approaches_the_exact_permutation_test():
    references, one, other = REFERENCES[:9], BASE[:9], BETTER[:9]
    both = one + other

    def gap(left, right):
        return bleu([both[i] for i in left], references) - bleu([both[i] for i in right], references)

    exact = scipy.stats.permutation_test((np.arange(9), np.arange(9, 18)), gap, permutation_type="samples")
    base, rival = (output("x", sentences, references).segments["bleu"] for sentences in (one, other))
    assert paired_test("bleu", base, [rival])[0] == pytest.approx(exact.pvalue, abs=0.01)


def test_the_t_test_is_students_unpaired_one_on_sentence_scores():
    samples = [
        [ORACLES["chrf++"].sentence_score(s, [r]).score for s, r in zip(sentences, REFERENCES, strict=True)]
        for sentences in (BASE, NEAR)
    ]
    row = rows_of([system("base", BASE), system("near", NEAR)], "chrf++")["near"]
    assert row.p_t_test == pytest.approx(scipy.stats.ttest_ind(*samples).pvalue)


def test_only_a_real_difference_is_significant():
    one_changed = [REFERENCES[0], *BASE[1:]]
    named = {"base": BASE, "same": BASE, "one": one_changed, "near": NEAR, "better": BETTER}
    rows = rows_of([system(*pair) for pair in named.items()])
    assert [name for name, row in rows.items() if row.significant] == ["better"]
    assert rows["same"].p_paired == rows["one"].p_paired == 1 and rows["base"].p_paired is None
    better = rows["better"]
    assert 0 < better.difference_low < better.difference < better.difference_high
    assert better.difference == pytest.approx(bleu(BETTER) - bleu(BASE))


def test_a_systems_figures_do_not_depend_on_its_company():
    pair = [system("base", BASE), system("near", NEAR)]
    assert rows_of(pair)["near"] == rows_of([system("better", BETTER), *reversed(pair)])["near"]


def test_seeds_give_a_mean_and_a_spread_and_a_lucky_seed_earns_no_mark():
    seeds = {"base": [BASE, NEAR], "lucky": [BASE, REFERENCES]}
    lucky = rows_of([system(name, sentences) for name in seeds for sentences in seeds[name]])["lucky"]
    values = {name: list(map(bleu, seeds[name])) for name in seeds}
    assert (lucky.seeds, lucky.mean, lucky.sd) == pytest.approx(
        (2, plain.mean(values["lucky"]), plain.stdev(values["lucky"]))
    )
    assert lucky.low < lucky.mean < lucky.high
    assert lucky.p_seeds == pytest.approx(scipy.stats.ttest_ind(*values.values(), equal_var=False).pvalue)
    assert lucky.p_paired < 0.001 and not lucky.significant


def test_nothing_is_tested_without_segments_without_the_baseline_or_for_the_references():
    outputs = [
        system("base", BASE),
        Output("bare", "bare", {"bleu": 5.0}, {}),
        system("references", REFERENCES, kind="references"),
    ]
    rows = rows_of(outputs)
    assert (rows["bare"].mean, rows["bare"].low, rows["bare"].p_paired) == (5, None, None)
    assert rows["references"].low == pytest.approx(100) and rows["references"].p_paired is None
    assert rows_of(outputs, baseline="failed")["base"].p_paired is None


@given(
    st.lists(st.tuples(st.sampled_from([*BASE[:3], ""]), st.sampled_from(BASE[:3])), min_size=1, max_size=4)
)
def test_tiny_splits_with_empty_sentences_give_sound_figures(pairs):
    sentences, references = map(list, zip(*pairs, strict=True))
    segments = output("x", sentences, references).segments["chrf++"]
    low, high = interval(bootstrap("chrf++", [segments])[0])
    each = [ORACLES["chrf++"].sentence_score(s, [r]).score for s, r in pairs]
    assert 0 <= low <= high <= max(each) + 1e-6 and math.isfinite(high)


@pytest.mark.parametrize(
    ("graph", "wanted"),
    [
        ("(r / rain-01)", (1, 0, 0)),
        ('(p / person :name (n / name :op1 "p") :quant 2)', (2, 1, 0)),
        ("(a / and :op1 b :op2 (s / see-01 :ARG0 (b / boy :mod (t / tall)) :ARG1 b :ARG2-of a))", (4, 3, 3)),
        ("(i / i :poss-of (x / x))", (2, 1, 0)),
    ],
)
def test_shapes(graph, wanted):
    assert shape(decode(graph)) == wanted


def test_a_groups_score_is_the_corpus_score_of_its_graphs():
    sizes = [[5, 6, 10, 31][index % 4] for index in range(80)]
    shapes = [None, *(Shape(size, 2, 0) for size in sizes[1:])]
    groups = [
        g for g in breakdown("test", [system("a", BASE), system("a", NEAR)], shapes) if g.metric == "bleu"
    ]
    assert [(g.by, g.group, g.graphs) for g in groups] == [
        ("size", "1 to 5", 19),
        ("size", "6 to 10", 40),
        ("size", "31 or more", 20),
        ("depth", "2", 79),
        ("reentrancies", "0", 79),
    ]
    assert groups[2].value == pytest.approx(plain.mean(bleu(s[3::4], REFERENCES[3::4]) for s in (BASE, NEAR)))
