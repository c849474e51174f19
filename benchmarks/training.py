"""Training steps. Each contender gets a sample of the batches that it makes of the whole corpus."""

import random
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode
from transformers.trainer_pt_utils import get_length_grouped_indices

from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source
from amr2text.iteration import batched
from amr2text.models import onednn
from amr2text.models.registry import family
from amr2text.settings.backbones import CausalSettings
from amr2text.settings.graph import GraphSettings
from amr2text.training.examples import batches_by_length, examples_of, pair_of
from amr2text.training.loop import Trainer
from benchmarks.contest import Work

BATCH = 8
GIGA = 10**9
_PRODUCTS = {"cpu": (1024, 768, 3072), "cuda": (8192, 8192, 8192)}


def gpt_too(backbone: Path, device: str) -> CausalSettings:
    precision = "auto" if device == "cuda" else "float32"
    return CausalSettings(
        family="causal", backbone=str(backbone), train={"batch_size": BATCH, "precision": precision}
    )


def graph_transformer(device: str, **sizes: int) -> GraphSettings:
    return GraphSettings(
        family="graph", train={"precision": "auto" if device == "cuda" else "float32"}, **sizes
    )


def _model(settings: Any, corpus: Path) -> tuple[Any, list[Any]]:
    rows = list(examples(Source(split="train", files=[corpus])))
    model = family(settings.family).create(settings, (pair_of(settings, row) for row in rows))
    return model.train(), [example for row in rows for example in examples_of([model], row)]


def _evenly(batches: Sequence[list[Any]], places: Sequence[float]) -> list[list[Any]]:
    """Take batches from short to long, so that a few stand for an epoch."""
    ordered = sorted(batches, key=lambda batch: max(map(len, batch)))
    return [ordered[int(place * len(ordered))] for place in places]


def places(count: int) -> list[float]:
    return [(number + 0.5) / count for number in range(count)]


def _tokens(batches: Sequence[list[Any]]) -> list[None]:
    return [None] * sum(len(example) + 2 for batch in batches for example in batch)


def ours(settings: Any, corpus: Path, scratch: Path, *, in_gflop: bool = False) -> Work:
    model, usable = _model(settings, corpus)
    batches = batches_by_length(usable, settings.train.batch_size, random.Random(0))
    trainer = Trainer(model, lambda _: usable, 0, scratch / "checkpoints")
    per_token = _flops_a_token(model, random.Random(0).sample(usable, 12)) if in_gflop else 0

    def work(where: Sequence[float]) -> list[None]:
        for batch in (chosen := _evenly(batches, where)):
            trainer.step(batch)
        return (
            [None] * max(1, round(per_token * len(_tokens(chosen)) / GIGA)) if in_gflop else _tokens(chosen)
        )

    return work


def _flops_a_token(model: Any, sample: list[Any]) -> float:
    """Count the products that a second copy of an example adds: no padding, and no cost of the batch."""

    def flops(batch: list[Any]) -> int:
        with FlopCounterMode(display=False) as counter:
            sum(model(batch).values()).backward()
        model.zero_grad()
        return counter.get_total_flops()

    return sum(flops([example] * 2) - flops([example]) for example in sample) / len(_tokens([sample]))


def matrix_products(device: str) -> Work:
    """The rate of the back end that training uses, on one large product."""
    rows, width, outputs = _PRODUCTS[device]
    options = {"device": device, "dtype": torch.bfloat16 if device == "cuda" else torch.float32}
    inputs, weight = torch.randn(rows, width, **options), torch.randn(outputs, width, **options)
    linear = onednn.linear if device == "cpu" and onednn.is_faster() else torch.nn.functional.linear

    def work(where: Sequence[float]) -> list[None]:
        for _ in range(count := 100):
            linear(inputs, weight)
        return [None] * round(2 * rows * width * outputs * count / GIGA)

    return work


def transformers_trainer(settings: CausalSettings, corpus: Path, scratch: Path, grouped: bool) -> Work:
    """The same loss, frozen embeddings and fused AdamW."""
    model, usable = _model(settings, corpus)
    torch.manual_seed(0)
    order = (
        get_length_grouped_indices(list(map(len, usable)), BATCH) if grouped else torch.randperm(len(usable))
    )
    batches = list(batched((usable[index] for index in order), BATCH))
    on_gpu = settings.train.precision == "auto"
    arguments = transformers.TrainingArguments(
        tempfile.mkdtemp(dir=scratch),
        per_device_train_batch_size=1,  # each item is a whole batch
        num_train_epochs=1,
        optim="adamw_torch_fused",
        use_cpu=not on_gpu,
        bf16=on_gpu,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
    )
    trainer = transformers.Trainer(model.network, arguments, data_collator=partial(_padded, model))

    def work(where: Sequence[float]) -> list[None]:
        trainer.train_dataset = _evenly(batches, where)
        trainer.train()
        return _tokens(trainer.train_dataset)

    return work


def _padded(model: Any, items: list[list[Any]]) -> dict[str, torch.Tensor]:
    rows = [torch.tensor([*model.prompt(e.source), *e.target, model.end]) for e in items[0]]
    labels = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100)
    return {"input_ids": labels.clamp(min=0), "labels": labels}
