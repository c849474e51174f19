import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from experiments import SNAKEMAKE

SANDBOX = Path(__file__).with_name("slurm-sandbox")
TRUST_FAKE_GPUS = """
import sys
if "amr2text.pipeline.job" in sys.orig_argv:
    from amr2text.pipeline import devices
    devices._checked = lambda count: "a fake GPU"
"""


class Slurm:
    """A one-node cluster with two fake GPUs, which only its own clients can reach."""

    def __init__(self):
        self._runs = []

    def __call__(self, *command):
        return subprocess.run([SANDBOX, "run", *command], check=True, capture_output=True, text=True).stdout

    def snakemake(self, *arguments, **site):
        """Start a run in this checkout, with the shipped profile. Its output goes to run.log."""
        quick = {"slurm-init-seconds-before-status-checks": 1, "seconds-between-status-checks": 1}
        for name, changes in (("config", quick), ("site", {"threads": 1} | site)):
            path = Path("slurm", f"{name}.yaml")
            path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | changes))
        with Path("run.log").open("a") as log:
            command = [
                SANDBOX,
                "run",
                *SNAKEMAKE,
                "--profile",
                "slurm",
                *arguments,
                "--config",
                "device=auto",
            ]
            self._runs.append(subprocess.Popen(command, stdout=log, stderr=log))
        return self._runs[-1]

    def jobs(self, rule=r"\w+", state=None):
        """Slurm's own records of the workflow's jobs, oldest first."""
        records = []
        for line in self("scontrol", "--oneliner", "--details", "show", "jobs").splitlines():
            record = dict(re.findall(r"(\S+?)=(\S*)", line))
            named = re.match(rf"rule_({rule})_wildcards", record.get("Comment", ""))
            if named and state in (None, record["JobState"]):
                records.append(record | {"rule": named[1]})
        return sorted(records, key=lambda record: int(record["JobId"]))

    def stop(self):
        for run in self._runs:
            run.kill()
            run.wait()
        subprocess.run([SANDBOX, "stop"], check=True)


@pytest.fixture
def slurm(tmp_path_factory, monkeypatch):
    assert os.geteuid() == 0, "the Slurm sandbox needs root"
    monkeypatch.setenv("SLURM_SANDBOX", str(tmp_path_factory.mktemp("slurm")))
    (trusting := tmp_path_factory.mktemp("trusting") / "sitecustomize.py").write_text(TRUST_FAKE_GPUS)
    monkeypatch.setenv("PYTHONPATH", str(trusting.parent))
    subprocess.run([SANDBOX, "start"], check=True)
    yield (cluster := Slurm())
    cluster.stop()
