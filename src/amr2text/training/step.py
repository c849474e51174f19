"""One optimiser step, on one process or shared among several."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor

from amr2text.errors import UserError
from amr2text.iteration import batched
from amr2text.models.base import Example, Model
from amr2text.settings.training import TrainSettings
from amr2text.training.kernels import CpuKernels
from amr2text.training.precision import precision_of

_MOST_CPU_PAIRS = 8 * 256**2
"""Pairs of tokens in a forward pass. Attention with dropout keeps several numbers for each."""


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


class Stepper:
    """Computes a batch's gradient, and then applies it. Only the second half changes any state."""

    def __init__(self, model: Model, seed: int, steps: int) -> None:
        self.model, self._seed, self._steps = model, seed, steps
        self.settings = settings = model.settings.train
        parallel = DistributedDataParallelKwargs(broadcast_buffers=False, gradient_as_bucket_view=True)
        self.accelerator = Accelerator(
            mixed_precision="no", cpu=not torch.cuda.is_available(), kwargs_handlers=[parallel]
        )
        self.device = self.accelerator.device
        self.precision = precision_of(model, self.device)
        self.scaler = torch.amp.GradScaler(self.device.type, enabled=self.precision == "float16")
        self._dtype = getattr(torch, self.precision)
        if settings.gradient_checkpointing:
            model.recompute_activations(
                {"use_reentrant": False, "context_fn": lambda: (nullcontext(), self._kernels())}
            )
        self._learning = [p for p in model.to(self.device).parameters() if p.requires_grad]
        self.optimiser = torch.optim.AdamW(
            [
                {"params": [p for p in self._learning if p.ndim > 1], "weight_decay": settings.weight_decay},
                {"params": [p for p in self._learning if p.ndim <= 1], "weight_decay": 0.0},
            ],
            betas=settings.betas,
            eps=settings.epsilon,
            fused=True,
        )
        self._losses = self.accelerator.prepare(model)

    def compute(self, batch: list[Example], done: int) -> dict[str, float]:
        """Find the gradient of the step after `done`, and give the batch's summed losses.

        Neither depends on how the batch is split among processes and forward passes, dropout aside.
        """
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        torch.manual_seed(random.Random(f"{self._seed}/{done}/{rank}").getrandbits(32))
        try:
            sums = self._backward(batch[rank::processes], batch)
        except torch.OutOfMemoryError as error:
            raise self._out_of_memory(done) from error
        self.scaler.unscale_(self.optimiser)
        norm = torch.nn.utils.get_total_norm([p.grad for p in self._learning if p.grad is not None])
        if self.settings.clip:
            torch.nn.utils.clip_grads_with_norm_(self._learning, self.settings.clip, norm)
        totals = self.accelerator.reduce(torch.stack(list(sums.values())), "sum")
        *values, size = torch.cat([totals, norm[None]]).tolist()  # the step's one wait for the device
        losses = dict(zip(sums, values, strict=True))
        for name, value in losses.items():
            self._require_finite(f"{name} loss", value, batch, done)
        if not self.scaler.is_enabled():  # which expects overflows, and skips their steps
            self._require_finite("gradient's norm", size, batch, done)
        return losses

    def apply(self, done: int) -> None:
        for group in self.optimiser.param_groups:
            group["lr"] = self.settings.learning_rate * rate_factor(self.settings, self._steps, done)
        try:
            self.scaler.step(self.optimiser)
        except torch.OutOfMemoryError as error:  # its state is made at the first step
            raise self._out_of_memory(done) from error
        self.scaler.update()
        self.optimiser.zero_grad()

    def _backward(self, share: list[Example], batch: list[Example]) -> dict[str, Tensor]:
        # Processes average their gradients. One that has no example must still take part.
        counts = float(bool(share))
        scale = counts * self.accelerator.num_processes / sum(map(self.model.weight, batch))
        parts = list(self._parts(share or batch[:1]))
        sums: defaultdict[str, Tensor] = defaultdict(lambda: torch.zeros((), device=self.device))
        halved = torch.autocast(self.device.type, self._dtype, enabled=self._dtype != torch.float32)
        for part in parts:
            with nullcontext() if part is parts[-1] else self.accelerator.no_sync(self._losses):
                with halved, self._kernels():
                    losses = self._losses(part)
                self.scaler.scale(scale * torch.stack(list(losses.values())).sum()).backward()
            for name, loss in losses.items():
                sums[name] += counts * loss.detach()
        return sums

    def _parts(self, share: list[Example]) -> Iterator[list[Example]]:
        """Cut examples into forward passes. A CPU gains nothing from many long ones at once."""
        for part in batched(share, self.settings.batch_size):
            most = _MOST_CPU_PAIRS // max(map(len, part)) ** 2 if self.device.type == "cpu" else len(part)
            yield from batched(part, max(1, most))

    def _kernels(self) -> AbstractContextManager[object]:
        return CpuKernels(self._dtype) if self.device.type == "cpu" else nullcontext()

    def _out_of_memory(self, done: int) -> UserError:
        settings, remedies = self.settings, []
        if not settings.gradient_checkpointing:
            remedies.append("Set train.gradient_checkpointing to true, which keeps the steps so far")
        total = settings.batch_size * settings.accumulation
        if (at_once := min(settings.batch_size, math.ceil(total / self.accelerator.num_processes))) > 1:
            size = max(n for n in range(1, at_once) if total % n == 0)
            remedies.append(f"Start over with train.batch_size {size} and train.accumulation {total // size}")
        remedy = ". Or: ".join([*remedies, "Take a larger GPU"])
        return UserError(f"Training ran out of memory at step {done + 1}. {remedy}.")

    def _require_finite(self, what: str, value: float, batch: list[Example], done: int) -> None:
        if not math.isfinite(value):
            or_precision = ", or set train.precision to float32" if self.precision != "float32" else ""
            raise UserError(
                f"Training stopped at step {done + 1}: the {what} is {value} on "
                f"{', '.join(example.id for example in batch[:8])}. "
                f"Lower train.learning_rate from {self.settings.learning_rate:g}{or_precision}."
            )
