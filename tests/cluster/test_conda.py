import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from experiments import ROOT, checkout, graph_only, snakemake


def test_the_environment_pins_what_make_installs():
    *_, from_pip = yaml.safe_load((ROOT / "envs" / "amr2text.yaml").read_text())["dependencies"]
    assert set(from_pip["pip"]) < set((ROOT / "envs" / "requirements.txt").read_text().splitlines())


@pytest.mark.conda
def test_stages_run_in_the_conda_environment_and_dropping_it_reruns_nothing(tmp_path, monkeypatch):
    assert shutil.which("conda"), "there is no conda on the PATH"
    monkeypatch.chdir(checkout(tmp_path, graph_only()))
    run = snakemake(".", "--cores", "1", "--sdm", "conda", "--printshellcmds")
    assert run.returncode == 0, run.stdout
    assert "Activating conda environment" in run.stdout
    (python,) = Path(".snakemake/conda").glob("*/conda-meta/python-3*.json")
    jobs = json.loads(Path("results/tiny/run.json").read_text())["jobs"]
    assert jobs["train/graph"]["environment"]["python"] == re.search(r"3[\d.]+", python.name)[0]
    assert "Nothing to be done" in snakemake(".", "--cores", "1").stdout
