from pathlib import Path

import pytest

from amr2text.errors import UserError
from amr2text.settings.load import load_experiment
from amr2text.settings.reference import reference
from amr2text.settings.site import Site

ROOT = Path(__file__).parents[2]
BASE = """\
experiment: base
corpus: {train: a.txt, dev: b.txt, test: c.txt}
models:
  lm:
    family: causal
    backbone: some/model
    train: {epochs: 3, learning_rate: 1e-3}
  parser: {family: seq2seq, backbone: other/model, task: parse}
systems:
  plain: {model: lm, decode: {beam: 4}}
  cycle: {model: lm, rescore: {parser: parser}}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("base.yaml").write_text(BASE)

    def load(text, overrides=None, encoding="utf-8"):
        Path("my.yaml").write_bytes(text.encode(encoding))
        return load_experiment([Path("my.yaml")], overrides)

    return load


@pytest.mark.parametrize("path", [ROOT / "config.yaml", *ROOT.glob("workflow/experiments/*.yaml")], ids=str)
def test_the_shipped_configs_are_valid(path, monkeypatch):
    monkeypatch.setenv("AMR2TEXT_DATA", "data")
    supplied = (
        {"ldc": "amr.tgz", "glove": "glove.zip", "parser": "parser"}
        if "-table-" in path.name or "ldc" in path.name
        else {}
    )
    assert load_experiment([path], supplied).running


def test_the_reference_is_the_typed_config():
    assert (ROOT / "docs" / "settings.md").read_text("utf-8") == reference(), "run `make docs`"
    cluster = (ROOT / "docs" / "cluster.md").read_text("utf-8")
    assert [name for name in Site.model_fields if f"`{name}`" not in cluster] == []


def test_extends_merges_mappings_and_keeps_the_familys_defaults(load):
    mine = load("extends: base.yaml\nmodels: {lm: {train: {epochs: 9}}, parser: {train: {epochs: 1}}}")
    lm, parser = mine.models["lm"].train, mine.models["parser"].train
    assert (lm.epochs, lm.learning_rate, lm.clip, parser.clip) == (9, 1e-3, 3, 1)


def test_null_removes_what_was_inherited(load):
    mine = load("extends: base.yaml\nsystems: {cycle: null, plain: {decode: {beam: ~, top_p: 0.9}}}")
    assert list(mine.running) == ["plain"] and mine.systems["plain"].decode.beam == 1
    assert list(load(BASE, {"systems": {"cycle": "null"}}).running) == ["plain"]


def test_a_key_whose_lines_are_commented_out_changes_nothing(load):
    mine = (
        "extends: base.yaml\nmodels:\n  lm:\n    train:\n      # epochs: 9\nsystems:\n  cycle:\n    rescore:"
    )
    assert load(mine) == load(BASE)


def test_another_kind_inherits_nothing(load):
    mine = load("extends: base.yaml\ncorpus: {ldc: amr.tgz}\nmodels: {lm: {family: seq2seq, backbone: x}}")
    assert (mine.corpus.ldc, mine.models["lm"].train.epochs) == (Path("amr.tgz"), 6)
    assert load("extends: base.yaml\ncorpus: {test: new.txt}").corpus.train == [Path("a.txt")]


def test_the_graph_familys_defaults_are_the_papers(load):
    graph = load("extends: base.yaml\nmodels: {lm: {family: graph, train: {epochs: 1}}}").models["lm"]
    sizes = graph.width, graph.encoder_layers, graph.decoder_layers, graph.heads, graph.train.batch_size
    assert sizes == (512, 6, 6, 2, 64)
    assert (graph.dropout, graph.label_smoothing, graph.max_nodes, graph.max_words) == (0.2, 0.1, 50, 50)
    assert (graph.non_edge_weight, graph.link_weight, graph.distance_weight) == (0.1, 0.4, 0.1)
    assert (graph.train.betas, graph.train.epsilon, graph.train.learning_rate) == ((0.9, 0.98), 1e-9, 5e-4)


def test_extends_looks_beside_the_file_and_then_in_the_working_directory(load):
    Path("sub").mkdir()
    Path("sub/base.yaml").write_text("extends: base.yaml\nexperiment: middle")
    Path("sub/top.yaml").write_text("extends: base.yaml")
    assert load_experiment([Path("sub/top.yaml")]).experiment == "middle"


def test_values_from_the_command_line_win_and_are_typed(load):
    mine = load(BASE, {"models": {"lm": {"cased": "false", "train": {"learning_rate": "5e-4"}}}})
    assert (mine.models["lm"].cased, mine.models["lm"].train.learning_rate) == (False, 5e-4)


@pytest.mark.parametrize("name", ["no", "1.10", "010", "2027-01-03"])
def test_a_name_stays_as_it_was_typed(load, name):
    assert load(BASE.replace("base", name)).experiment == name


def test_anchors_and_merge_keys_work(load):
    mine = load(BASE.replace("plain: {", "plain: &p {") + "  wide: {<<: *p, decode: {beam: 9}}")
    assert (mine.systems["wide"].model, mine.systems["wide"].decode.beam) == ("lm", 9)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (BASE, "utf-8-sig"),
        (BASE, "utf-16"),
        (BASE.replace("\n", "\r\n"), "utf-8"),
        (BASE.replace("\n", "\r"), "utf-8"),
        (BASE.replace("\n", "  \n\n"), "utf-8"),
        (BASE.replace("\n", "\t\n"), "utf-8"),
        (BASE.replace("t: base", "t:\tbase"), "utf-8"),
        (f"---\n# café\n{BASE.rstrip()}", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_config(load, text, encoding):
    assert load(text, encoding=encoding) == load(BASE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs", "epoch", "my.yaml:7: models.lm.train.epoch: unknown setting. Perhaps you meant `epochs`."),
        ("decode: {beam: 4}", "beam: 4", "my.yaml:10: systems.plain.beam: this setting does not belong here"),
        ("beam: 4", "beam:4", "my.yaml:10: systems.plain.decode.beam:4: unknown setting. Put a space"),
        ("beam: 4", "beam: 0", "my.yaml:10: systems.plain.decode.beam: should be greater than or equal to 1"),
        ("beam: 4", "beam: 4, top_p: 0.9", "top_p samples and beam searches"),
        ("beam: 4", "beam: ", "systems.plain.decode.beam: has no value"),
        ("1e-3", "nan", "learning_rate: should be a finite number"),
        ("1e-3", "0,001", "my.yaml:7: models.lm.train.learning_rate: should be greater than 0"),
        (
            "{model: lm, d",
            "{model: ml, d",
            "my.yaml:10: systems.plain.model: there is no model 'ml'. Choose from: lm.",
        ),
        ("{model: lm, d", "{d", "my.yaml:10: systems.plain.model: this setting is required"),
        (
            "parser: parser",
            "parser: lm",
            "systems.cycle.rescore.parser: 'lm' has another task. Choose from: parser.",
        ),
        ("rescore: {", "decode: {beam: 1}, rescore: {", "one candidate leaves no choice"),
        ("family: causal", "family: casual", "my.yaml:5: models.lm.family: there is no such family"),
        ("    family: causal\n", "", "my.yaml:4: models.lm.family: this setting is required"),
        ("task: parse", "task: parse, input: dfs", "a parser writes the bracketed form"),
        ("task: parse", "task: parse, seeds: 3", "list the seeds themselves"),
        ("  cycle:", "  plain:", "my.yaml:11: plain is also set at my.yaml:10"),
        ("  cycle:", "  models:", "the results folder uses this name"),
        ("  cycle:", "  PLAIN:", "differs from 'plain' only in case"),
        ("  cycle:", "\tcycle:", "my.yaml:11: not YAML"),
        ("base", "../up", "my.yaml:1: experiment: '../up' cannot name a folder"),
        ("base", "base\nrun: [plian]", "my.yaml:2: run: there is no system 'plian'"),
        ("base", "base\nrun: plain", "should be a list, as in [plain]"),
        ("base", "base\nextends: gone.yaml", "my.yaml:2: extends: there is no other file gone.yaml"),
        ("base", "&a [*a]", "20 deep"),
        ("base", "[" * 100_000, "nest"),
        ("base", "[" * 30 + "]" * 30, "20 deep"),
        (BASE, "", "a config is lines of `key: value`"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_gets_its_place_and_its_remedy(load, old, new, message):
    with pytest.raises(UserError) as error:
        load(BASE.replace(old, new))
    assert message in str(error.value)


def test_a_mistake_is_placed_where_it_was_made(load):
    Path("base.yaml").write_text(BASE.replace("epochs", "epoch"))
    with pytest.raises(UserError, match=r"(?s)base\.yaml:7: .*--config: corpos: .*`corpus`"):
        load("extends: base.yaml", {"corpos": "starter"})


def test_files_that_extend_each_other_are_refused(load):
    Path("base.yaml").write_text("extends: my.yaml")
    with pytest.raises(UserError, match="leads back to this file"):
        load("extends: base.yaml")


def test_a_file_in_another_encoding_is_refused(load):
    with pytest.raises(UserError, match="Save it as UTF-8"):
        load(f"# café\n{BASE}", encoding="cp1252")
