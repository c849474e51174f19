"""The search on real architectures, against transformers and against the training loss."""

import pytest
import torch
import transformers
from tiny import ARCHITECTURES, starter_rows

from amr2text.amr.linearise import encode
from amr2text.amr.reader import decode as read_graph
from amr2text.amr.reader import read
from amr2text.decoding import batching
from amr2text.decoding.generator import generate, sentence_log_probs
from amr2text.decoding.parser import ModelParser
from amr2text.errors import UserError
from amr2text.models.base import Example
from amr2text.models.folder import load_model
from amr2text.models.manifest import read_manifest
from amr2text.settings.decoding import DecodeSettings

ROWS = starter_rows("dev", 10)
GRAPHS = [read_graph(row["graph"]) for row in ROWS]
each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)
each_model = pytest.mark.parametrize("architecture", [*ARCHITECTURES, "graph"])


def load(folder):
    return load_model(folder, read_manifest(folder), "cpu")


def search_ids(model, settings):
    """Search with outputs as token ids, so that nothing is lost in turning them into text."""
    sources = [model.encode_source(row[model.settings.input]) for row in ROWS]
    found = batching.decode(model, sources, settings, lambda ids, _: " ".join(map(str, ids)), settings.width)
    return sources, found


@each_architecture
@pytest.mark.parametrize("beam", [1, 4])
def test_the_best_sentence_equals_transformers(trained, architecture, beam):
    folder = trained(architecture)
    model = load(folder)
    stock = model.loader.from_pretrained(folder, attn_implementation="eager")
    sources, found = search_ids(model, DecodeSettings(beam=beam, length_reward=0, max_length=60))
    compared = 0
    for source, (best, *_) in zip(sources, found, strict=True):
        if architecture in ("gpt2", "llama"):
            inputs = {"input_ids": torch.tensor([model.prompt(source)])}
            given, forced = len(model.prompt(source)), 0
        else:
            inputs, given, forced = model.encoder_inputs([source]), len(model.opening), len(model.opening) - 1
        inputs["attention_mask"] = torch.ones_like(inputs["input_ids"])
        theirs = stock.generate(**inputs, num_beams=beam, max_new_tokens=60 + forced)[0, given:].tolist()
        # At the length limit we charge for the end token and transformers does not, so beams can differ.
        if beam == 1 or theirs[-1] == model.end:
            assert [*map(int, best.text.split()), *([model.end] if best.finished else [])] == theirs
            compared += 1
    assert compared >= 7


@each_model
@pytest.mark.parametrize(
    "settings", [DecodeSettings(beam=6), DecodeSettings(top_p=0.95, samples=4)], ids=["beam", "nucleus"]
)
def test_every_candidates_score_equals_an_uncached_pass(trained, architecture, settings):
    model = load(trained(architecture))
    model.settings = model.settings.model_copy(update={"label_smoothing": 0})
    sources, found = search_ids(model, settings)
    for source, hypotheses in zip(sources, found, strict=True):
        assert len({hypothesis.text for hypothesis in hypotheses}) == settings.width
        for hypothesis in hypotheses:
            example = Example("", source, list(map(int, hypothesis.text.split())))
            with torch.no_grad():
                assert hypothesis.log_prob == pytest.approx(-model([example])["target"].item(), abs=1e-3)


@each_model
@pytest.mark.parametrize(
    "settings",
    [DecodeSettings(beam=1), DecodeSettings(beam=4, length_reward=2), DecodeSettings(top_p=0.9, samples=2)],
    ids=["greedy", "beam", "nucleus"],
)
def test_batching_changes_no_result(trained, architecture, settings):
    model = load(trained(architecture))
    for graph, together in zip(GRAPHS, generate(model, GRAPHS, settings), strict=True):
        (alone,) = generate(model, [graph], settings)
        assert [h.text for h in together.hypotheses] == [h.text for h in alone.hypotheses]
        assert [h.score for h in together.hypotheses] == pytest.approx(
            [h.score for h in alone.hypotheses], abs=1e-3
        )


def test_asking_for_one_sentence_gives_the_best_of_the_full_list(trained):
    model, settings = load(trained("gpt2")), DecodeSettings(beam=8, length_reward=2)
    best = [generation.hypotheses[0].text for generation in generate(model, GRAPHS, settings, n_best=1)]
    assert best == [generation.hypotheses[0].text for generation in generate(model, GRAPHS, settings)]


@each_architecture
def test_the_backbones_generation_defaults_do_not_reach_the_folder(trained, architecture):
    saved = transformers.GenerationConfig.from_pretrained(trained(architecture))
    assert (saved.num_beams, saved.length_penalty, saved.no_repeat_ngram_size or 0) == (5, 0, 0)


@pytest.mark.parametrize("architecture", ["gpt2", "bart"])
def test_a_long_graph_is_shortened_openly_and_keeps_its_negation(trained, architecture, cases, monkeypatch):
    model, read_by_model = load(trained(architecture)), []
    decoder = model.decoder
    monkeypatch.setattr(model, "decoder", lambda sources: read_by_model.extend(sources) or decoder(sources))
    (entry,) = read(cases / "long-graph.amr")
    long, short = generate(model, [entry.tree, GRAPHS[0]], DecodeSettings(beam=2))
    assert "deepest of 83 nodes" in long.shortened and not short.shortened
    assert long.hypotheses[0].text
    assert ":polarity -" in model.vocabulary.decode(read_by_model[0])


def test_a_root_that_alone_passes_the_window_still_gets_a_sentence(trained):
    (found,) = generate(load(trained("gpt2")), [read_graph(f"(x / {'qz' * 900})")], DecodeSettings(beam=1))
    assert "only the first" in found.shortened and found.hypotheses[0].text


def test_sentences_that_cannot_be_parsed_keep_their_place(trained):
    parser = ModelParser.load(trained("t5", "parse"))
    empty, long, usual = parser.parse([" ", "qz " * 900, "The dog sleeps."])
    assert (empty.status, long.status) == ("failed", "failed")
    assert "empty" in empty.reason and "window" in long.reason
    assert [usual] == parser.parse(["The dog sleeps."]) and usual.tree is not None


def test_a_batch_that_runs_out_of_memory_is_halved(trained, monkeypatch):
    model, settings = load(trained("gpt2")), DecodeSettings(beam=2)
    wanted, decoder = generate(model, GRAPHS, settings), model.decoder

    def holding(most):
        def limited(sources):
            if len(sources) > most:
                raise torch.OutOfMemoryError
            return decoder(sources)

        monkeypatch.setattr(model, "decoder", limited)
        return generate(model, GRAPHS, settings)

    assert [g.hypotheses[0].text for g in holding(3)] == [g.hypotheses[0].text for g in wanted]
    with pytest.raises(UserError, match=r"does not fit the GPU.s memory\. Lower `beam`"):
        holding(0)


@each_architecture
def test_the_documented_prompt_gives_our_greedy_sentence_under_plain_transformers(trained, architecture):
    model = load(folder := trained(architecture))
    stock, tokenizer = (
        model.loader.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )
    graphs = [*GRAPHS[:4], read_graph('(s / sleep-01 :time (d / date-entity :time "1:root"))')]
    ours = generate(model, graphs, DecodeSettings(beam=1, max_length=30, trim_repeats=False))
    for graph, generation in zip(graphs, ours, strict=True):
        if is_causal := architecture in ("gpt2", "llama"):
            prompt = f"{tokenizer.bos_token} {encode(graph)} <|text|>"
            inputs = tokenizer(prompt, add_special_tokens=False, return_tensors="pt")
        else:
            inputs = tokenizer(f" {encode(graph)}", return_tensors="pt")
        ids = inputs["input_ids"]
        output = stock.generate(ids, num_beams=1, max_new_tokens=30 + (architecture == "bart"))[0]
        theirs = tokenizer.decode(output[is_causal * ids.shape[1] :], skip_special_tokens=True)
        assert theirs.split() == generation.hypotheses[0].text.split()


def test_tidy_sentences_have_no_stray_quotes_or_spaces(trained, monkeypatch):
    model = load(trained("t5"))
    monkeypatch.setattr(model, "decode_target", lambda *_: '" Is it well - fed ? "')
    (generation,) = generate(model, GRAPHS[:1], DecodeSettings(beam=1, max_length=3, tidy=True))
    assert generation.hypotheses[0].text == "Is it well-fed?"


def test_a_word_that_a_model_cannot_write_has_no_probability(trained):
    pairs = [(sentence, GRAPHS[0]) for sentence in ("The xqzzy.", "The.")]
    unknown, known = sentence_log_probs(load(trained("graph")), pairs)
    assert unknown is None and known < 0


def test_a_parse_that_was_cut_says_so(trained, monkeypatch):
    model = load(trained("t5", "parse"))
    monkeypatch.setattr(model, "room", lambda _: 2)
    monkeypatch.setattr(model, "fits", lambda _: True)
    (parse,) = ModelParser(model).parse([ROWS[0]["sentence"]])
    assert parse.status != "ok" and "length limit" in parse.reason
