"""An interrupted training must end as an uninterrupted one does, dropout and all."""

import csv
import itertools
import signal
from functools import partial

import pytest
from experiments import pairs
from tiny import TRAIN, settings_for, starter_rows, with_dropout

from amr2text.corpus.sharding import write_shards
from amr2text.corpus.sources import Source
from amr2text.training import train as training
from amr2text.training.step import Stepper

STEPS = 9  # three epochs of three


class Killed(BaseException):
    """Stands for SIGKILL: nothing handles it."""


def kill():
    raise Killed


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resume")
    (folder / "pairs.amr").write_text(pairs(starter_rows("train", 12)), "utf-8")
    write_shards(Source(split="train", files=[folder / "pairs.amr"]), folder / "shards")
    return folder / "shards"


def outcome(settings, shards, folder):
    folder.mkdir(exist_ok=True)
    kept = training.train(settings, shards, shards, folder, folder / "scratch")["kept"]
    with (folder / "history.tsv").open() as file:
        history = [row | {"seconds": None} for row in csv.DictReader(file, delimiter="\t")]
    return kept["epoch"], history, (folder / "model" / "model.safetensors").read_bytes()


def interrupt_at(monkeypatch, owner, name, calls, how):
    """Count the calls of a function, and interrupt at the start of some."""
    original, numbers = getattr(owner, name), itertools.count(1)

    def counted(*arguments):
        if next(numbers) in calls:
            how()
        return original(*arguments)

    monkeypatch.setattr(owner, name, counted)
    return numbers


@pytest.mark.parametrize(
    ("architecture", "precision"), [("gpt2", "float32"), ("t5", "bfloat16"), ("graph", "float16")]
)
@pytest.mark.parametrize(
    ("how", "minutes"), [(partial(signal.raise_signal, signal.SIGINT), 10), (kill, 0)], ids=["signal", "kill"]
)
def test_it_ends_with_the_same_weights_and_repeats_no_step(
    backbone, shards, tmp_path, monkeypatch, architecture, precision, how, minutes
):
    options = TRAIN | {"epochs": 3, "batch_size": 4, "precision": precision, "checkpoint_minutes": minutes}
    if architecture == "graph":
        settings = settings_for("graph", dropout=0.1, train=options)
    else:
        settings = settings_for(with_dropout(backbone(architecture), tmp_path), train=options)
    monkeypatch.setattr(
        training, "score_dev", lambda model, _: {"sum": next(model.parameters()).sum().item()}
    )
    wanted = outcome(settings, shards, tmp_path / "whole")

    interrupt_at(monkeypatch, Stepper, "compute", {2, 8}, how)
    interrupt_at(monkeypatch, training, "score_dev", {1, 4}, how)
    interrupt_at(monkeypatch, training, "save_model", {1}, how)
    applied = interrupt_at(monkeypatch, Stepper, "apply", {5}, how)
    for _ in range(6):
        with pytest.raises((KeyboardInterrupt, Killed)):
            outcome(settings, shards, tmp_path / "parts")
    assert outcome(settings, shards, tmp_path / "parts") == wanted
    assert next(applied) - 1 == STEPS + (how is kill)  # a signal waits for the step to end


def test_the_best_epoch_from_before_an_interruption_is_still_kept(shards, tmp_path, monkeypatch):
    settings = settings_for("graph", train=TRAIN | {"epochs": 3, "batch_size": 4, "checkpoint_minutes": 0})
    scores = itertools.cycle([9, 1, 2])
    monkeypatch.setattr(training, "score_dev", lambda *_: {"bleu": next(scores)})
    wanted = outcome(settings, shards, tmp_path / "whole")
    interrupt_at(monkeypatch, Stepper, "compute", {8}, kill)
    with pytest.raises(Killed):
        outcome(settings, shards, tmp_path / "parts")
    assert outcome(settings, shards, tmp_path / "parts") == wanted and wanted[0] == 1
