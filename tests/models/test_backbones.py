"""Adapters, heads, both tasks in one model, and backbones that the quick decoders do not know."""

import shutil

import pytest
import torch
import transformers
from tiny import ARCHITECTURES, TRAIN, encode_examples, make_tokenizer, settings_for, starter_rows, untrained

import amr2text
from amr2text.amr.linearise import FORMS, strip_sense
from amr2text.amr.reader import decode
from amr2text.amr.structure import structure
from amr2text.decoding.generator import generate, sentence_log_probs
from amr2text.decoding.parser import ModelParser
from amr2text.errors import UserError
from amr2text.models.folder import load_model, save_model
from amr2text.models.manifest import read_manifest
from amr2text.models.node_heads import written_structure
from amr2text.models.vocabulary import words_of
from amr2text.settings.decoding import GREEDY, DecodeSettings
from amr2text.training.step import Stepper
from amr2text.training.train import train

ROWS = starter_rows("train", 6)
GRAPHS = [decode(row["graph"]) for row in ROWS]
SIZES = {"vocab_size": 700, "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
LAYERS = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
OTHERS = {
    "gpt_neox": transformers.GPTNeoXConfig(**LAYERS, **SIZES),
    "mistral": transformers.MistralConfig(**LAYERS, **SIZES, num_key_value_heads=2, sliding_window=8),
    "qwen2": transformers.Qwen2Config(**LAYERS, **SIZES, num_key_value_heads=1),
    "qwen3": transformers.Qwen3Config(**LAYERS, **SIZES, num_key_value_heads=1, head_dim=16),
    "mt5": transformers.MT5Config(d_model=32, d_kv=16, d_ff=32, num_layers=2, num_heads=2, **SIZES),
    "bert": transformers.BertConfig(**LAYERS, **SIZES),
}


def other_backbone(architecture, folder):
    config = OTHERS[architecture]
    loader = (
        transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    )
    torch.manual_seed(0)
    loader.from_config(config).save_pretrained(folder / architecture)
    make_tokenizer("$A </s>" if config.is_encoder_decoder else None).save_pretrained(folder / architecture)
    return folder / architecture


def learn(model, steps=3):
    stepper, batch = Stepper(model.train(), 0, steps), encode_examples(model, ROWS)
    losses = []
    for step in range(steps):
        losses.append(stepper.compute(batch, step))
        stepper.apply(step)
    model.eval()
    return losses


@torch.no_grad()
def target_losses(model):
    return [float(model([example])["target"]) for example in encode_examples(model, ROWS)]


@pytest.mark.parametrize("architecture", ["gpt_neox", "mistral", "qwen2", "qwen3", "mt5"])
def test_any_backbone_searches_with_the_scores_of_a_whole_forward_pass(architecture, tmp_path):
    model = untrained(other_backbone(architecture, tmp_path)).eval()
    assert model.is_quick == architecture.startswith("qwen")
    pairs = [(row["sentence"], graph) for row, graph in zip(ROWS, GRAPHS, strict=True)]
    assert sentence_log_probs(model, pairs) == pytest.approx(
        [-loss for loss in target_losses(model)], abs=2e-3
    )

    settings = DecodeSettings(beam=3, max_length=5)
    together = generate(model, GRAPHS[:3], settings)
    model.is_quick = False
    for graph, found in zip(GRAPHS, together, strict=False):
        (alone,) = generate(model, [graph], settings)
        assert [h.log_prob for h in alone.hypotheses] == pytest.approx(
            [h.log_prob for h in found.hypotheses], abs=2e-3
        )


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_plain_decoder_finds_the_quick_ones_beam(architecture, trained):
    model = load_model(trained(architecture), read_manifest(trained(architecture)), "cpu")
    quick = generate(model, GRAPHS, DecodeSettings(beam=3))
    model.is_quick = False
    for ours, plain in zip(quick, generate(model, GRAPHS, DecodeSettings(beam=3)), strict=True):
        assert [h.text for h in ours.hypotheses] == [h.text for h in plain.hypotheses]


def test_a_model_that_reads_ahead_is_refused(tmp_path):
    with pytest.raises(UserError, match="reads ahead"):
        untrained(other_backbone("bert", tmp_path))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_adapters_alone_learn_and_are_merged_into_a_stock_model(architecture, backbone, tmp_path):
    model = untrained(backbone(architecture), lora={"rank": 2}, embeddings="new")
    learning = {name for name, parameter in model.named_parameters() if parameter.requires_grad}
    assert learning and all("lora_" in name or name.startswith("new_rows") for name in learning)
    before = target_losses(model.eval())
    learn(model)
    after = target_losses(model)
    assert sum(after) < sum(before)

    save_model(model, tmp_path)
    assert target_losses(model) == after
    assert target_losses(load_model(tmp_path, read_manifest(tmp_path), "cpu")) == pytest.approx(
        after, abs=1e-3
    )
    assert not list(tmp_path.glob("adapter*"))


@pytest.mark.parametrize("form", ["penman", "pointers"])
def test_the_heads_read_the_same_edges_from_a_line_as_the_graph_has(form):
    for row in starter_rows("train"):
        graph = structure(decode(row["graph"]))
        words = words_of(FORMS[form](decode(row["graph"])))
        places, edges = written_structure(words)
        labels = [strip_sense(words[place].rstrip(")").strip('"')) for place in places]
        ends = zip(graph["sources"], graph["targets"], graph["roles"], strict=True)
        expected = {(graph["labels"][source], graph["labels"][target], role) for source, target, role in ends}
        assert {(labels[s], labels[t], role) for s, t, role in edges if role != ":wiki"} == expected


@pytest.mark.parametrize(
    ("architecture", "form"), [("gpt2", "penman"), ("bart", "compact"), ("t5", "pointers")]
)
def test_heads_learn_on_the_nodes_own_tokens(architecture, form, backbone):
    model = untrained(backbone(architecture), input=form, link="relation", distance=True)
    source = model.encode_source(FORMS[form](decode("(s / see-01 :ARG0 (d / dog) :ARG1 (c / cat :poss d))")))
    read = [model.vocabulary.decode(source[: position + 1]).rstrip(")") for position in source.graph.copies]
    assert read[1].endswith("dog") and read[2].endswith("cat")
    first, *_, last = learn(model, steps=6)
    assert last["link"] < first["link"] and last["distance"] < first["distance"]


@pytest.mark.parametrize("architecture", ["gpt2", "bart"])
def test_one_model_learns_to_generate_and_to_parse(architecture, backbone):
    model = untrained(backbone(architecture), task="both", input="compact", train=TRAIN | {"warmup": 0.1})
    learn(model, steps=120)
    model.length_ratio = model.reverse_length_ratio = 4
    sentences = [row["sentence"] for row in ROWS]
    written = [found.hypotheses[0].text for found in generate(model, GRAPHS, GREEDY)]
    parses = ModelParser(model.directions()[-1]).parse(sentences)
    assert sum(map(str.__eq__, written, sentences)) >= 4
    assert (
        sum(
            FORMS["bracketed"](parse.tree) == row["bracketed"]
            for parse, row in zip(parses, ROWS, strict=True)
        )
        >= 3
    )


def test_a_second_stage_starts_from_the_firsts_weights(trained, backbone, starter_shards, tmp_path):
    still = TRAIN | {"epochs": 1, "learning_rate": 1e-9}
    for architecture in ("t5", "graph"):
        first = shutil.copytree(trained(architecture), tmp_path / architecture / "first")
        settings = settings_for("graph" if architecture == "graph" else backbone("t5"), train=still)
        train(settings, *starter_shards, first.parent, first.parent / "scratch", start=first)
        second = amr2text.load(first.parent / "model")
        assert second.generate(GRAPHS, beam=1) == amr2text.load(first).generate(GRAPHS, beam=1)
