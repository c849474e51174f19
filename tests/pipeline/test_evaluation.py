"""The jobs that score: what they give, and which of them a change makes new."""

import json
import sys
from pathlib import Path

import experiments
import numpy as np
import pandas as pd
import pytest
import sacrebleu
from experiments import run_here

from amr2text.errors import UserError
from amr2text.metrics.pooled import pooled
from amr2text.pipeline.store import RECORD, read_json

GRAPHS = """\
# ::snt The cat does not sleep here.
(s / sleep-01 :polarity - :ARG0 (c / cat :wiki "Cat"))

# ::snt A small dog sleeps well.
(s / sleep-01 :ARG0 (d / dog))

# ::snt Bad.
(a / and :op1 (a / apple))
"""
REFERENCES = ["The cat does not sleep here.", "A small dog sleeps well.", "Bad."]
THEIRS = ["the cat does sleep here .", "", "Bad."]
PARSER = """\
import sys
print("run", file=open("runs.log", "a"))
for line in sys.stdin:
    print("(s / sleep-01 :ARG0 (c / cat))")
"""
CONFIG = f"""\
experiment: test
corpus: {{train: train.amr, dev: train.amr, test: test.amr}}
skip_invalid: true
splits: [test]
device: cpu
models:
  graph: {{family: graph, width: 8, feed_forward: 8, train: {{epochs: 1}}}}
systems:
  plain: {{model: graph, decode: &beam {{beam: 2, max_length: 3}}}}
  cycle:
    model: graph
    decode: *beam
    rescore: {{parser: &parser {{command: ['{sys.executable}', parse.py]}}}}
evaluate:
  parser: *parser
  external: {{theirs: {{test: theirs.txt}}}}
"""


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"config.yaml": CONFIG, "train.amr": GRAPHS, "test.amr": GRAPHS, "parse.py": PARSER}
    files |= {"theirs.txt": "\r\n".join(THEIRS), "meteor.jar": "", "data/paraphrase-en.gz": "", "java": ""}
    for name, text in (files | {"encoder/config.json": json.dumps({"model_type": "roberta"})}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    Path("java").chmod(0o755)  # planning only looks for it
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")


def plan(**evaluate):
    return experiments.plan(evaluate=evaluate)


def test_every_kind_of_output_is_scored():
    run_here(planned := plan())
    scores = pd.read_csv("results/test/scores.tsv", sep="\t").set_index(["system", "metric"]).value
    # The parse has 4 triples. It matches 4 of the first graph's 5, and 3 of the second's 4.
    assert scores["references", "smatch"] == pytest.approx(100 * 2 * 7 / (8 + 9), abs=1e-3)
    assert scores["theirs", "smatch"] == pytest.approx(100 * 2 * 4 / (4 + 9), abs=1e-3)
    assert scores["theirs", "smatch.concepts"] == pytest.approx(100 * 2 * 2 / (2 + 4), abs=1e-3)
    bleu = sacrebleu.corpus_bleu(THEIRS, [REFERENCES]).score
    assert scores["theirs", "bleu/cased"] == pytest.approx(bleu, abs=1e-3)
    assert (scores["theirs", "flagged"], scores["references", "flagged"]) == (50, 0)
    assert "bleu" not in scores["references"] and "meteor" not in scores["theirs"]

    outputs = [(o["system"], o["kind"], o["same_parser"]) for o in planned.publish.arguments["outputs"]]
    assert outputs == [
        ("plain", "system", False),
        ("cycle", "system", True),
        ("theirs", "external", False),
        ("references", "references", False),
    ]
    assert Path("runs.log").read_text().count("run") == 4  # rescoring's parses serve `cycle` again
    for name, _, _ in outputs:
        folder = planned.publish.inputs[f"evaluate/{name}.test"]
        segments = pd.read_parquet(folder / "segments.parquet")
        for score in read_json(folder / RECORD)["outcome"]["scores"]:
            totals = np.stack(segments[score["metric"]]).sum(0)
            assert pooled(score["metric"], totals) == pytest.approx(score["value"])
        if name == "theirs":
            assert list(map(list, segments["flags"])) == [["lost negation: sleep-01"], [], []]

    assert {job.stage for job in run_here(plan(protocol="cased"))} == {"evaluate"}
    scores = pd.read_csv("results/test/scores.tsv", sep="\t").set_index(["system", "metric"]).value
    assert scores["theirs", "bleu"] == pytest.approx(bleu, abs=1e-3)
    assert scores["theirs", "bleu/jamr-lowercased"] > bleu


METEOR, BERTSCORE = {"meteor_jar": "meteor.jar"}, {"bertscore": {"backbone": "encoder", "layer": 1}}


@pytest.mark.parametrize(
    ("before", "change", "stages"),
    [
        (BERTSCORE, METEOR, {"meteor", "evaluate"}),
        (METEOR, BERTSCORE, {"bertscore", "evaluate"}),
        (METEOR | BERTSCORE, {"bertscore": {"backbone": "encoder", "layer": 2}}, {"bertscore", "evaluate"}),
        (METEOR | BERTSCORE, {"also": ["spring"]}, {"evaluate"}),
        (METEOR | BERTSCORE, {"protocol": "spring"}, {"meteor", "bertscore", "evaluate"}),
        (METEOR | BERTSCORE, {"parser": {"command": ["sh"]}}, {"parse_back", "evaluate"}),
        (METEOR | BERTSCORE, {"baseline": "theirs"}, set()),
    ],
)
def test_a_setting_reruns_only_its_own_metric(before, change, stages):
    old = plan(**before).jobs
    assert {job.stage for key, job in plan(**before | change).jobs.items() if key not in old} == stages


@pytest.mark.parametrize(
    ("file", "labels"),
    [
        ("theirs.txt", {f"{stage}/theirs.test" for stage in ("adopt", "meteor", "parse_back", "evaluate")}),
        (
            "data/paraphrase-en.gz",
            {
                f"{stage}/{name}.test"
                for stage in ("meteor", "evaluate")
                for name in ("plain", "cycle", "theirs")
            },
        ),
    ],
)
def test_an_edited_file_reruns_what_read_it(file, labels):
    old = plan(**METEOR).jobs
    Path(file).write_text("One.\nTwo.\nThree.\n")
    assert {job.label for key, job in plan(**METEOR).jobs.items() if key not in old} == labels


def test_no_metric_is_in_a_trainings_key():
    (training,) = (job for job in plan().jobs.values() if job.stage == "train")
    assert not [module for module in training.code if module.startswith("metrics")]


@pytest.mark.parametrize(
    ("evaluate", "message"),
    [
        ({"external": {"theirs": {"test": "parse.py"}}}, r"4 in parse\.py, 3 in the test split"),
        ({"external": {"theirs": {"test": "gone.txt"}}}, r"gone\.txt: cannot be read"),
        ({"external": {"plain": {"test": "theirs.txt"}}}, "external.plain: a system has this name"),
        ({"external": {"References": {"test": "theirs.txt"}}}, "uses this name itself"),
        ({"baseline": "best"}, "'best' is not scored here. Choose from: plain, cycle, theirs"),
        ({"parser": "graph"}, "evaluate.parser: 'graph' has another task"),
        ({"parser": None, "metrics": ["smatch"]}, "smatch needs a parser"),
        ({"metrics": ["rouge"]}, "should be 'bleu'"),
        ({"protocol": "graph-reconstruction"}, "alignments: true"),
        ({"bertscore": {"backbone": "encoder"}}, "Add `layer`"),
        ({"meteor_jar": "gone.jar"}, "gone.jar: there is no such file"),
        ({"meteor_jar": "encoder/config.json"}, "no data/paraphrase-en.gz beside it"),
    ],
)
def test_a_mistake_stops_planning(evaluate, message):
    with pytest.raises(UserError, match=message):
        plan(**evaluate)


def test_without_java_planning_says_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match=r"METEOR needs Java\. Install it, as with `apt install"):
        plan(**METEOR)
