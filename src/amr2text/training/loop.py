"""The one training loop."""

import csv
import logging
import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from tqdm import tqdm

from amr2text.errors import UserError
from amr2text.iteration import batched
from amr2text.models.base import Example, Model
from amr2text.settings.training import TrainSettings
from amr2text.training.examples import batches_by_length

log = logging.getLogger(__name__)


def has_bfloat16() -> bool:
    """Whether the device computes in bfloat16 itself. Emulating it is slower than float32."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def rate_factor(settings: TrainSettings, steps: int, done: int) -> float:
    """The share of the peak learning rate for the step after `done` of `steps`.

    >>> [rate_factor(TrainSettings(warmup=0.34), 6, done) for done in range(6)]
    [0.5, 1.0, 1.0, 0.75, 0.5, 0.25]
    >>> rate_factor(TrainSettings(warmup=0.1, schedule="inverse-sqrt"), 100, 39)
    0.5
    """
    warmup = int(settings.warmup * steps)
    if done < warmup:
        return (done + 1) / warmup
    if settings.schedule == "inverse-sqrt":
        return math.sqrt(max(warmup, 1) / (done + 1))
    return (steps - done) / (steps - warmup) if settings.schedule == "linear" else 1.0


def _write_history(rows: list[dict[str, float]], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, max(rows, key=len), delimiter="\t", lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


class Trainer:
    """Trains a model on its examples, and keeps the epoch that scores best on dev."""

    def __init__(self, model: Model, examples: Sequence[Example], seed: int) -> None:
        self.model, self.examples, self.seed = model, examples, seed
        self.settings = settings = model.settings.train
        halved = settings.precision == "bfloat16" or (settings.precision == "auto" and has_bfloat16())
        self.precision = "bfloat16" if halved else "float32"
        self.accelerator = Accelerator(
            mixed_precision="bf16" if halved else "no", cpu=not torch.cuda.is_available()
        )
        self._learning = [p for p in model.to(self.accelerator.device).parameters() if p.requires_grad]
        optimiser = torch.optim.AdamW(
            [
                {"params": [p for p in self._learning if p.ndim > 1], "weight_decay": settings.weight_decay},
                {"params": [p for p in self._learning if p.ndim <= 1], "weight_decay": 0.0},
            ],
            betas=settings.betas,
            eps=settings.epsilon,
            fused=True,
        )
        self._losses, self._optimiser = self.accelerator.prepare(model, optimiser)
        self._step_size = settings.batch_size * settings.accumulation
        self._steps = settings.epochs * math.ceil(len(examples) / self._step_size)
        self._done = 0

    def run(
        self, score_dev: Callable[[], dict[str, float]], keep: Callable[[], None], history: Path
    ) -> dict[str, Any]:
        """Train, write a row of `history` an epoch, and give the row of the epoch that was kept.

        `keep` is called whenever the first of the dev scores is the best so far.
        """
        best, kept = -math.inf, {}
        rows: list[dict[str, float]] = []
        for epoch in range(1, self.settings.epochs + 1):
            started = time.monotonic()
            losses = self._epoch(epoch)
            row = {"epoch": epoch, "step": self._done, "seconds": round(time.monotonic() - started, 1)}
            row |= {f"{name}_loss": round(value, 4) for name, value in losses.items()}
            if epoch % self.settings.dev_every == 0 or epoch == self.settings.epochs:
                self.model.eval()
                scores = score_dev()
                row |= {f"dev_{name}": round(value, 2) for name, value in scores.items()}
                log.info(", ".join(f"{name} {value}" for name, value in row.items()))
                if (score := next(iter(scores.values()))) >= best:
                    best, kept = score, row
                    keep()
            rows.append(row)
            _write_history(rows, history)
        return kept

    def _epoch(self, epoch: int) -> dict[str, float]:
        """Pass over the examples once, and give each loss's share of the mean loss."""
        self.model.train()
        batches = batches_by_length(self.examples, self._step_size, random.Random(f"{self.seed}/{epoch}"))
        sums: defaultdict[str, float] = defaultdict(float)
        total = 0
        with tqdm(batches, f"epoch {epoch}/{self.settings.epochs}", leave=False, disable=None) as progress:
            for batch in progress:
                for name, value in self.step(batch).items():
                    sums[name] += value
                total += sum(map(self.model.weight, batch))
                progress.set_postfix(loss=f"{sum(sums.values()) / total:.3f}", refresh=False)
        return {name: value / total for name, value in sums.items()}

    def step(self, batch: list[Example]) -> dict[str, float]:
        """Take one optimiser step. Its gradient is the same however the batch is split for accumulation."""
        weight = sum(map(self.model.weight, batch))
        sums: defaultdict[str, float] = defaultdict(float)
        for part in batched(batch, self.settings.batch_size):
            losses = self._losses(part)
            self.accelerator.backward(sum(losses.values()) / weight)
            for name, loss in losses.items():
                sums[name] += loss.item()
                self._require_finite(f"{name} loss", sums[name], part)
        norm = self.accelerator.clip_grad_norm_(self._learning, self.settings.clip or math.inf)
        self._require_finite("gradient's norm", float(norm), batch)
        for group in self._optimiser.param_groups:
            group["lr"] = self.settings.learning_rate * rate_factor(self.settings, self._steps, self._done)
        self._optimiser.step()
        self._optimiser.zero_grad()
        self._done += 1
        return sums

    def _require_finite(self, what: str, value: float, batch: list[Example]) -> None:
        if not math.isfinite(value):
            or_precision = ", or set train.precision to float32" if self.precision != "float32" else ""
            raise UserError(
                f"Training stopped at step {self._done + 1}: the {what} is {value} on "
                f"{', '.join(example.id for example in batch[:8])}. "
                f"Lower train.learning_rate from {self.settings.learning_rate:g}{or_precision}."
            )
