"""The papers' presets, on a mock LDC release and with tiny models."""

import gzip
import shutil
from pathlib import Path

import pandas as pd
import pytest
from encoders import make_encoder
from experiments import ROOT, run_here
from tiny import GRAPH, starter_rows

from amr2text.errors import UserError
from amr2text.metrics.meteor import PARAPHRASES, find_jar
from amr2text.pipeline.plan import Plan
from amr2text.settings.load import load_experiment
from amr2text.text.marked import mark

PRESETS = {path.stem: path for path in sorted(ROOT.glob("workflow/experiments/*-table-*.yaml"))}
PREFIXES = {"LDC2015E86": "deft-p2-amr-r1", "LDC2017T10": "amr-release-2.0"}
FIGURES = {  # as many as each table has, for the rows that its paper produced
    "gpt-too-table-1": 12,
    "gpt-too-table-2": 10,
    "gpt-too-table-3": 12 + 3,
    "gpt-too-table-4": 2,
    "graph-table-1-ldc2015e86": 6,
    "graph-table-1-ldc2017t10": 6,
    "graph-table-2-ldc2015e86": 6,
    "graph-table-2-ldc2017t10": 0,
    "graph-table-3-ldc2015e86": 15,
    "graph-table-3-ldc2017t10": 0,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One for all presets, which share their trainings as they would for a user."""
    folder = tmp_path_factory.mktemp("presets")
    for split, name, count in [("train", "training", 10), ("dev", "dev", 2), ("test", "test", 3)]:
        rows = starter_rows(split, count)
        texts = {
            "amrs": [f"# ::snt {row['sentence']}\n{row['graph']}\n" for row in rows],
            "alignments": [f"# ::tok {mark(row['sentence'])}\n{row['graph']}\n" for row in rows],
        }
        for release, prefix in PREFIXES.items():
            for kind, entries in texts.items():
                file = folder / release / f"data/{kind}/split/{name}/{prefix}-{kind}-{name}-bolt.txt"
                file.parent.mkdir(parents=True)
                file.write_text("\n".join(entries), "utf-8")
    (folder / "glove.txt").write_text("the" + " 0.1" * GRAPH["embedding_width"])
    make_encoder(folder / "encoder")
    return folder


@pytest.fixture
def plan(folder, backbone, monkeypatch):
    monkeypatch.chdir(folder)

    def plan(name, parser="unused", release=None, **evaluate):
        release = release or ("LDC2015E86" if "2015" in name else "LDC2017T10")
        supplied = {"ldc": release, "glove": "glove.txt", "parser": str(parser)}
        preset = load_experiment([PRESETS[name]], supplied)
        tiny = {"backbone": str(backbone("gpt2"))} if name.startswith("gpt-too") else GRAPH
        if preset.evaluate.encoder:
            evaluate["bertscore"] = {"backbone": "encoder", "layer": 1}
        if preset.evaluate.with_meteor:
            evaluate["meteor_jar"] = quick_jar()
        changes = {
            "models": dict.fromkeys(preset.models, tiny | {"train": {"epochs": 1}}),
            "systems": {system: {"decode": {"max_length": 4}} for system in preset.systems},
            "evaluate": evaluate,
            "device": "cpu",
        }
        return Plan(load_experiment([PRESETS[name]], supplied | changes))

    return plan


def quick_jar():
    """CMU's jar beside a table of one paraphrase. Reading the real table takes most of each run."""
    PARAPHRASES.parent.mkdir(exist_ok=True)
    PARAPHRASES.write_bytes(gzip.compress(b"0.5\nfor now\nat the moment\n", mtime=0))
    return str(shutil.copy(find_jar(None), "meteor-1.5.jar"))


def published(planned):
    outputs = planned.publish.arguments["outputs"]
    return {(o["system"], o["split"], one["metric"]): one["value"] for o in outputs for one in o["published"]}


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_runs_to_its_report(name, plan, trained):
    run_here(planned := plan(name, trained("t5", "parse")))
    scores = pd.read_csv(planned.results / "scores.tsv", sep="\t")
    figures = published(planned)
    assert len(figures) == FIGURES[name]
    assert figures.keys() <= set(zip(scores.system, scores.split, scores.metric, strict=True))
    assert set(scores.system) >= set(planned.experiment.running)
    page = (planned.results / "report.html").read_text("utf-8")
    assert all(f">{value:g}" in page for value in figures.values())


def test_published_figures_stand_only_where_release_split_and_protocol_match(plan, caplog):
    assert published(plan("gpt-too-table-2"))["beam-10", "dev", "bleu"] == 32.32
    assert not published(plan("gpt-too-table-2", protocol="spring"))
    beside = published(plan("gpt-too-table-2", protocol="spring", also=["gpt-too"]))
    assert beside["beam-10", "dev", "chrf/gpt-too"] == 62.79
    assert "published figures" not in caplog.text
    assert not published(plan("gpt-too-table-2", release="LDC2015E86"))
    assert "published figures are for LDC2017T10, and this corpus is LDC2015E86" in caplog.text


def test_a_preset_names_all_that_it_lacks():
    wanted = r"(?s)more from you:\n  glove: .*\n  parser: .*--config ldc=PATH glove=PATH parser=PATH"
    with pytest.raises(UserError, match=wanted):
        load_experiment([PRESETS["graph-table-3-ldc2015e86"]], {"ldc": "amr.tgz"})
    with pytest.raises(UserError, match=r"only fills in a preset's \$ldc"):
        load_experiment([ROOT / "config.yaml"], {"ldc": "amr.tgz"})


def test_a_supplied_parser_may_be_of_any_kind(tmp_path):
    def parser(given):
        supplied = {"ldc": "amr.tgz", "parser": given}
        experiment = load_experiment([PRESETS["gpt-too-table-3"]], supplied)
        return experiment.systems["large-rescored"].rescore.parser

    assert parser(str(tmp_path)).folder == tmp_path
    Path(tmp_path, "amrlib_meta.json").touch()
    assert parser(str(tmp_path)).amrlib == tmp_path
    assert parser({"command": ["parse"]}).command == ["parse"]
