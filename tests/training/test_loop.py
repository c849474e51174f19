import csv
import math
import random
import tempfile
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import TRAIN, encode_examples, settings_for, starter_rows, untrained

import amr2text
from amr2text.corpus.sharding import write_shards
from amr2text.corpus.sources import Source
from amr2text.errors import UserError
from amr2text.models.base import Example
from amr2text.training import precision
from amr2text.training.examples import batches_by_length
from amr2text.training.loop import Trainer
from amr2text.training.train import train

ROWS = starter_rows("train", 16)


def run(model, tmp_path, scores=None, keep=lambda folder: None):
    scores = iter(scores or [0.0] * model.settings.train.epochs)
    trainer = Trainer(model, lambda _: encode_examples(model, ROWS), 1, Path(tempfile.mkdtemp(dir=tmp_path)))
    return trainer.run(lambda: {"bleu": next(scores)}, keep, tmp_path / "history.tsv")


def shards_of(text, tmp_path):
    (tmp_path / "pairs.amr").write_text(text, encoding="utf-8")
    write_shards(Source(split="train", files=[tmp_path / "pairs.amr"]), tmp_path / "shards")
    return tmp_path / "shards"


def test_training_equals_a_plain_pytorch_loop_however_the_batch_is_split(backbone, tmp_path):
    options = {"epochs": 3, "learning_rate": 1e-2, "clip": 0.5, "epsilon": 1e-3}
    plain = untrained(backbone("gpt2")).train()
    batch = encode_examples(plain, ROWS)
    optimiser = torch.optim.AdamW(plain.parameters(), lr=1e-2, eps=1e-3, weight_decay=0)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, total_iters=3)
    for _ in range(3):
        optimiser.zero_grad()
        (sum(plain(batch).values()) / sum(map(plain.weight, batch))).backward()
        torch.nn.utils.clip_grad_norm_(plain.parameters(), 0.5)
        optimiser.step()
        schedule.step()
    for batch_size, accumulation in [(80, 1), (3, 6)]:
        split = {"batch_size": batch_size, "accumulation": accumulation}
        model = untrained(backbone("gpt2"), train=TRAIN | options | split)
        run(model, tmp_path)
        torch.testing.assert_close(model.state_dict(), plain.state_dict(), atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(
    ("embeddings", "old_learn", "new_learn"),
    [("frozen", False, False), ("new", False, True), ("all", True, True)],
)
def test_which_embeddings_learn(backbone, tmp_path, embeddings, old_learn, new_learn):
    model = untrained(backbone("gpt2"), embeddings=embeddings)
    weights = model.network.transformer
    tokens, positions = weights.wte.weight.clone(), weights.wpe.weight.clone()
    run(model, tmp_path)
    changed = (weights.wte.weight != tokens).any(1)
    assert (bool(changed[:700].any()), bool(changed[700:].any())) == (old_learn, new_learn)
    assert not torch.equal(weights.wpe.weight, positions)


def test_the_best_epoch_is_kept_and_every_epoch_is_recorded(backbone, tmp_path):
    model, saves = untrained(backbone("gpt2"), train=TRAIN | {"epochs": 4}), []
    kept = run(model, tmp_path, [1.0, 3.0, 2.0, 2.5], lambda _: saves.append(model.training))
    assert (kept["epoch"], kept["dev_bleu"], saves) == (2, 3.0, [False, False])
    with (tmp_path / "history.tsv").open() as file:
        history = list(csv.DictReader(file, delimiter="\t"))
    assert [(row["step"], row["dev_bleu"]) for row in history][2:] == [("6", "2.0"), ("8", "2.5")]
    assert float(history[-1]["target_loss"]) < float(history[0]["target_loss"])


def test_a_loss_that_is_not_finite_stops_training_with_the_reason(backbone, tmp_path):
    model = untrained(backbone("gpt2"))
    model.network.transformer.ln_f.bias.data[0] = math.nan
    with pytest.raises(UserError, match=r"step 1: the source loss is nan on starter\.train.*learning_rate"):
        run(model, tmp_path)


@pytest.mark.parametrize(("has_it", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
@pytest.mark.parametrize("architecture", ["gpt2", "t5"])
def test_bfloat16_is_used_where_the_device_has_it(
    backbone, tmp_path, monkeypatch, architecture, has_it, dtype
):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: has_it)
    model = untrained(backbone(architecture), embeddings="new", train=TRAIN | {"precision": "auto"})
    seen = set()
    model.network.lm_head.register_forward_hook(lambda _, __, logits: seen.add(logits.dtype))
    run(model, tmp_path)
    assert seen == {dtype}
    assert {parameter.dtype for parameter in model.parameters()} == {torch.float32}


@given(st.lists(st.integers(1, 200), min_size=1, max_size=300), st.integers(1, 9))
def test_batches_hold_every_example_once(lengths, size):
    examples = [Example(str(i), np.zeros(length), np.zeros(1)) for i, length in enumerate(lengths)]
    batches = batches_by_length(examples, size, random.Random(0))
    assert sorted(e.id for batch in batches for e in batch) == sorted(e.id for e in examples)
    assert len(batches) == math.ceil(len(examples) / size)


def test_batches_need_little_padding():
    rng = random.Random(0)
    examples = [Example("", np.zeros(rng.randint(5, 200)), np.zeros(1)) for _ in range(2000)]
    padded = sum(len(batch) * max(map(len, batch)) for batch in batches_by_length(examples, 8, rng))
    assert padded < 1.05 * sum(map(len, examples))


def test_a_seed_decides_the_weights(backbone, tmp_path):
    shards = shards_of("".join(f"# ::snt {row['sentence']}\n{row['graph']}\n" for row in ROWS), tmp_path)
    weights = []
    for index, seed in enumerate([1, 1, 2]):
        (folder := tmp_path / str(index)).mkdir()
        settings = settings_for(backbone("gpt2"), seeds=[seed], embeddings="frozen")
        train(settings, shards, shards, folder, folder / "scratch")
        weights.append((folder / "model" / "model.safetensors").read_bytes())
    assert weights[0] == weights[1] != weights[2]


MEMORISE = TRAIN | {"epochs": 5, "batch_size": 2}


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({}, ["The tide turned. We left.", "Łąkowo bought 1204.75 tonnes."]),
        (
            {"targets": "tokenised", "cased": False},
            ["the tide turned. we left.", "łąkowo bought 1204.75 tonnes."],
        ),
    ],
)
def test_a_model_memorises_its_pairs_and_counts_those_past_its_window(
    backbone, cases, tmp_path, changes, wanted
):
    pairs = [(cases / f"{name}.amr").read_text("utf-8") for name in ("multi-sentence", "names-and-numbers")]
    long = "# ::snt Crates.\n" + (cases / "long-graph.amr").read_text()
    shards = shards_of("\n".join([*pairs * 40, long]), tmp_path)
    settings = settings_for(backbone("gpt2"), loss="conditional", train=MEMORISE, **changes)
    outcome = train(settings, shards, shards, tmp_path, tmp_path / "scratch")
    assert (outcome["pairs"], outcome["left_out"]) == (80, 1)
    assert amr2text.load(tmp_path / "model").generate(pairs) == wanted


def test_a_parser_memorises_its_pairs(backbone, cases, tmp_path):
    shards = shards_of("\n".join([(cases / "mode-word-as-concept.amr").read_text()] * 20), tmp_path)
    settings = settings_for(backbone("bart"), task="parse", train=MEMORISE)
    outcome = train(settings, shards, shards, tmp_path, tmp_path / "scratch")
    assert outcome["kept"]["dev_smatch"] == 100
