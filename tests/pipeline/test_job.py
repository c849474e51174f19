"""Jobs that are killed, run out of disk, or lack their GPU."""

import multiprocessing
import signal
from pathlib import Path

import mishaps
import pytest
from experiments import checkout, outputs, plan, ready_to_train, run_here, three_families

from amr2text.pipeline.claims import claim
from amr2text.pipeline.job import run_job
from amr2text.pipeline.run import jobs_to_do
from amr2text.pipeline.stages import publish

SLOW_TO_IMPORT = [
    *(f"amr2text.pipeline.stages.{stage}" for stage in ("train", "generate", "rescore")),
    *(f"transformers.models.{name}.modeling_{name}" for name in ("gpt2", "t5")),
    "pandas",
]


@pytest.fixture(autouse=True)
def experiment(backbone, tmp_path, monkeypatch):
    monkeypatch.chdir(checkout(tmp_path, three_families(backbone) | {"run": ["cycle"]}, training_pairs=8))


def in_a_process(mishap, job, *arguments):
    """Run a job as its rule does. Give its exit code and its log."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(SLOW_TO_IMPORT)
    Path("job.json").write_text(job.model_dump_json())
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=mishaps.run, args=(writer, mishap, *arguments))
    process.start()
    process.join()
    return process.exitcode, reader.recv() if reader.poll() else ""


def jobs_of_a_new_run():
    planned = plan()
    publish.begin(planned.publish)
    return list(jobs_to_do(planned))


def assert_results_equal_a_clean_runs():
    run_here(plan())
    run_here(plan(store="clean-store", results="clean"))
    assert outputs("results/tiny") == outputs("clean/tiny")


@pytest.mark.slow
def test_a_kill_between_any_two_writes_leaves_nothing_that_counts_as_finished():
    for job in jobs_of_a_new_run():
        writes = 0
        while (code := in_a_process(mishaps.killed_after, job, writes)[0]) == -signal.SIGKILL:
            writes += 1 + writes // 16
        assert code == 0 and writes > 3, job.label
    assert_results_equal_a_clean_runs()


def test_a_full_disk_at_any_stage_is_named_and_leaves_nothing_that_counts_as_finished():
    for job in jobs_of_a_new_run():
        for size in {"train": (1500, 80_000)}.get(job.stage, (600,)):
            code, log = in_a_process(mishaps.with_files_up_to, job, size)
            assert code == 1 and "Make room" in log and "Traceback" not in log, (job.label, log)
            assert not job.is_done
            Path("job.failed").unlink(missing_ok=True)
        run_job(job)
    assert_results_equal_a_clean_runs()


def test_a_job_on_a_node_without_its_gpu_fails_before_any_work():
    training = ready_to_train(plan())
    code, log = in_a_process(mishaps.on_a_node_without_gpus, training.model_copy(update={"device": "auto"}))
    assert code == 1 and "This job is for 1 GPU" in log and "device: cpu" in log
    assert not training.scratch.exists() and not Path("job.failed").exists()
    assert in_a_process(mishaps.on_a_node_without_gpus, training)[0] == 0


def test_a_training_that_cannot_succeed_is_not_tried_again():
    training = ready_to_train(plan(models={"lm": {"window": 16}}))
    first, second = (in_a_process(mishaps.on_a_node_without_gpus, training) for _ in range(2))
    assert first[0] == second[0] == 1 and "Every training pair is too long" in second[1]
    assert "with: cpu" in first[1] and "with: cpu" not in second[1]


def test_a_queued_job_of_a_killed_run_gives_way_only_to_a_live_run():
    shard = jobs_of_a_new_run()[0]
    with claim(shard.store, [shard.folder]):
        code, log = in_a_process(mishaps.on_a_node_without_gpus, shard)
    assert code == 1 and "another run has taken the job over" in log
    assert in_a_process(mishaps.on_a_node_without_gpus, shard)[0] == 0 and shard.is_done
