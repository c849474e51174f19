"""What jobs ask of Slurm, and how they share a machine's GPUs."""

import asyncio
import tempfile
import threading
from types import SimpleNamespace

import pytest
import snakemake_executor_plugin_slurm as plugin
from experiments import ROOT

from amr2text.errors import UserError
from amr2text.pipeline import devices, needs
from amr2text.pipeline.cluster import request, retry_lost_jobs
from amr2text.pipeline.spec import Needs
from amr2text.settings.load import load_site
from amr2text.settings.site import Site
from amr2text.settings.training import TrainSettings

SITE = {"account": "lab", "cpu_partition": "short", "gpu_partition": "big", "gpu_type": "v100"}


@pytest.mark.parametrize(
    ("gpus", "style", "wanted"),
    [
        (0, "gpus", {"slurm_partition": "short"}),
        (2, "gpus", {"slurm_partition": "big", "nodes": 1, "gpu": 2, "gpu_model": "v100"}),
        (2, "gres", {"slurm_partition": "big", "nodes": 1, "gres": "gpu:v100:2"}),
        (1, "none", {"slurm_partition": "short"}),
    ],
)
def test_the_site_decides_how_gpus_are_asked_for(gpus, style, wanted):
    asked = request(Needs(gpus=gpus, memory_gb=3, minutes=20), Site(gpu_request=style, **SITE), attempt=1)
    common = {"mem_mb": 3000, "runtime": 20, "slurm_account": "lab"}
    assert {name: value for name, value in asked.items() if value is not None} == common | wanted


def test_a_config_for_the_cpu_asks_for_no_gpu():
    site = Site(cpu_partition="plain", gpu_partition="fast")
    assert request(Needs(gpus=1), site, 1, "cpu") == request(Needs(), site, 1)


def test_memory_and_time_grow_on_each_retry_up_to_the_sites_limits():
    site = Site(max_hours=2, max_memory_gb=9)
    asked = [request(Needs(memory_gb=4, minutes=25), site, attempt) for attempt in (1, 2, 3, 4)]
    assert [(a["mem_mb"], a["runtime"]) for a in asked] == [(4000, 25), (6000, 50), (8000, 100), (9000, 120)]


def test_a_larger_model_asks_for_more():
    small, large = (needs.for_training(size, TrainSettings(), 36_521, 1368) for size in (124e6, 774e6))
    assert large.memory_gb > 2 * small.memory_gb and large.minutes > small.minutes


def test_the_shipped_site_file_loads_and_a_misspelt_key_is_named(tmp_path):
    assert load_site(ROOT / "slurm" / "site.yaml").gpu_partition == "gpu"
    (tmp_path / "site.yaml").write_text("threads: 2\nacount: lab\n")
    with pytest.raises(UserError, match=r"site\.yaml:2: acount: .*`account`"):
        load_site(tmp_path / "site.yaml")


def test_a_preempted_or_vanished_job_counts_as_cancelled(monkeypatch):
    answers = iter([None, {"1": "PREEMPTED", "3": "RUNNING"}])

    async def squeue(command, logger):
        return next(answers), 0

    monkeypatch.setattr(plugin, "query_job_status", squeue)
    monkeypatch.setattr(plugin.Executor, "check_active_jobs", lambda *_: None)
    retry_lost_jobs()
    plugin.Executor.check_active_jobs(None, [SimpleNamespace(external_jobid=number) for number in "123"])
    unanswered, last = (asyncio.run(plugin.query_job_status("squeue", None))[0] for _ in range(2))
    assert unanswered is None and last == {"1": "CANCELLED", "2": "CANCELLED", "3": "RUNNING"}


@pytest.fixture
def two_gpus(tmp_path, monkeypatch):
    program = tmp_path / "nvidia-smi"
    program.write_text("#!/bin/sh\necho 'GPU 0: V100 (UUID: GPU-aa)'\necho 'GPU 1: V100 (UUID: GPU-bb)'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    devices.local_gpus.cache_clear()
    yield
    devices.local_gpus.cache_clear()


def test_local_jobs_never_share_a_gpu(two_gpus):
    got = []

    def third():
        with devices.reserved(1) as names:
            got.extend(names)

    waiting = threading.Thread(target=third)
    with devices.reserved(1) as first:
        with devices.reserved(1) as second:
            waiting.start()
            waiting.join(0.5)
            assert (first, second, got) == (["GPU-aa"], ["GPU-bb"], [])
        waiting.join()
    assert got == ["GPU-bb"]


def test_only_the_visible_gpus_are_taken(two_gpus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    assert devices.local_gpus() == {"1": "GPU-bb"}
    with pytest.raises(UserError, match="gpus is 2, but this machine has 1"), devices.reserved(2):
        pass
