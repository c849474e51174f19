"""Real runs after real changes, in a store that checkouts share."""

import json
import os
import random
import shutil
import stat
from pathlib import Path

import pytest
import yaml
from experiments import checkout, outputs, pairs, plan, run_here, three_families
from tiny import starter_rows
from typer.testing import CliRunner

from amr2text.cli.main import app
from amr2text.pipeline import kbest
from amr2text.pipeline.claims import claim
from amr2text.pipeline.job import run_job
from amr2text.pipeline.run import frozen, jobs_to_do
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.stages import generate, publish
from amr2text.settings.site import Site

RESULTS = Path("results/tiny")


@pytest.fixture(scope="module")
def first_run(backbone, tmp_path_factory):
    folder = checkout(tmp_path_factory.mktemp("first"), three_families(backbone) | {"store": "../store"})
    root = tmp_path_factory.mktemp("root")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(shutil.move(folder, root / "mine"))
        run_here(plan())
    shutil.rmtree(root / "store" / "published")
    return root


@pytest.fixture(autouse=True)
def copy_of_the_run(first_run, tmp_path, monkeypatch):
    root = shutil.copytree(first_run, tmp_path / "root", symlinks=True)
    monkeypatch.chdir(root / "mine")
    shutil.rmtree("results")
    assert rerun() == set()


def rerun():
    return {job.label for job in run_here(plan())}


def configure(place, value):
    config = inner = json.loads(json.dumps(yaml.safe_load(Path("config.yaml").read_text())))  # no aliases
    *parents, last = place.split(".")
    for name in parents:
        inner = inner[name]
    inner[last] = value
    Path("config.yaml").write_text(yaml.safe_dump(config))


def take_rows(split, start, stop):
    Path(f"{split}.amr").write_text(pairs(starter_rows(split, stop)[start:]), "utf-8")
    os.utime(f"{split}.amr", (1, 1))


def second_checkout():
    without = shutil.ignore_patterns("results")
    os.chdir(shutil.copytree(".", f"{Path.cwd()}+", symlinks=True, ignore=without))


def command(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    return result.stdout


def labels(*jobs):
    return {f"{stage}/{name}" for job in jobs for name, *stages in [job.split()] for stage in stages}


CYCLE, GRAPH = "cycle.test generate rescore evaluate", "graph.test generate evaluate"
CHANGES = {
    "a beam": (lambda: configure("systems.graph.decode.beam", 3), labels(GRAPH)),
    "a rate": (lambda: configure("models.lm.train.learning_rate", 0.02), labels("lm train", CYCLE)),
    "the parser": (
        lambda: configure("models.parser.train.epochs", 1),
        labels("parser train", "cycle.test rescore evaluate"),
    ),
    "a new seed": (
        lambda: configure("models.graph.seeds", [42, 7]),
        labels("graph@7 train", "graph@7.test generate evaluate"),
    ),
    "a new test set": (
        lambda: take_rows("test", 3, 6),
        labels("test shard", "corpus summarise", CYCLE, GRAPH),
    ),
    "a new dev set": (
        lambda: take_rows("dev", 1, 3),
        labels("dev shard", "corpus summarise", "lm train", "graph train", "parser train", CYCLE, GRAPH),
    ),
    "fewer systems": (lambda: configure("run", ["graph"]), set()),
    "a second checkout": (second_checkout, set()),
    "deleted results": (lambda: shutil.rmtree("results", ignore_errors=True), set()),
    "a pruned store": (lambda: command("prune", "--delete"), set()),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_reruns_its_jobs_and_reverting_it_reruns_none(name):
    change, wanted = CHANGES[name]
    before, files = outputs(RESULTS), {path: path.read_bytes() for path in Path().glob("*.*")}
    change()
    assert rerun() == wanted
    for path, content in files.items():
        path.write_bytes(content)
    assert rerun() == set() and outputs(RESULTS) == before


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))])
def test_after_any_sequence_of_changes_the_results_equal_a_clean_runs(seed):
    rng, first = random.Random(seed), Path("config.yaml").read_text()
    changes = [change for change, _ in CHANGES.values()] + [lambda: Path("config.yaml").write_text(first)]
    for change in rng.choices(changes, k=7):
        change()
        planned = plan()
        publish.begin(planned.publish)
        jobs = list(jobs_to_do(planned))
        for job in jobs[: rng.choice([1, len(jobs), len(jobs)])]:  # some runs are cut short
            run_job(job)
    rerun()
    assert run_here(plan(store="clean-store", results="clean"))
    assert outputs(RESULTS) == outputs("clean/tiny")


def test_jobs_that_wait_while_the_config_is_edited_keep_the_settings_that_they_were_planned_with():
    configure("systems.graph.decode.beam", 3)
    planned = plan()
    with frozen(planned, Site()) as folder:
        publish.begin(planned.publish)
        configure("systems.graph.decode.beam", 4)
        for job in jobs_to_do(planned):
            run_job(Spec.read(folder / f"{job.label}.json"))
    assert {len(rows) for rows in kbest.read_kbest(planned.publish.inputs["evaluate/graph.test"])} == {3}
    assert rerun() == labels(GRAPH)


def test_a_systems_old_output_goes_when_a_run_starts_and_the_others_stay():
    before = outputs(RESULTS)
    configure("systems.graph.decode.beam", 3)
    publish.begin(plan().publish)
    now = outputs(RESULTS)
    report = {"report.html", "statistics.tsv", "breakdown.tsv", "tables.md", "tables.tex"}
    assert set(before) - set(now) == {"graph/test.txt", "graph/test.parquet", *report}
    assert b"graph" in before["scores.tsv"] and b"graph" not in now["scores.tsv"]


def test_an_earlier_run_that_ends_later_does_not_publish_over_a_newer_one():
    earlier = plan()
    configure("systems.graph.decode.beam", 3)
    rerun()
    newer = outputs(RESULTS)
    run_job(earlier.publish)
    assert outputs(RESULTS) == newer


def test_a_split_in_parts_gives_the_same_sentences():
    before = outputs(RESULTS)
    configure("graphs_per_job", 2)
    assert labels("cycle.test.part2 generate rescore") < rerun()
    assert all(outputs(RESULTS)[name] == before[name] for name in ("cycle/test.txt", "scores.tsv"))


def test_an_interrupted_generation_keeps_its_finished_chunks(monkeypatch):
    candidates, seen = generate._candidates, []

    def interrupted_once(model, settings, rows):
        seen.extend(index for index, _ in rows)
        if len(seen) == 2:
            raise KeyboardInterrupt
        return candidates(model, settings, rows)

    monkeypatch.setattr(kbest, "CHUNK", 1)
    monkeypatch.setattr(generate, "_candidates", interrupted_once)
    configure("systems.graph.decode.beam", 3)
    with pytest.raises(KeyboardInterrupt):
        rerun()
    assert "generate/graph.test: it was interrupted" in command("status")
    rerun()
    assert seen == [0, 1, 1, 2] and len((RESULTS / "graph/test.txt").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a beam", "generate/graph.test: decode.beam: 2 -> 3"),
        ("a rate", "train/lm: train.learning_rate: 0.01 -> 0.02"),
        ("a rate", "generate/cycle.test: train/lm changed"),
        ("a new seed", "train/graph@7: it is new"),
        ("a new dev set", "train/parser: the dev split changed: "),
        ("a pruned store", "is current"),
    ],
)
def test_status_says_what_would_rerun_and_why(name, line):
    change, wanted = CHANGES[name]
    change()
    assert line in command("status")
    assert {job["job"] for job in json.loads(command("status", "--json"))["pending"]} == wanted


@pytest.mark.parametrize("config", [[], ["config.yaml"]])
def test_status_takes_single_values_as_snakemake_does(config):
    said = command("status", *config, "--config", "splits=[dev]", "run=[graph]")
    assert "generate/graph.dev: it is new" in said and "cycle" not in said


def test_status_names_an_edited_module_and_another_library_version(monkeypatch):
    from amr2text.pipeline import code, status

    shutil.copytree(code.PACKAGE, "edited", ignore=shutil.ignore_patterns("__pycache__"))
    with Path("edited/models/causal.py").open("a") as file:
        file.write("CHANGED = True\n")
    monkeypatch.setattr(code.Code.__init__, "__defaults__", (Path("edited"),))
    monkeypatch.setattr(status, "installed", lambda library: "0.1")
    said = command("status")
    assert "train/lm: the code changed: models/causal.py" in said and "train/graph:" not in said
    assert "ran with torch 2." in said and "here it is 0.1" in said


def test_prune_frees_only_what_no_result_and_no_run_needs():
    mine = Path.cwd()
    second_checkout()
    configure("systems.graph.decode.beam", 3)
    abandoned = [job.folder for job in run_here(plan())]
    configure("systems.graph.decode.beam", 4)
    running = [job.folder for job in run_here(plan())]
    configure("systems.graph.decode.beam", 5)
    rerun()
    with claim(plan().store, running):
        assert "MB in 2 folders" in command("prune") and all(map(Path.exists, abandoned))
        command("prune", "--delete")
    assert not any(map(Path.exists, abandoned)) and all(map(Path.exists, running))
    assert all(job.is_done for job in plan().jobs.values())
    os.chdir(mine)
    assert all(job.is_done for job in plan().jobs.values())


def test_a_store_that_the_group_may_write_stays_so_whatever_the_umask():
    Path("shared").mkdir()
    Path("shared").chmod(0o2770)
    umask = os.umask(0o077)
    try:
        run_here(plan(store="shared", results="other", run=["graph"]))
    finally:
        os.umask(umask)
    for path in Path("shared").rglob("*"):
        shared = path.is_dir() or path.suffix == ".lock" or path.name == "gate"
        needed = stat.S_IRGRP | (stat.S_IWGRP if shared else 0)
        assert path.stat().st_mode & (needed | stat.S_IRWXO) == needed, path
