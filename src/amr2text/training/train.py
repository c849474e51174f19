"""From shards to a trained model folder."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed

from amr2text.corpus.shards import read_shards
from amr2text.errors import UserError
from amr2text.models.folder import save_model
from amr2text.models.registry import FAMILIES
from amr2text.settings.model import ModelSettings
from amr2text.training.dev import score_dev
from amr2text.training.examples import encode_examples, length_ratio, pair_of
from amr2text.training.loop import Trainer

log = logging.getLogger(__name__)


def train(settings: ModelSettings, train_shards: Path, dev_shards: Path, folder: Path) -> dict[str, Any]:
    """Train with the settings' one seed. Write `model/` and `history.tsv`, and say how it went."""
    (seed,) = settings.seeds
    set_seed(seed)
    rows = partial(_valid_rows, train_shards, settings.input, settings.sentence_column, "id")
    model = FAMILIES[settings.family].create(settings, (pair_of(settings, row) for row in rows()))
    examples, too_long = encode_examples(model, rows())
    if not examples:
        raise UserError("Every training pair is too long. Raise `window`, or `max_nodes` and `max_words`.")
    if too_long:
        log.warning("Left out %d pairs that are too long: %s", len(too_long), ", ".join(too_long))
    model.length_ratio = length_ratio(examples)

    dev = list(_valid_rows(dev_shards, "graph", "sentence", settings.input))
    trainer = Trainer(model, examples, seed)
    device = trainer.accelerator.device.type
    log.info("Training on %d pairs, on the %s in %s", len(examples), device.upper(), trainer.precision)
    kept = trainer.run(
        lambda: score_dev(model, dev), lambda: save_model(model, folder / "model"), folder / "history.tsv"
    )
    return {"kept": kept, "pairs": len(examples), "left_out": len(too_long), "precision": trainer.precision}


def _valid_rows(shards: Path, graph_column: str, *others: str) -> Iterator[dict[str, Any]]:
    """A graph that was skipped as invalid has a row, but nothing in its graph columns."""
    return (row for row in read_shards(shards, [graph_column, *others]) if row[graph_column] is not None)
