"""From shards to a trained model folder."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed

from amr2text.corpus.shards import read_shards
from amr2text.errors import UserError
from amr2text.models.folder import save_model
from amr2text.models.registry import family
from amr2text.settings.model import OWN_CORPUS, ModelSettings
from amr2text.training.dev import score_dev
from amr2text.training.epochs import Epochs, Vary
from amr2text.training.examples import length_ratio, pair_of
from amr2text.training.loop import Trainer

log = logging.getLogger(__name__)


def train(
    settings: ModelSettings,
    train_shards: Path,
    dev_shards: Path,
    folder: Path,
    scratch: Path,
    more: Mapping[str, Sequence[Path]] | None = None,
    start: Path | None = None,
) -> dict[str, Any]:
    """Train with the settings' one seed. Write `model/` and `history.tsv`, and say how it went.

    `more` has the shards of the other corpora in the mix, in order. `start` is an earlier model's folder.
    Checkpoints go to `scratch`. Called again with it, an interrupted training goes on.
    """
    (seed,) = settings.seeds
    set_seed(seed)
    shards = {OWN_CORPUS: [train_shards], **(more or {})}
    shards = {name: parts for name, parts in shards.items() if name in settings.weights}
    every_row = partial(_valid_rows, [*chain(*shards.values())], *settings.columns)
    written = (pair_of(settings, row, form) for row in every_row() for form in settings.forms)
    model = family(settings.family).create(settings, written, start)
    epochs = Epochs(model, seed, _variation(settings, every_row()))
    for name, parts in shards.items():
        epochs.add(_valid_rows(parts, *settings.columns, "id"), settings.weights[name])
    if not (pairs := epochs.pairs()):
        raise UserError(
            "Every training pair is too long. Raise `window`, or `max_nodes` and `max_words`."
            if epochs.too_long
            else "The corpora in `mix` have no pairs left to train on. Add some, or lower `least_chrf`."
        )
    if too_long := epochs.too_long:
        log.warning("Left out %d pairs that are too long: %s", len(too_long), ", ".join(too_long))
    model.length_ratio, *reverse = map(length_ratio, zip(*pairs, strict=True))
    model.reverse_length_ratio = reverse[0] if reverse else None

    dev = list(_valid_rows([dev_shards], "graph", "sentence", settings.input))
    trainer = Trainer(model, epochs, seed, scratch)
    precision = trainer.stepper.precision
    log.info("Training on %d pairs, in %s", len(pairs), precision)
    kept = trainer.run(partial(score_dev, model, dev), partial(save_model, model), folder / "history.tsv")
    if trainer.leads:  # a copy, since the checkpoint must stay whole until the job is recorded
        shutil.copytree(trainer.checkpoints.model_of(kept), folder / "model", copy_function=shutil.copyfile)
    return {
        "kept": kept,
        "pairs": len(pairs),
        "left_out": len(too_long),
        "precision": precision,
        "parameters": sum(p.numel() for p in model.parameters()),
        "trained_parameters": sum(p.numel() for p in model.parameters() if p.requires_grad),
    }


def _variation(settings: ModelSettings, rows: Iterable[Mapping[str, Any]]) -> Vary | None:
    if not settings.augment.is_on:
        return None
    from amr2text.training.augment import Augmenter  # in a training's key only if it is used

    return Augmenter(settings, rows).vary


def _valid_rows(shards: Sequence[Path], graph_column: str, *others: str) -> Iterator[dict[str, Any]]:
    """A graph that was skipped as invalid has a row, but nothing in its graph columns."""
    rows = (row for folder in shards for row in read_shards(folder, [graph_column, *others]))
    return (row for row in rows if row[graph_column] is not None)
