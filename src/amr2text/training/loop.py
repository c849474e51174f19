"""The one training loop."""

import csv
import logging
import math
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tqdm import tqdm

from amr2text.disk import whole_folder
from amr2text.errors import UserError
from amr2text.models.base import Example, Model
from amr2text.training.checkpoint import Checkpoints, Row, uninterrupted
from amr2text.training.examples import batches_by_length
from amr2text.training.step import Stepper

log = logging.getLogger(__name__)


class Trainer:
    """Trains a model on its examples, and keeps the epoch that scores best on dev.

    It goes on from the checkpoint in `scratch`, if there is one. Of several processes, only the first
    scores and writes.
    """

    def __init__(
        self, model: Model, examples: Callable[[int], Sequence[Example]], seed: int, scratch: Path
    ) -> None:
        """`examples` gives those of an epoch, equally many for each."""
        self.model, self.examples, self.seed = model, examples, seed
        self.settings = settings = model.settings.train
        self._step_size = settings.batch_size * settings.accumulation
        self._epoch_steps = math.ceil(len(examples(1)) / self._step_size)
        self.stepper = stepper = Stepper(model, seed, settings.epochs * self._epoch_steps)
        self.leads: bool = stepper.accelerator.is_main_process
        scratch.mkdir(parents=True, exist_ok=True)
        self.checkpoints = Checkpoints(scratch, model, optimiser=stepper.optimiser, scaler=stepper.scaler)
        self.progress = self.checkpoints.load()
        stepper.accelerator.wait_for_everyone()  # before the first one may replace what the others read
        self._saved_at = time.monotonic()

    def run(self, score_dev: Callable[[], Row], save: Callable[[Path], None], history: Path) -> Row:
        """Train, write a row of `history` an epoch, and give the row of the epoch that was kept.

        Whenever the first of the dev scores is the best so far, `save` is asked to fill a model folder.
        """
        progress = self.progress
        if progress.steps:
            log.info("Resuming after step %d", progress.steps)
        try:
            while len(progress.history) < self.settings.epochs:
                self._write_history(history)
                self._pass_over_examples()
                self._end_epoch(score_dev, save)
                self._save_if_due()
            self._write_history(history)
        except (KeyboardInterrupt, UserError):
            if self.leads and progress.steps:
                self.checkpoints.save(progress)
                log.warning("Saved a checkpoint after step %d. The next run goes on from it.", progress.steps)
            raise
        return progress.kept

    def _pass_over_examples(self) -> None:
        progress, epoch = self.progress, len(self.progress.history) + 1
        self.model.train()
        batches = batches_by_length(
            self.examples(epoch), self._step_size, random.Random(f"{self.seed}/{epoch}")
        )
        left = batches[progress.steps - (epoch - 1) * self._epoch_steps :]
        title = f"epoch {epoch}/{self.settings.epochs}"
        with tqdm(left, title, leave=False, disable=None if self.leads else True) as bar:
            for batch in bar:
                self.step(batch)
                bar.set_postfix(loss=f"{sum(progress.losses.values()) / progress.weight:.3f}", refresh=False)
                self._save_if_due()

    def step(self, batch: list[Example]) -> None:
        """Take one optimiser step."""
        progress, started = self.progress, time.monotonic()
        losses = self.stepper.compute(batch, progress.steps)
        with uninterrupted():
            self.stepper.apply(progress.steps)
            progress.steps += 1
            progress.losses = {name: progress.losses.get(name, 0.0) + loss for name, loss in losses.items()}
            progress.weight += sum(map(self.model.weight, batch))
            progress.seconds += time.monotonic() - started

    def _end_epoch(self, score_dev: Callable[[], Row], save: Callable[[Path], None]) -> None:
        progress, epoch = self.progress, len(self.progress.history) + 1
        row = {"epoch": epoch, "step": progress.steps, "seconds": round(progress.seconds, 1)}
        row |= {f"{name}_loss": round(loss / progress.weight, 4) for name, loss in progress.losses.items()}
        best, kept = progress.best, progress.kept
        if epoch % self.settings.dev_every == 0 or epoch == self.settings.epochs:
            with uninterrupted():
                self.model.eval()  # on every process, since it may move weights
            if self.leads:
                scores = score_dev()
                row |= {f"dev_{name}": round(value, 2) for name, value in scores.items()}
                log.info(", ".join(f"{name} {value}" for name, value in row.items()))
                if (score := next(iter(scores.values()))) >= best:
                    best, kept = score, row
                    with whole_folder(self.checkpoints.model_of(row)) as folder:
                        save(folder)
        with uninterrupted():
            progress.history.append(row)
            progress.best, progress.kept = best, kept
            progress.losses, progress.weight, progress.seconds = {}, 0, 0.0
        if self.leads:
            self.checkpoints.tidy(progress)

    def _save_if_due(self) -> None:
        if self.leads and time.monotonic() - self._saved_at >= 60 * self.settings.checkpoint_minutes:
            self.checkpoints.save(self.progress)
            self._saved_at = time.monotonic()

    def _write_history(self, path: Path) -> None:
        if self.leads and (rows := self.progress.history):
            with path.open("w", encoding="utf-8", newline="") as file:
                table = csv.DictWriter(file, max(rows, key=len), delimiter="\t", lineterminator="\n")
                table.writeheader()
                table.writerows(rows)
