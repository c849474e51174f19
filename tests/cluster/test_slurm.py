"""`snakemake --profile slurm` on a real Slurm."""

import itertools
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from experiments import (
    checkout,
    graph_only,
    outputs,
    plan,
    ready_to_train,
    run_here,
    three_families,
    wait_for,
)

from amr2text.pipeline.job import run_job

pytestmark = pytest.mark.slurm


def finish(run, code=0):
    assert run.wait(900) == code, Path("run.log").read_text()


def gpus(record):
    return record.get("TresPerJob") or record.get("TresPerNode")


def long_training(tmp_path, monkeypatch, epochs):
    """Give a training that has not begun, and the same one finished in another store."""
    config = graph_only(epochs=epochs, dev_every=epochs // 2, checkpoint_minutes=0.005)
    monkeypatch.chdir(checkout(tmp_path, config))
    run_job(whole := ready_to_train(plan(store="uninterrupted")))
    return ready_to_train(plan()), whole


def pause_after_a_new_checkpoint(training):
    """Stop the training's process, so that it cannot end before the test has acted. Give its pid."""
    earlier = max(training.scratch.glob("step-*"), default=Path())
    wait_for(lambda: any(path.name > earlier.name for path in training.scratch.glob("step-*")))
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has just ended
            is_job = (process / "cmdline").read_bytes().split(b"\0")[1:3] == [b"-m", b"amr2text.pipeline.job"]
            if is_job and (process / "cwd").resolve() == Path.cwd():
                os.kill(int(process.name), signal.SIGSTOP)
                return int(process.name)
    raise AssertionError("the training has ended")


def test_three_families_run_with_gpus_on_exactly_the_gpu_jobs(slurm, backbone, tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path, three_families(backbone)))
    config = Path("config.yaml").read_text()
    slurm("scontrol", "update", "PartitionName=gpu", "State=DOWN")
    run = slurm.snakemake()
    wait_for(lambda: len(slurm.jobs("train", "PENDING")) == 3)
    Path("config.yaml").write_text(config.replace("learning_rate: 0.01", "learning_rate: 0.5"))
    slurm("scontrol", "update", "PartitionName=gpu", "State=UP")
    finish(run)

    records = slurm.jobs()
    assert sorted((r["rule"], r["Partition"], gpus(r), r["JobState"]) for r in records) == sorted(
        [(rule, "gpu", "gres:gpu:1", "COMPLETED") for rule in ["train"] * 3 + ["generate"] * 2 + ["rescore"]]
        + [(rule, "cpu", None, "COMPLETED") for rule in ["shard"] * 3]
    )
    trainings = itertools.combinations(slurm.jobs("train"), 2)
    assert any(max(a["StartTime"], b["StartTime"]) < min(a["EndTime"], b["EndTime"]) for a, b in trainings)

    Path("config.yaml").write_text(config)  # the edit came after the jobs were planned, and played no part
    finish(slurm.snakemake())
    assert len(slurm.jobs()) == len(records)
    run_here(plan(store="clean-store", results="clean"))
    assert outputs("results/tiny") == outputs("clean/tiny")


def test_a_training_outlasts_every_way_to_stop_it(slurm, tmp_path, monkeypatch):
    training, whole = long_training(tmp_path, monkeypatch, epochs=160)
    Path("mine.yaml").write_text("extends: config.yaml\n")
    run = slurm.snakemake("--configfile", "mine.yaml")
    stops = [
        lambda job, _: slurm("scancel", job),
        lambda _, pid: os.kill(pid, signal.SIGKILL),
        lambda job, _: slurm("scontrol", "update", f"JobId={job}", "EndTime=now+2"),
        lambda *_: slurm("sbatch", "--partition=urgent", "--gpus=2", "--output=/dev/null", "--wrap=true"),
    ]
    for attempt, stop in enumerate(stops, 1):
        wait_for(lambda attempt=attempt: slurm.jobs("train")[attempt - 1 :])
        pid = pause_after_a_new_checkpoint(training)
        stop(slurm.jobs("train")[-1]["JobId"], pid)
        Path("mine.yaml").unlink(missing_ok=True)
    finish(run)

    records = slurm.jobs("train")
    assert [r["JobState"] for r in records] == ["CANCELLED", "FAILED", "TIMEOUT", "PREEMPTED", "COMPLETED"]
    assert records[1]["TimeLimit"] > records[0]["TimeLimit"]
    first, second = (int(re.search(r"mem=(\d+)M", record["TRES"])[1]) for record in records[:2])
    assert second > first
    assert "Resuming after step" in next(Path("logs").glob("*/train/graph.log")).read_text()
    assert outputs(training.folder / "model") == outputs(whole.folder / "model")


def test_after_snakemake_is_killed_a_new_run_waits_for_its_job(slurm, tmp_path, monkeypatch):
    training, whole = long_training(tmp_path, monkeypatch, epochs=60)
    killed = slurm.snakemake()
    pid = pause_after_a_new_checkpoint(training)
    killed.kill()
    run = slurm.snakemake()
    wait_for(lambda: "which has the same job" in Path("run.log").read_text())
    os.kill(pid, signal.SIGCONT)
    finish(run)
    assert [bool(gpus(record)) for record in slurm.jobs("train")] in ([True], [True, False])
    published = outputs("results/tiny/models/graph")
    assert published.pop("README.md")
    assert published == outputs(whole.folder / "model")


def test_ctrl_c_cancels_the_jobs_and_keeps_their_work(slurm, tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path, graph_only(epochs=100_000, dev_every=100_000)))
    training, run = ready_to_train(plan()), slurm.snakemake()
    wait_for((training.folder / "history.tsv").exists)
    run.send_signal(signal.SIGINT)
    finish(run, 1)
    wait_for(lambda: slurm.jobs("train", "CANCELLED"))
    assert len(slurm.jobs("train")) == 1 and any(training.scratch.glob("step-*"))


def test_a_job_whose_gpu_is_no_use_fails_at_once(slurm, tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path, graph_only(gpus=2)))
    monkeypatch.delenv("PYTHONPATH")
    training = ready_to_train(plan())
    finish(slurm.snakemake("--retries", "0", gpu_request="gres", gpu_type="fake"), 1)
    (record,) = slurm.jobs()
    assert (gpus(record), record["NumCPUs"], record["JobState"]) == ("gres:gpu:fake:2", "2", "FAILED")
    assert re.search(r"is for 2 GPUs.*device: cpu", Path("run.log").read_text())
    assert not training.scratch.exists()
