"""From shards to a trained model folder."""

import logging
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed

from amr2text.corpus.shards import read_shards
from amr2text.errors import UserError
from amr2text.models.folder import save_model
from amr2text.models.registry import family
from amr2text.settings.model import ModelSettings
from amr2text.training.dev import score_dev
from amr2text.training.examples import encode_examples, length_ratio, pair_of
from amr2text.training.loop import Trainer

log = logging.getLogger(__name__)


def train(
    settings: ModelSettings, train_shards: Path, dev_shards: Path, folder: Path, scratch: Path
) -> dict[str, Any]:
    """Train with the settings' one seed. Write `model/` and `history.tsv`, and say how it went.

    Checkpoints go to `scratch`. Called again with it, an interrupted training goes on.
    """
    (seed,) = settings.seeds
    set_seed(seed)
    rows = partial(_valid_rows, train_shards, settings.input, settings.sentence_column, "id")
    model = family(settings.family).create(settings, (pair_of(settings, row) for row in rows()))
    examples, too_long = encode_examples(model, rows())
    if not examples:
        raise UserError("Every training pair is too long. Raise `window`, or `max_nodes` and `max_words`.")
    if too_long:
        log.warning("Left out %d pairs that are too long: %s", len(too_long), ", ".join(too_long))
    model.length_ratio = length_ratio(examples)

    dev = list(_valid_rows(dev_shards, "graph", "sentence", settings.input))
    trainer = Trainer(model, examples, seed, scratch)
    precision = trainer.stepper.precision
    log.info("Training on %d pairs, in %s", len(examples), precision)
    kept = trainer.run(partial(score_dev, model, dev), partial(save_model, model), folder / "history.tsv")
    if trainer.leads:  # a copy, since the checkpoint must stay whole until the job is recorded
        shutil.copytree(trainer.checkpoints.model_of(kept), folder / "model", copy_function=shutil.copyfile)
    return {"kept": kept, "pairs": len(examples), "left_out": len(too_long), "precision": precision}


def _valid_rows(shards: Path, graph_column: str, *others: str) -> Iterator[dict[str, Any]]:
    """A graph that was skipped as invalid has a row, but nothing in its graph columns."""
    return (row for row in read_shards(shards, [graph_column, *others]) if row[graph_column] is not None)
