"""Mixed corpora, silver data, stages, pooling and tuned rescoring, through the workflow's jobs."""

import json
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from experiments import checkout, pairs, plan, run_here
from tiny import GRAPH, TRAIN, starter_rows

import amr2text
from amr2text.amr.reader import decode
from amr2text.amr.smatch.score import smatch
from amr2text.errors import UserError
from amr2text.pipeline.prune import prune
from amr2text.pipeline.store import RECORD

SHORT = {"beam": 3, "max_length": 8}
ONCE = TRAIN | {"epochs": 1}
MORE = starter_rows("train", 40)[24:]
DEV, TEST = starter_rows("dev", 2), starter_rows("test", 3)
PARSER = "import sys\nfor line in sys.stdin: print('(' if 'faulty' in line else f'(w / {line.split()[1]})')"


def recipe(backbone):
    def model(architecture, **more):
        family = "causal" if architecture == "llama" else "seq2seq"
        return {"family": family, "backbone": str(backbone(architecture)), "train": ONCE, **more}

    text = {"text": "plain.txt", "parser": {"command": [sys.executable, "parse.py"]}, "sentences_per_job": 2}
    return {
        "corpora": {
            "gold": {"graphs": "more.amr", "licence": "CC0"},
            "silver": text | {"generator": "graph", "least_chrf": 0},
        },
        "models": {
            "graph": GRAPH | {"train": ONCE},
            "early": model("t5", input="compact", mix={"train": 0, "silver": 2}),
            "late": model("t5", input="compact", task="both", start="early", mix={"gold": 0.5})
            | {"augment": {"shuffle": 0.5, "swap": 0.5}},
            "llama": model("llama", input="pointers", lora={"rank": 2}, link="pointer", distance=True),
        },
        "systems": {
            "tuned": {
                "model": "late",
                "decode": SHORT,
                "rescore": {"parser": "late", "mix": ["model", "length", "channel", "consensus", "fidelity"]},
            },
            "pooled": {
                "model": "llama",
                "decode": SHORT,
                "rescore": {"pool": ["graph"], "mix": {"model": 1, "length": 2, "consensus": 0}},
            },
            "shuffled": {"model": "graph", "decode": SHORT, "shuffle": True},
        },
    }


def lay_out(folder, config):
    checkout(folder, config)
    (folder / "parse.py").write_text(PARSER)
    (folder / "more.amr").write_text(
        pairs([*MORE, DEV[0] | {"sentence": DEV[0]["sentence"].upper()}]), "utf-8"
    )
    lines = [
        "The tide turned.",
        "the tide turned",
        TEST[1]["sentence"],
        "A faulty one.",
        "",
        "Some bells rang.",
    ]
    (folder / "plain.txt").write_text("\n".join(lines), "utf-8")
    return folder


@pytest.fixture(scope="module")
def done(backbone, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(lay_out(tmp_path_factory.mktemp("recipe"), recipe(backbone)))
        run_here(planned := plan())
        yield {job.label: job for job in planned.jobs.values()}


def outcome(job):
    return json.loads((job.folder / RECORD).read_text())["outcome"]


def test_dev_and_test_sentences_are_removed_from_more_data_and_counted(done):
    assert outcome(done["gather/gold"]) == {"rows": len(MORE), "removed": {"in dev": 1}}
    assert outcome(done["gather/silver"]) == {"rows": 3, "removed": {"in test": 1, "repeated": 1}}
    notes = "\n".join(json.loads(Path("results/tiny/run.json").read_text())["notes"])
    assert "Corpus gold: left out 1 in dev" in notes
    assert "Silver data silver.part1: 1 had a faulty parse, 1 kept." in notes


def test_silver_pairs_are_the_sound_parses(done):
    rows = pd.concat(
        pd.read_parquet(done[f"silver/silver.part{n}"].folder / "part-00000.parquet") for n in (1, 2)
    )
    kept = rows[rows.error.isna()]
    assert dict(zip(kept.sentence, kept.graph, strict=True)) == {
        "The tide turned.": "(w / tide)",
        "Some bells rang.": "(w / bells)",
    }
    assert outcome(done["train/early"])["pairs"] == 2


def test_a_weight_is_the_share_of_a_corpus_in_each_epoch(done):
    examples = 2 * (24 + len(MORE) // 2)  # in both directions
    assert outcome(done["train/late"])["kept"]["step"] == examples // TRAIN["batch_size"]


def test_the_model_folder_chooses_as_the_tuned_system_did(done):
    weights = outcome(done["tune/tuned"])["weights"]
    table = pd.read_parquet("results/tiny/tuned/test.parquet")
    assert [name for name in weights if name in table] == [name for name in weights if weights[name]]
    assert table.total.tolist() == pytest.approx(sum(w * table[n] for n, w in weights.items() if w).tolist())
    assert table[table.chosen].index.tolist() == table.groupby("index").total.idxmax().tolist()
    sentences = amr2text.load("results/tiny/models/late").generate([row["graph"] for row in TEST])
    assert sentences == Path("results/tiny/tuned/test.txt").read_text("utf-8").splitlines()


def test_the_model_card_has_the_data_of_every_stage_and_the_scores(done):
    card = Path("results/tiny/models/late/README.md").read_text("utf-8")
    assert "- `silver`, as text with a parser's graphs. Licence: not stated" in card
    assert "- `gold`. Licence: CC0." in card
    scores = pd.read_csv("results/tiny/scores.tsv", sep="\t").set_index(["system", "metric"]).value
    assert f"| tuned | test | chrf++ | {scores['tuned', 'chrf++']:.1f} |" in card and "pooled" not in card
    assert yaml.safe_load(card.split("```")[1].removeprefix("yaml"))["task"] == "both"


def test_a_pool_holds_each_models_candidates(done):
    table = pd.read_parquet("results/tiny/pooled/test.parquet")
    lists = [
        pd.read_parquet(done[f"generate/pooled.test{n}"].folder / "candidates.parquet")
        for n in ("", ".pool1")
    ]
    expected = {pair for each in lists for pair in zip(each["index"], each.sentence, strict=True)}
    assert sorted(zip(table["index"], table.sentence, strict=True)) == sorted(expected)
    assert "consensus" not in table
    assert table.total.tolist() == pytest.approx((table.log_prob + 2 * table.length).tolist())


def test_shuffled_graphs_mean_the_same(done):
    shuffled = pd.read_parquet(done["shuffle/test"].folder / "part-00000.parquet").graph.tolist()
    assert shuffled != [row["graph"] for row in TEST]
    assert [smatch(decode(a), decode(b["graph"])).f1 for a, b in zip(shuffled, TEST, strict=True)] == [
        1,
        1,
        1,
    ]


def test_a_new_test_split_retrains_only_if_it_takes_a_sentence_from_the_mix(done):
    def lacking(*rows):
        Path("other.amr").write_text(pairs([*TEST, *rows]), "utf-8")
        jobs = plan(corpus={"test": "other.amr"}).jobs.values()
        return [job.name for job in jobs if job.stage in ("train", "silver", "tune") and not job.is_done]

    assert lacking(starter_rows("test", 4)[3]) == []
    assert lacking(MORE[0]) == ["late", "tuned"]


def test_the_names_and_order_of_mixed_corpora_retrain_nothing(done):
    def training(first, second):
        Path("few.amr").write_text(pairs(MORE[:3]), "utf-8")
        corpora = {first: {"graphs": "more.amr"}, second: {"graphs": "few.amr"}}
        jobs = plan(corpora=corpora, models={"llama": {"mix": dict.fromkeys(sorted(corpora), 1)}}).jobs
        job = next(job for job in jobs.values() if job.label == "train/llama")
        return job.key, list(job.inputs.values())

    assert training("a", "b") == training("b", "a")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"models": {"late": {"mix": {"golden": "1"}}}},
            "models.late.mix.golden: `corpora` has no such name",
        ),
        ({"models": {"late": {"start": "llama"}}}, "has another `family`"),
        ({"models": {"early": {"start": "late"}}}, "it needs itself"),
        ({"corpora": {"silver": {"generator": "late"}}}, "it needs itself"),
        ({"corpora": {"gold": {"graphs": "test.amr"}}}, "every sentence is in the dev or test split"),
        ({"corpora": {"gold": {"graphs": "none.amr"}}}, "corpora.gold.graphs: there is no file"),
        ({"models": {"llama": {"input": "nodes"}}}, "`link` and `distance` need"),
        ({"systems": {"pooled": {"rescore": {"mix": ["channel"]}}}}, "`channel` needs a `parser`"),
        ({"systems": {"pooled": {"rescore": {"mix": ["bleu"]}}}}, "should be 'model', 'length'"),
        ({"systems": {"pooled": {"rescore": {"pool": ["grap"]}}}}, "there is no model 'grap'"),
    ],
)
def test_mistakes_are_named_before_any_job(change, message, backbone, tmp_path, monkeypatch):
    monkeypatch.chdir(lay_out(tmp_path, recipe(backbone)))
    Path("mine.yaml").write_text(yaml.safe_dump({"extends": "config.yaml"} | change))
    with pytest.raises(UserError, match=message):
        plan("mine.yaml")


def test_a_models_card_and_tuned_weights_are_no_part_of_its_key(done):
    shutil.copytree("results/tiny/models/late", "earlier")
    start = {"models": {"llama": {"family": "seq2seq", "backbone": "earlier", "train": ONCE}}}
    before = plan(**start).jobs.keys()
    Path("earlier/README.md").write_text("Other scores.")
    Path("earlier/rescoring.json").unlink()
    assert plan(**start).jobs.keys() == before


def test_prune_frees_every_stage_of_a_deleted_experiment(done, tmp_path):
    store = shutil.copytree("store", tmp_path / "store")
    shutil.rmtree(store / "published")
    assert {folder.name for folder in prune(store, delete=False)} >= {job.key for job in done.values()}
