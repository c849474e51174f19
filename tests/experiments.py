"""Tiny experiments, and ways to run them."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml
from tiny import GRAPH, TRAIN, starter_rows

from amr2text.pipeline.job import run_job
from amr2text.pipeline.plan import Plan
from amr2text.pipeline.results import holds
from amr2text.pipeline.run import jobs_to_do
from amr2text.pipeline.stages import publish
from amr2text.settings.load import load_experiment

ROOT = Path(__file__).parents[1]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
CAPTURED = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}


def pairs(rows):
    return "".join(f"# ::snt {row['sentence']}\n{row['graph']}\n\n" for row in rows)


def three_families(backbone):
    def pretrained(architecture):
        return {"backbone": str(backbone(architecture)), "embeddings": "all", "train": TRAIN}

    short = {"beam": 2, "max_length": 8}
    return {
        "models": {
            "lm": {"family": "causal", **pretrained("gpt2")},
            "graph": GRAPH | {"dropout": 0.1},
            "parser": {"family": "seq2seq", "task": "parse", **pretrained("t5")},
        },
        "systems": {
            "cycle": {"model": "lm", "decode": short, "rescore": {"parser": "parser"}},
            "graph": {"model": "graph", "decode": short},
        },
    }


def tiny_demo(backbone, **train):
    """The demo's config, with tiny models in place of its own."""

    def pretrained(architecture):
        return {"backbone": str(backbone(architecture)), "embeddings": "all", "train": TRAIN | train}

    graph = GRAPH | {"vectors": {"backbone": str(backbone("gpt2"))}}
    models = {
        "gpt2": pretrained("gpt2"),
        "graph": graph,
        "seq2seq": pretrained("t5"),
        "parser": pretrained("t5"),
    }
    return {"extends": str(ROOT / "config.yaml"), "models": models}


def graph_only(**train):
    model = GRAPH | {"dropout": 0.1, "train": TRAIN | train}
    return {"models": {"graph": model}, "systems": {"graph": {"model": "graph", "decode": {"beam": 2}}}}


def checkout(folder, config, training_pairs=24):
    """Make a folder like a user's clone, with a small corpus and this config as its config.yaml."""
    for name in ("workflow", "envs", "slurm"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    (folder / "src").symlink_to(ROOT / "src")
    corpus = {split: f"{split}.amr" for split in ("train", "dev", "test")}
    for split, count in zip(corpus, (training_pairs, 2, 3), strict=True):
        (folder / corpus[split]).write_text(pairs(starter_rows(split, count)), "utf-8")
    common = {"experiment": "tiny", "corpus": corpus, "splits": ["test"], "device": "cpu"}
    (folder / "config.yaml").write_text(yaml.safe_dump(common | config))
    return folder


def snakemake(folder, *arguments):
    return subprocess.run([*SNAKEMAKE, *arguments], cwd=folder, **CAPTURED)


def plan(config="config.yaml", **overrides):
    return Plan(load_experiment([Path(config)], overrides))


def run_here(planned):
    """Run a plan's jobs in this process, which saves importing torch for each. Give those that it stored."""
    if holds(planned.results, planned.publish.key):
        return []
    jobs = list(jobs_to_do(planned))
    publish.begin(planned.publish)
    for job in jobs:
        run_job(job)
    return [job for job in jobs if job.key in planned.jobs]


def ready_to_train(planned):
    """Write the shards, and give the plan's first training."""
    jobs = iter(planned.jobs.values())
    while (job := next(jobs)).stage != "train":
        run_job(job)
    return job


def outputs(results):
    """The content of each published file that holds no times."""
    files = (path for path in Path(results).rglob("*") if path.is_file())
    named = {path.relative_to(results).as_posix(): path for path in files}
    timed = ("run.json", "training/", ".lock")
    return {name: path.read_bytes() for name, path in named.items() if not name.startswith(timed)}


def wait_for(condition, seconds=240):
    """Give the first true value of a function. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value
