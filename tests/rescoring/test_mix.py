import random

import numpy as np
import pytest
import torch
from sacrebleu.metrics import CHRF
from tiny import encode_examples, starter_rows

import amr2text
from amr2text.amr.reader import decode
from amr2text.decoding.parser import ModelParser
from amr2text.metrics.protocols import PROTOCOLS
from amr2text.rescoring.consensus import consensus
from amr2text.rescoring.mix import add_scores, ranked
from amr2text.rescoring.tuning import tune

ROWS = starter_rows("train", 120)


def test_consensus_is_the_mean_of_sacrebleus_chrf():
    rng, chrf = random.Random(0), CHRF(word_order=2).sentence_score
    for _ in range(20):
        texts = [" ".join(rng.choices(["a", "an", "cat", "sat", "."], k=rng.randint(0, 7))) for _ in range(4)]
        expected = [
            np.mean([chrf(text, [other]).score / 100 for m, other in enumerate(texts) if m != n])
            for n, text in enumerate(texts)
        ]
        assert consensus(texts) == pytest.approx(expected)


@pytest.mark.parametrize("architecture", ["t5", "gpt2"])
def test_the_channel_score_is_the_parsers_training_loss(trained, architecture):
    parser = ModelParser.load(trained(architecture, "parse"), "cpu")
    rows = [[{"sentence": row["sentence"]}, {"sentence": "word " * 1100}] for row in ROWS[:5]]
    add_scores([decode(row["graph"]) for row in ROWS[:5]], rows, ["channel"], parser)
    with torch.no_grad():
        losses = [float(parser.model([e])["target"]) for e in encode_examples(parser.model, ROWS[:5])]
    assert [-right["channel"] for right, _ in rows] == pytest.approx(losses, abs=1e-3)
    assert all(too_long["channel"] < right["channel"] for right, too_long in rows)


def damaged_lists(rng):
    """Candidates that lack some words. `channel` says how many, `model` misleads, `consensus` is noise."""
    for row in ROWS:
        words, candidates = row["tokens"].split(), []
        for lost in rng.sample(range(4), 4):
            kept = sorted(rng.sample(range(len(words)), max(1, len(words) - lost)))
            scores = {
                "model": lost + rng.gauss(0, 1),
                "channel": -lost + rng.gauss(0, 0.3),
                "consensus": rng.random(),
            }
            candidates.append({"sentence": " ".join(words[n] for n in kept), "fidelity": 0, **scores})
        yield candidates


def statistics(lists):
    pairs = [(c["sentence"], row["tokens"]) for each, row in zip(lists, ROWS, strict=True) for c in each]
    return PROTOCOLS[0].score(*zip(*pairs, strict=True))[0].segments


def test_tuning_finds_the_score_that_tells_and_holds_on_other_lists():
    dev, other = (list(damaged_lists(random.Random(seed))) for seed in (0, 1))
    weights = tune(dev, statistics(dev), ["model", "channel", "consensus"])
    assert weights["model"] == 0 and weights["channel"] > weights["consensus"]
    assert (
        sum(
            ranked(each, weights)[0]["sentence"] == row["tokens"]
            for each, row in zip(other, ROWS, strict=True)
        )
        > 110
    )


def test_tuning_avoids_a_flagged_sentence_that_gains_little():
    rng = random.Random(0)
    lists = [
        [
            {"sentence": row["tokens"], "model": rng.uniform(1, 2), "fidelity": -(number % 4 == 0)},
            {"sentence": row["tokens"] + " .", "model": 0, "fidelity": 0},
        ]
        for number, row in enumerate(ROWS)
    ]
    weights = tune(lists, statistics(lists), ["model", "fidelity"])
    assert [ranked(each, weights)[0] is each[0] for each in lists] == [n % 4 > 0 for n in range(len(ROWS))]


def test_a_damaged_file_of_weights_is_refused(trained, tmp_path):
    for file in trained("graph").iterdir():
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "rescoring.json").write_text('{"weights": ')
    with pytest.raises(amr2text.UserError, match=r"rescoring\.json: damaged"):
        amr2text.load(tmp_path)


def test_a_reward_for_length_never_chooses_a_loop():
    loop, sentence = (
        {"length": 50, "smatch": 1, "finished": False},
        {"length": 5, "smatch": 0, "finished": True},
    )
    assert ranked([loop, sentence], {"length": 1}) == [sentence, loop]
    assert ranked([loop, sentence], {"smatch": 1}) == [loop, sentence]
