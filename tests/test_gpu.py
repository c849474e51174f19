"""The paths that only a GPU takes. `make test` runs these wherever it finds one."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from experiments import checkout, snakemake, three_families
from tiny import ARCHITECTURES, TRAIN, make_tokenizer, settings_for, starter_rows, untrained

import amr2text
from amr2text.models.base import Example
from amr2text.training.loop import Trainer
from amr2text.training.train import train

pytestmark = pytest.mark.gpu


@pytest.fixture(autouse=True)
def gpu():
    if not torch.cuda.is_available():
        pytest.skip("torch finds no GPU")


@pytest.mark.parametrize("architecture", [*ARCHITECTURES, "graph"])
def test_the_gpu_writes_the_cpus_sentences(trained, architecture):
    graphs = [row["graph"] for row in starter_rows("dev", 8)]
    on_gpu, on_cpu = (amr2text.load(trained(architecture), device=name) for name in ("cuda", "cpu"))
    assert on_gpu.generate(graphs, beam=4) == on_cpu.generate(graphs, beam=4)


@pytest.mark.parametrize("precision", ["auto", "float16"])
@pytest.mark.parametrize("architecture", ["gpt2", "bart", "graph"])
def test_half_precision_learns_as_float32_does(backbone, starter_shards, tmp_path, architecture, precision):
    start, losses = architecture if architecture == "graph" else backbone(architecture), []
    for name in ("float32", precision):
        (folder := tmp_path / name).mkdir()
        options = TRAIN | {"precision": name, "dev_every": 2, "gradient_checkpointing": name != "float32"}
        outcome = train(settings_for(start, train=options), *starter_shards, folder, folder / "scratch")
        losses.append(outcome["kept"]["target_loss"])
    assert losses[1] == pytest.approx(losses[0], rel=0.1)


@pytest.mark.parametrize("gpus", [1, 2])
def test_the_workflow_runs_its_models_on_gpus(backbone, tmp_path, monkeypatch, gpus):
    if torch.cuda.device_count() < gpus:
        pytest.skip(f"there are not {gpus} GPUs")
    config = three_families(backbone) | {"device": "auto"}
    for model in config["models"].values():
        model["train"] = TRAIN | {"gpus": gpus, "precision": "auto"}
    monkeypatch.chdir(checkout(tmp_path, config))
    run = snakemake(".", "--cores", "all")
    assert run.returncode == 0, run.stdout
    for label, record in json.loads(Path("results/tiny/run.json").read_text())["jobs"].items():
        assert (record["environment"]["device"] != "cpu") == label.startswith(
            ("train", "generate", "rescore")
        )
    assert pd.read_csv("results/tiny/training/lm.tsv", sep="\t").target_loss.is_monotonic_decreasing


def test_gpt2_large_trains_on_full_windows_within_32_gb(tmp_path):
    if torch.cuda.get_device_properties(0).total_memory < 30e9:
        pytest.skip("this GPU has less than 32 GB")
    config = transformers.GPT2Config(n_embd=1280, n_layer=36, n_head=20)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path / "gpt2")
    make_tokenizer().save_pretrained(tmp_path / "gpt2")
    options = {"batch_size": 5, "precision": "float16", "gradient_checkpointing": True}
    batch = [Example("", np.arange(700) % 600, np.arange(300))] * 5
    trainer = Trainer(
        untrained(tmp_path / "gpt2", train=options).train(), lambda _: batch, 0, tmp_path / "scratch"
    )
    torch.cuda.reset_peak_memory_stats()
    while not trainer.stepper.optimiser.state or trainer.progress.steps < 3:
        trainer.step(batch)
    assert math.isfinite(trainer.progress.losses["target"]) and torch.cuda.max_memory_reserved() < 30e9
