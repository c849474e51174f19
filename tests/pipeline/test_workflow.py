"""The whole workflow on tiny random models. One run goes through Snakemake; the others start from it."""

import json
import re
import shutil
import sys
from pathlib import Path

import experiments
import pandas as pd
import pytest
import sacrebleu
import yaml
from experiments import ROOT, pairs, run_here
from tiny import starter_rows

import amr2text
from amr2text.amr.reader import decode
from amr2text.amr.smatch.score import smatch
from amr2text.errors import UserError
from amr2text.evaluation.candidates import Candidates
from amr2text.pipeline.job import run_job
from amr2text.pipeline.results import holds
from amr2text.pipeline.stages import publish
from amr2text.report import page

RESULTS = Path("results/tiny")
TEST_ROWS = starter_rows("test", 4)
LONG, BAD = 5, 6  # places in the test split


def snakemake(folder, *arguments, root=ROOT):
    common = ["--snakefile", root / "Snakefile", "--cores", "1"]
    return experiments.snakemake(folder, *common, *arguments, "--configfile", "my.yaml")


@pytest.fixture(scope="module")
def first_run(backbone, cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "my $HOME's experiment"
    folder.mkdir()
    (folder / "train.amr").write_text(pairs(starter_rows("train", 160)), "utf-8")
    (folder / "dev.amr").write_text(pairs(starter_rows("dev", 4)), "utf-8")
    odd = [
        (cases / "multi-sentence.amr").read_text(),
        "# ::snt No crates.\n" + (cases / "long-graph.amr").read_text(),
        "# ::snt Bad.\n(a / and :op1 (a / apple))\n",
        "# ::snt One\x85line.\n(l / line :quant 1)\n",
    ]
    (folder / "test.amr").write_text(pairs(TEST_ROWS) + "\n".join(odd), "utf-8")
    config = experiments.tiny_demo(backbone) | {
        "experiment": "tiny",
        "corpus": {"train": "train.amr", "dev": "dev.amr", "test": "test.amr"},
        "skip_invalid": True,
        "splits": ["test"],
        "run": ["gpt-too", "gpt-too-rescored", "graph"],
        "evaluate": {"parser": None},
    }
    (folder / "my.yaml").write_text(yaml.safe_dump(config))
    run = snakemake(folder)
    assert run.returncode == 0, run.stdout
    return folder, run.stdout


@pytest.fixture(autouse=True)
def copy_of_the_run(first_run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_run[0], tmp_path / "copy"))


def plan(**overrides):
    return experiments.plan("my.yaml", **overrides)


def rerun(**overrides):
    """Give the stages after the shards that had work."""
    return [job.stage for job in run_here(plan(**overrides)) if job.stage not in ("shard", "summarise")]


def lines(system):
    return (RESULTS / system / "test.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("system", ["gpt-too", "gpt-too-rescored", "graph"])
def test_every_graph_has_its_line_and_its_score(system):
    sentences = lines(system)
    assert [bool(sentence) for sentence in sentences] == [index != BAD for index in range(8)]
    references = [row["sentence"] for row in TEST_ROWS]
    references += ["The tide turned. We left.", "No crates.", "Bad.", "One line."]
    scores = pd.read_csv(RESULTS / "scores.tsv", sep="\t")
    assert list(scores) == ["system", "seed", "split", "metric", "value", "signature"]
    values = scores[scores.system == system].set_index("metric").value
    bleu = sacrebleu.corpus_bleu(sentences, [references], lowercase=True)
    chrf = sacrebleu.CHRF(word_order=2, lowercase=True).corpus_score(sentences, [references])
    assert (values["bleu/lowercased"], values["chrf++/lowercased"]) == pytest.approx(
        (bleu.score, chrf.score), abs=1e-3
    )
    assert values["chrf++"] > 0


def test_the_run_ends_with_the_scores_and_what_was_shortened_or_skipped(first_run):
    _, output = first_run
    assert "test BLEU" in output and "version:" in output
    assert "1 of 8 graphs were shortened to fit the window (r18: dropped the" in output
    assert "1 of 8 graphs are invalid" in output
    summary = json.loads((RESULTS / "corpus.json").read_text("utf-8"))
    assert summary["past_window"] == {
        "gpt2": {"train": 0, "test": 1},
        "parser": {"train": 0},
        "graph": {"train": 0, "test": 0},
    }


def test_the_run_ends_with_a_report_whose_statistics_agree_with_the_scores(first_run):
    folder, output = first_run
    assert f"The report is {folder / RESULTS / 'report.html'}" in output
    text = (RESULTS / "report.html").read_text("utf-8")
    assert "1 of 8 graphs are invalid" in text and "Training loss" in text and "incomplete" not in text
    scores, statistics = (pd.read_csv(RESULTS / f"{name}.tsv", sep="\t") for name in ("scores", "statistics"))
    both = scores.merge(statistics, on=["system", "split", "metric"])
    assert len(both) == len(scores) and list(both.value) == list(both["mean"])
    assert set(both[both.p_paired.isna()].system) == {"gpt-too"}
    references = pd.read_parquet(RESULTS / "references" / "test.parquet")
    assert list(references) == ["id", "graph", "sentence"]
    assert references.sentence[BAD] == "Bad." and list(references.graph.isna()) == [
        n == BAD for n in range(8)
    ]


def test_a_new_baseline_or_template_reruns_only_the_report(monkeypatch):
    rerun()
    monkeypatch.setattr("amr2text.pipeline.plan._TEMPLATES", shutil.copytree(page._ASSETS, Path("assets")))
    monkeypatch.setattr(page, "_ASSETS", Path("assets"))
    assert holds(RESULTS, plan().publish.key)
    Path("assets/style.css").write_text("/* edited */")
    assert rerun() == [] and b"/* edited */" in (RESULTS / "report.html").read_bytes()
    assert rerun(evaluate={"baseline": "graph"}) == []
    assert set(pd.read_csv(RESULTS / "statistics.tsv", sep="\t").baseline.dropna()) == {"graph"}
    assert {"report.tables", "evaluation.resampling"} < set(plan().publish.code)


def test_a_run_withdraws_the_report_and_after_a_failure_reports_on_the_rest():
    rerun()
    publish.begin(plan().publish)
    assert not (RESULTS / "report.html").exists() and not holds(RESULTS, plan().publish.key)
    failing = {"rescore": {"parser": {"command": ["false"]}}}
    assert snakemake(".", "--config", f"systems={json.dumps({'graph': failing})}").returncode != 0
    assert "Not finished: graph, test." in (RESULTS / "report.html").read_text("utf-8")
    systems = set(pd.read_csv(RESULTS / "statistics.tsv", sep="\t").system)
    assert systems == {"gpt-too", "gpt-too-rescored"}


def test_outside_text_and_the_parsed_back_references_are_published_without_a_seed(capsys):
    Path("theirs.txt").write_text("".join(f"Sentence {number}.\n" for number in range(8)))
    rerun(evaluate={"parser": "parser", "external": {"theirs": {"test": "theirs.txt"}}})
    assert "test Smatch" in capsys.readouterr().out
    assert lines("theirs")[7] == "Sentence 7."
    assert [path.name for path in (RESULTS / "references").iterdir()] == ["test.parquet"]
    scores = pd.read_csv(RESULTS / "scores.tsv", sep="\t")
    assert set(scores[scores.seed.isna()].system) == {"theirs", "references"}
    tables = (RESULTS / "tables.md").read_text("utf-8")
    for row in ("theirs (external)", "references (parsed back)", "gpt-too-rescored (same parser)"):
        assert f"| {row} |" in tables


def test_the_k_best_list_keeps_every_candidate_and_the_choice_follows_smatch():
    plain, rescored = (pd.read_parquet(RESULTS / s / "test.parquet") for s in ("gpt-too", "gpt-too-rescored"))
    shared = [column for column in plain if column != "chosen"]
    pd.testing.assert_frame_equal(plain[shared], rescored[shared])
    assert list(rescored[rescored.chosen].sentence) == lines("gpt-too-rescored")
    assert set(plain[plain.shortened != ""]["index"]) == {LONG}
    for index, row in enumerate(TEST_ROWS):
        rows = rescored[rescored["index"] == index]
        assert rows.sentence.nunique() == 10 and rows.score.is_monotonic_decreasing
        parses = [decode(parse) if isinstance(parse, str) else None for parse in rows.parse]
        f1 = [smatch(parse, decode(row["graph"])).f1 for parse in parses]
        assert list(rows.smatch) == pytest.approx(f1)
        assert list(rows[rows.chosen]["rank"]) == [f1.index(max(f1))]


def test_the_published_models_outlive_the_store_and_agree_with_the_workflow():
    shutil.rmtree("store")
    generator, parser = (amr2text.load(RESULTS / "models" / name) for name in ("gpt2", "parser"))
    graphs, decoding = [row["graph"] for row in TEST_ROWS], {"beam": 10}
    assert generator.generate(graphs, **decoding) == lines("gpt-too")[:4]
    assert generator.generate(graphs, parser=parser, **decoding) == lines("gpt-too-rescored")[:4]


def test_a_second_run_does_nothing_even_without_snakemakes_own_records(first_run):
    folder, _ = first_run
    shutil.rmtree(folder / ".snakemake")
    shutil.rmtree(folder / ".amr2text")
    with (folder / "my.yaml").open("a") as file:
        file.write("# a comment\n")
    assert "Nothing to be done" in snakemake(folder).stdout


def test_forcing_a_current_run_keeps_its_report(first_run):
    folder, _ = first_run
    assert snakemake(folder, "--forceall").returncode == 0
    assert (folder / RESULTS / "report.html").is_file()


def test_snakemake_runs_exactly_the_jobs_that_the_store_lacks():
    """Neither a new shard under a finished training, nor an edited shell command, adds or hides a job."""
    rerun()  # the invalid graph's error names the folder, which was copied
    for name in ("workflow", "envs", "slurm"):
        shutil.copytree(ROOT / name, name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, name)
    rule = Path("workflow/rules/train.smk")
    rule.write_text(rule.read_text().replace("RULES.command", '"nice " + RULES.command'))
    Path("train.amr").write_text("# ::id new\n" + Path("train.amr").read_text("utf-8"), "utf-8")
    run = snakemake(".", "--dry-run", "--config", "systems={graph: {decode: {beam: 2}}}", root=Path())
    jobs = dict(re.findall(r"(?m)^(\w+) +(\d+)$", run.stdout))
    once = ["shard", "summarise", "generate", "evaluate", "publish", "all"]
    assert jobs == dict.fromkeys(once, "1") | {"total": "6"}


def test_a_deleted_result_comes_back():
    before = lines("gpt-too")
    assert snakemake(".").returncode == 0
    (RESULTS / "gpt-too" / "test.txt").unlink()
    assert snakemake(".").returncode == 0
    assert lines("gpt-too") == before


def test_a_new_beam_size_retrains_nothing_and_going_back_costs_nothing():
    before = (RESULTS / "scores.tsv").read_text()
    assert rerun(systems={"gpt-too": {"decode": {"beam": 2}}}) == ["generate", "evaluate"]
    assert pd.read_parquet(RESULTS / "gpt-too" / "test.parquet")["rank"].max() == 1
    assert rerun() == []
    assert (RESULTS / "scores.tsv").read_text() == before


def test_a_second_seed_trains_once_more_and_renames_the_outputs():
    assert rerun(models={"gpt2": {"seeds": [42, 7]}}, run=["gpt-too"]) == ["train", "generate", "evaluate"]
    folders = {str(path.parent.relative_to(RESULTS)) for path in RESULTS.glob("*/**/*") if path.is_file()}
    models = {"models/gpt2@42", "models/gpt2@7"}
    assert folders == {"gpt-too@42", "gpt-too@7", *models, "training", "references"}
    assert set(pd.read_csv(RESULTS / "scores.tsv", sep="\t").seed) == {42, 7}


def test_what_a_user_added_or_edited_is_never_lost():
    (RESULTS / "gpt-too" / "notes.md").write_text("mine")
    (RESULTS / "gpt-too" / "test.txt").write_text("corrected")
    (RESULTS / "gpt-too" / "dev.txt").write_text("in the way")
    (RESULTS / "scores.tsv").write_text("annotated")
    rerun(splits=["dev", "test"], run=["gpt-too"])
    assert (RESULTS / "gpt-too" / "notes.md").read_text() == "mine"
    names = ("gpt-too/test.txt", "gpt-too/dev.txt", "scores.tsv")
    kept = [min(RESULTS.glob(f"previous/*/{name}")).read_text() for name in names]
    assert kept == ["corrected", "in the way", "annotated"]
    assert not list(RESULTS.glob("previous/*/models"))
    assert len(lines("gpt-too")) == 8


def test_the_graph_family_is_rescored_like_any_other():
    assert rerun(systems={"graph": {"rescore": {"parser": "parser"}}}) == ["rescore", "evaluate"]
    rows = pd.read_parquet(RESULTS / "graph" / "test.parquet").query("not skipped")
    assert list(rows[rows.chosen].smatch) == list(rows.groupby("index").smatch.max())
    history = pd.read_csv(RESULTS / "training" / "graph.tsv", sep="\t")
    assert {"link_loss", "distance_loss", "dev_link_accuracy", "dev_distance_accuracy"} < set(history)


def test_a_tuned_mix_has_its_scores_in_the_report():
    rerun(run=["seq2seq"], systems={"seq2seq": {"decode": {"beam": 2, "max_length": 8}}})
    assert "## What rescoring changed, test" in (RESULTS / "tables.md").read_text("utf-8")
    assert "total" in Candidates(RESULTS / "seq2seq" / "test.parquet").columns


def test_an_external_command_can_be_the_parser():
    Path("parse.py").write_text("import sys\nfor line in sys.stdin: print('(t / thing)', end='\\n\\n')")
    parser = {"command": [sys.executable, "parse.py"]}
    assert rerun(systems={"gpt-too-rescored": {"rescore": {"parser": parser}}}) == ["rescore", "evaluate"]
    rows = pd.read_parquet(RESULTS / "gpt-too-rescored" / "test.parquet")
    assert set(rows[~rows.skipped].parse) == {"(t / thing)"}
    assert lines("gpt-too-rescored") == lines("gpt-too")  # all tie, so the model's order stands


def test_a_job_refuses_data_or_code_that_changed_after_planning():
    Path("test.amr").write_text(pairs(TEST_ROWS), "utf-8")
    (shard,) = (job for job in plan().jobs.values() if (job.stage, job.name) == ("shard", "test"))
    with pytest.raises(UserError, match=r"corpus\.shards changed after this run was planned"):
        run_job(shard.model_copy(update={"code": {"corpus.shards": "older"}}))
    with pytest.raises(UserError, match=r"dev\.amr changed after this run was planned"):
        run_job(shard.model_copy(update={"outside": {Path("dev.amr"): "older"}}))
    Path("test.amr").write_text(pairs(TEST_ROWS[:2]), "utf-8")
    with pytest.raises(UserError, match="test split changed after this run was planned"):
        run_job(shard)


def test_a_bad_config_stops_the_run_before_any_job():
    run = snakemake(".", "--config", "systems={gpt-too: {model: gtp2}}")
    assert run.returncode != 0
    assert "systems.gpt-too.model: there is no model 'gtp2'" in run.stdout
    assert "Traceback" not in run.stdout and "Job stats" not in run.stdout


def test_snakemakes_linter_finds_nothing():
    run = snakemake(".", "--lint", "text")
    assert run.returncode == 0, run.stdout
