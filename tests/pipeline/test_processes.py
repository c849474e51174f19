"""Work that several processes share: one training, or one store."""

import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
from experiments import (
    CAPTURED,
    SNAKEMAKE,
    checkout,
    graph_only,
    outputs,
    plan,
    ready_to_train,
    run_here,
    three_families,
    wait_for,
)
from safetensors.torch import load_file

from amr2text.pipeline.job import run_job

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("model", ["lm", "graph"])
def test_two_processes_give_the_loss_and_weights_of_one(backbone, tmp_path, monkeypatch, model):
    """With 25 pairs, the last step of an epoch leaves the second process without an example."""
    config = three_families(backbone) | {"systems": {"only": {"model": model}}}
    monkeypatch.chdir(checkout(tmp_path, config, training_pairs=25))
    results = []
    for gpus in (1, 2):
        train = {"gpus": gpus, "batch_size": 3, "accumulation": 4, "dev_every": 2, "epsilon": 1e-3}
        changes = {"train": train} | ({"dropout": 0} if model == "graph" else {})
        run_job(training := ready_to_train(plan(store=f"store{gpus}", models={model: changes})))
        losses = pd.read_csv(training.folder / "history.tsv", sep="\t").filter(like="loss")
        results.append((torch.tensor(losses.values), load_file(training.folder / "model/model.safetensors")))
    torch.testing.assert_close(*results, atol=2e-4, rtol=1e-4)


def test_two_processes_resume_after_sigterm(tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path, graph_only(gpus=2, epochs=60, dev_every=60)))
    whole, parts = (ready_to_train(plan(store=store)) for store in ("whole", "parts"))
    run_job(whole)
    Path("job.json").write_text(parts.model_dump_json())
    command = [sys.executable, "-m", "amr2text.pipeline.job", "job.done", "job.log"]
    with subprocess.Popen(command) as process:
        wait_for((parts.folder / "history.tsv").exists)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130 and not parts.is_done
    subprocess.run(command, check=True)
    assert "Resuming after step" in Path("job.log").read_text()
    assert outputs(parts.folder / "model") == outputs(whole.folder / "model")


def test_two_runs_started_at_once_on_one_store_compute_each_key_once(tmp_path, monkeypatch):
    folders = [checkout(tmp_path / name, graph_only() | {"store": "../store"}) for name in ("mine", "yours")]
    runs = [subprocess.Popen([*SNAKEMAKE, "--cores", "1"], cwd=folder, **CAPTURED) for folder in folders]
    said = "".join(run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0], said
    monkeypatch.chdir(folders[0])
    assert {said.count(f"/{job.stage}/{key}\n") for key, job in plan().jobs.items()} == {1}
    assert "which has the same job" in said and run_here(plan()) == []
    assert outputs("results/tiny") == outputs(folders[1] / "results/tiny")
