"""Which jobs a change makes new. Planning loads no model, so the backbones are stand-in folders."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import pytest
from experiments import CAPTURED, ROOT

from amr2text.errors import UserError
from amr2text.pipeline.code import PACKAGE, Code
from amr2text.pipeline.plan import Plan
from amr2text.settings.load import load_experiment

CONFIG = """\
experiment: test
corpus: {train: train.amr, dev: dev.amr, test: test.amr}
models:
  a: {family: causal, backbone: lm, train: {epochs: 2, clip: 1}}
  b: {family: causal, backbone: lm, input: dfs}
  parser: {family: seq2seq, backbone: s2s, task: parse}
systems:
  plain: {model: a, decode: {beam: 4}}
  cycle: {model: a, decode: {beam: 4}, rescore: {parser: parser}}
  other: {model: b, decode: {beam: 3}}
"""
PAIR = "# ::id x\n# ::snt The dog sleeps.\n(s / sleep-01 :ARG0 (d / dog))\n"


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.yaml").write_text(CONFIG)
    for split in ("train", "dev", "test"):
        Path(f"{split}.amr").write_text(PAIR.replace("x", split))
    for name, architecture in [("lm", "gpt2"), ("s2s", "t5")]:
        Path(name).mkdir()
        config = {"model_type": architecture, "is_encoder_decoder": architecture == "t5"}
        Path(name, "config.json").write_text(json.dumps(config))
    shutil.copytree(PACKAGE, "src", ignore=shutil.ignore_patterns("__pycache__", "*.txt"))


def plan():
    return Plan(load_experiment([Path("config.yaml")]), Code(Path("src")))


def edit(file, old, new):
    """Change a file, and set its time back, as copying an older file over it would."""
    text = Path(file).read_text("utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new, 1), "utf-8")
    os.utime(file, (1, 1))


def new_jobs(change):
    before = plan().jobs
    change()
    new = (job for key, job in plan().jobs.items() if key not in before)
    return {f"{job.stage} {job.name}" for job in new}


def jobs(stages, systems, splits="dev test"):
    return {
        f"{st} {sy}.{split}" for st in stages.split() for sy in systems.split() for split in splits.split()
    }


def outputs_of_a(splits="dev test"):
    return jobs("generate evaluate", "plain", splits) | jobs("rescore evaluate", "cycle", splits)


OTHER, CYCLE = jobs("generate evaluate", "other"), jobs("rescore evaluate", "cycle")
OUTPUTS = outputs_of_a() | OTHER
TRAININGS = {"train a", "train b", "train parser"}
DOCSTRING_END = '"""\n'
CODE = '"""\nCHANGED = True\n'


@pytest.mark.parametrize(
    ("file", "old", "new", "wanted"),
    [
        ("config.yaml", "models:", "# a comment\nmodels:", set()),
        ("config.yaml", "epochs: 2, clip: 1", "clip: 1.0, epochs: 2, warmup: 0", set()),
        ("config.yaml", "experiment: test", "experiment: renamed", set()),
        ("config.yaml", "other:", "renamed:", set()),
        ("config.yaml", "models:", "device: cpu\nmodels:", set()),
        ("config.yaml", "clip: 1", "clip: 1, gpus: 2, gradient_checkpointing: true", set()),
        ("config.yaml", "clip: 1", "clip: 1, checkpoint_minutes: 1", set()),
        ("config.yaml", "beam: 3", "beam: 6", OTHER),
        ("config.yaml", "input: dfs", "input: nodes", {"train b"} | OTHER),
        ("config.yaml", "epochs: 2, clip: 1", "epochs: 1, clip: 2", {"train a"} | outputs_of_a()),
        ("config.yaml", "task: parse", "task: parse, cased: false", {"train parser"} | CYCLE),
        ("config.yaml", "parser: parser", "parser: parser, smatch: package", CYCLE),
        ("config.yaml", "dfs", "dfs, seeds: [42, 7]", {"train b@7"} | jobs("generate evaluate", "other@7")),
        ("s2s/config.json", "t5", "bart", {"train parser"} | CYCLE),
        ("train.amr", "(s /", "# a comment\n(s   /", set()),
        ("train.amr", "id train", "id renamed", {"shard train", "summarise corpus"}),
        ("train.amr", "dog sleeps", "cat sleeps", {"shard train", "summarise corpus"} | TRAININGS | OUTPUTS),
        ("dev.amr", "/ dog", "/ cat", {"shard dev", "summarise corpus"} | TRAININGS | OUTPUTS),
        (
            "test.amr",
            "/ dog",
            "/ cat",
            {"shard test", "summarise corpus"}
            | outputs_of_a("test")
            | jobs("generate evaluate", "other", "test"),
        ),
        (
            "test.amr",
            "dog sleeps",
            "cat sleeps",
            {"shard test", "summarise corpus"} | jobs("evaluate", "plain cycle other", "test"),
        ),
        ("src/training/loop.py", "\nimport", "\n# a comment\n\n\nimport", set()),
        ("src/training/loop.py", "The one training loop", "Other words", set()),
        ("src/models/base.py", "The token that ends an output", "Other words", set()),
        ("src/training/loop.py", DOCSTRING_END, CODE, TRAININGS | OUTPUTS),
        ("src/models/causal.py", DOCSTRING_END, CODE, {"train a", "train b"} | OUTPUTS),
        ("src/models/seq2seq.py", DOCSTRING_END, CODE, {"train parser"} | CYCLE),
        ("src/models/graph_transformer/encoder.py", DOCSTRING_END, CODE, set()),
        ("src/models/registry.py", DOCSTRING_END, CODE, set()),
        ("src/models/folded_attention.py", DOCSTRING_END, CODE, {"train parser"} | CYCLE),
        ("src/models/folded_beams.py", DOCSTRING_END, CODE, CYCLE),
        ("src/decoding/search.py", DOCSTRING_END, CODE, OUTPUTS),
        ("src/amr/reader.py", DOCSTRING_END, CODE, OUTPUTS),
        ("src/amr/smatch/score.py", DOCSTRING_END, CODE, CYCLE),
        ("src/metrics/bleu.py", DOCSTRING_END, CODE, jobs("evaluate", "plain cycle other")),
        ("src/cli/main.py", DOCSTRING_END, CODE, set()),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_change_reruns_exactly_what_it_affects(file, old, new, wanted):
    assert new_jobs(lambda: edit(file, old, new)) == wanted


def test_systems_share_their_model_and_their_candidates():
    stages = [job.stage for job in plan().jobs.values()]
    assert [stages.count(stage) for stage in ("train", "generate", "rescore")] == [3, 4, 2]


def test_only_what_run_and_splits_name_is_planned():
    edit("config.yaml", "models:", "run: [other]\nsplits: [dev]\nmodels:")
    names = {f"{job.stage} {job.name}" for job in plan().jobs.values() if job.stage in ("train", "generate")}
    assert names == {"train b", "generate other.dev"}


def move_the_checkout():
    os.chdir(shutil.copytree(".", f"{Path.cwd()}-moved"))


def swap_dev_and_test():
    edit("config.yaml", "dev: dev.amr, test: test.amr", "dev: test.amr, test: dev.amr")


def edit_and_revert():
    edit("config.yaml", "epochs: 2", "epochs: 3")
    plan()
    edit("config.yaml", "epochs: 3", "epochs: 2")


@pytest.mark.parametrize(
    ("change", "wanted"),
    [
        (move_the_checkout, set()),
        (edit_and_revert, set()),
        (Path("src/pipeline/stages/train.py").touch, set()),
        (Path("train.amr").touch, set()),
        (Path("lm/weights").touch, set()),
        (lambda: edit("lm/weights", "0", "1"), {"train a", "train b"} | OUTPUTS),
        (Path("lm/weights").unlink, {"train a", "train b"} | OUTPUTS),
        (swap_dev_and_test, {"shard dev", "shard test", "summarise corpus"} | TRAININGS | OUTPUTS),
    ],
)
def test_times_and_places_play_no_part_but_contents_do(change, wanted):
    Path("lm/weights").write_text("0" * 9_000_000)
    os.utime("lm/weights", (1, 1))
    edit("test.amr", "/ dog", "/ cat")
    assert new_jobs(change) == wanted


@pytest.mark.parametrize(
    ("parser", "file", "wanted"),
    [
        ("[sh, parse.sh, /dev/stdin]", "parse.sh", CYCLE),
        ("[sh, epoch=3.ckpt]", "epoch=3.ckpt", CYCLE),
        ("[sh, --model=weights]", "weights/best/model.pt", CYCLE),
        ("[sh, ~/parse.sh]", "parse.sh", CYCLE),
        ("[sh, -c, mine], depends: [~/weights]", "weights/best/model.pt", CYCLE),
        ("[sh, --log, parser.log], depends: []", "parser.log", set()),
    ],
)
def test_editing_what_an_outside_parser_reads_rescores(parser, file, wanted, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text("first")
    edit("config.yaml", "parser: parser", f"parser: {{command: {parser}}}")
    assert new_jobs(lambda: edit(file, "first", "second")) == wanted


@pytest.mark.parametrize(
    ("file", "old", "new", "wanted"),
    [
        ("glove.txt", "0.1", "0.2", {"train b"} | OTHER),
        ("src/models/reconstruction.py", DOCSTRING_END, CODE, {"train b"} | OTHER),
        ("src/models/graph_transformer/stepping.py", DOCSTRING_END, CODE, OTHER),
        ("src/models/backbone.py", DOCSTRING_END, CODE, {"train a", "train parser"} | outputs_of_a()),
    ],
)
def test_a_graph_model_follows_its_vectors_and_its_own_code(file, old, new, wanted):
    Path("glove.txt").write_text("dog 0.1")
    edit("config.yaml", "causal, backbone: lm, input: dfs", "graph, vectors: {glove: glove.txt}")
    assert new_jobs(lambda: edit(file, old, new)) == wanted


def test_a_backbone_name_is_resolved_once(monkeypatch):
    commits = (shutil.copytree("s2s", commit) for commit in ["c0ffee", "decade"])
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: f"{next(commits)}/config.json")
    edit("config.yaml", "backbone: s2s", "backbone: some/model")
    assert new_jobs(lambda: None) == set()
    assert json.loads(Path("backbones.lock").read_text())["some/model@main"]["commit"] == "c0ffee"
    assert new_jobs(Path("backbones.lock").unlink) == {"train parser"} | CYCLE


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("config.yaml", "dev.amr", "gone.amr", r"corpus\.dev: there is no file .*gone\.amr"),
        ("config.yaml", "backbone: s2s", "backbone: ./gone", r"there is no folder \./gone"),
        ("config.yaml", "parser: parser", "parser: {folder: lm}", "has no amr2text.json"),
        ("config.yaml", "parser: parser", "parser: {amrlib: lm}", "no amrlib_meta.json"),
        ("config.yaml", "parser: parser", "parser: {command: [./gone]}", r"there is no program \./gone"),
        ("config.yaml", "backbone: s2s", "backbone: lm", "is a gpt2 model, which needs `family: causal`"),
        (
            "config.yaml",
            "parser: parser",
            "parser: {command: [sh, gone.sh]}",
            r"no file or folder .*gone\.sh",
        ),
        ("config.yaml", "train: train.amr", "train: '*.amr'", r"train also matches .*dev\.amr"),
        ("config.yaml", "experiment: test", "experiment: lm\nresults: .", "results that this run replaces"),
        ("test.amr", "(d / dog)", "(s / dog)", r"test\.amr:3: graph test: variable"),
    ],
)
def test_a_missing_or_bad_input_stops_planning(file, old, new, message):
    edit(file, old, new)
    with pytest.raises(UserError, match=message):
        plan()


def test_a_long_split_is_spread_over_jobs_that_cover_it_once():
    Path("test.amr").write_text("\n".join(PAIR.replace("x", str(n)) for n in range(5)))
    edit("config.yaml", "models:", "graphs_per_job: 2\nrun: [cycle]\nsplits: [test]\nmodels:")
    for stage in ("generate", "rescore"):
        spans = [job.arguments["span"] for job in plan().jobs.values() if job.stage == stage]
        assert spans == [[0, 2], [2, 4], [4, 5]]


def test_a_dry_run_of_200_systems_shows_every_job_and_imports_no_torch():
    systems = "".join(f"  s{n}: {{model: a, decode: {{max_length: {n + 9}}}}}\n" for n in range(197))
    Path("config.yaml").write_text(CONFIG + systems)
    command = [sys.executable, "-X", "importtime", "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    run = subprocess.run([*command, "--dry-run", "-c1", "--configfile", "config.yaml"], **CAPTURED)
    assert re.search(r"(?m)^evaluate +400$", run.stdout), run.stdout[-2000:]
    imported = re.findall(r"(?m)^import time:.*\| +(\S+)$", run.stdout)
    assert "amr2text.pipeline.plan" in imported and "torch" not in imported
    assert not list(Path("store").glob("train/*")) and not Path("results").exists()
