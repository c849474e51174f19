"""Finding each graph's best sentence, and rescoring its candidates."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from penman import Tree

from amr2text.amr.linearise import without_wiki
from amr2text.amr.restore import restore
from amr2text.amr.smatch.score import smatch
from amr2text.amr.structure import INPUTS
from amr2text.decoding.generator import generate
from amr2text.decoding.packed import load_for_decoding
from amr2text.decoding.parser import ModelParser
from amr2text.iteration import batched
from amr2text.models.folder import load_model
from amr2text.models.manifest import read_manifest
from amr2text.rescoring.cycle import rescore
from amr2text.settings.decoding import DecodeSettings
from benchmarks.contest import Work

Search = Callable[[list[Any], int], list[list[int]]]
"""Takes a batch of sources and the most tokens in an output, and gives each one's best output."""
Row = tuple[Tree, int | None]
"""A graph and, for a model with random weights, the length that its sentence is forced to have."""


def ours(folder: Path, device: str, beam: int, n_best: int) -> Work:
    model = load_for_decoding(folder, read_manifest(folder), device)
    settings = DecodeSettings(beam=beam, length_reward=0, trim_repeats=False)

    def work(rows: Sequence[Row]) -> list[str]:
        forced = {len(source): length for source, length in _encoded(model, rows) if length}
        if forced:
            model.room, model.fits = forced.__getitem__, forced.__contains__
        found = generate(model, [graph for graph, _ in rows], settings, n_best)
        return [generation.hypotheses[0].text for generation in found]

    return work


def peer(searcher: Callable[..., Search], folder: Path, device: str, beam: int, batch_size: int) -> Work:
    model = _stock(folder)
    search = searcher(model, folder, device, beam)
    return lambda rows: _in_batches(model, search, _encoded(model, rows), batch_size)


def _stock(folder: Path) -> Any:
    """Our tokens, around the network as `from_pretrained` gives it."""
    manifest = read_manifest(folder)
    model = load_model(folder, manifest, "cpu")
    model.network = model.loader.from_pretrained(folder, dtype=torch.float32)
    return model


def _encoded(model: Any, rows: Sequence[Row]) -> list[tuple[Any, int | None]]:
    sources = [model.encode_source(INPUTS[model.settings.input](graph)) for graph, _ in rows]
    lengths = {len(source): length for source, (_, length) in zip(sources, rows, strict=True)}
    return [(source, lengths[len(source)]) for source in sources]


def _in_batches(model: Any, search: Search, inputs: list[tuple[Any, int | None]], size: int) -> list[str]:
    """Search inputs of about one length together."""
    texts = {}
    for batch in batched(sorted(range(len(inputs)), key=lambda index: len(inputs[index][0])), size):
        sources, forced = zip(*(inputs[index] for index in batch), strict=True)
        longest = len(sources[-1])
        wanted = max(forced) if all(forced) else 2 * model.expected_length(longest) + 20
        limit = min(wanted, model.room(longest))
        for index, source, tokens in zip(batch, sources, search(list(sources), limit), strict=True):
            ended = [*tokens, model.end].index(model.end)
            texts[index] = model.decode_target(tokens[:ended], source)
    return [texts[index] for index in range(len(inputs))]


def transformers_search(model: Any, folder: Path, device: str, beam: int) -> Search:
    network = model.network.to(device)

    def search(sources: list[Any], limit: int) -> list[list[int]]:
        if model.settings.family == "causal":
            prompts = {"input_ids": [model.prompt(source) for source in sources]}
            inputs = model.tokenizer.pad(prompts, padding_side="left", return_tensors="pt").to(device)
            given, forced = inputs["input_ids"].shape[1], 0
        else:
            inputs, given, forced = model.encoder_inputs(sources), len(model.opening), len(model.opening) - 1
        outputs = network.generate(**inputs, num_beams=beam, max_new_tokens=limit + forced)
        return outputs[:, given:].tolist()

    model.tokenizer.pad_token = model.tokenizer.eos_token
    return search


def ctranslate2_search(scratch: Path, model: Any, folder: Path, device: str, beam: int) -> Search:
    import ctranslate2

    if not (converted := scratch / f"ctranslate2-{folder.name}").exists():
        ctranslate2.converters.TransformersConverter(str(folder)).convert(str(converted))
    model.network = None
    is_causal = model.settings.family == "causal"
    engine = (ctranslate2.Generator if is_causal else ctranslate2.Translator)(
        str(converted), device, compute_type="float32", intra_threads=torch.get_num_threads()
    )
    names = model.tokenizer.convert_ids_to_tokens
    banned = [
        [name] for name in names([t for t in model.banned if is_causal or t not in model.opening[1:]]) if name
    ]
    options = {"beam_size": beam, "length_penalty": 0, "suppress_sequences": banned}

    def search(sources: list[Any], limit: int) -> list[list[int]]:
        if is_causal:
            prompts = [names(model.prompt(source)) for source in sources]
            ahead = len(prompts[-1]) - len(prompts[0])  # it steps through what the shortest prompt lacks
            lengths = {"min_length": 1, "max_length": limit + ahead, "include_prompt_in_result": False}
            found = engine.generate_batch(prompts, **lengths, **options)
            return [result.sequences_ids[0] for result in found]
        before, after = model.vocabulary.frame()
        inputs = [names([*before, *source, *after]) for source in sources]
        forced = model.opening[1:]  # BART's first token
        prefix = {"target_prefix": [names(forced)] * len(inputs)} if forced else {}
        found = engine.translate_batch(inputs, max_decoding_length=limit + len(forced), **prefix, **options)
        return [model.tokenizer.convert_tokens_to_ids(each.hypotheses[0][len(forced) :]) for each in found]

    return search


Candidates = tuple[Tree, list[str]]


def candidates(folder: Path, graphs: Sequence[Tree], count: int) -> list[Candidates]:
    found = generate(
        load_for_decoding(folder, read_manifest(folder)), graphs, DecodeSettings(beam=count, length_reward=0)
    )
    return [(graph, [h.text for h in each.hypotheses]) for graph, each in zip(graphs, found, strict=True)]


def our_rescoring(folder: Path, device: str) -> Work:
    parser = ModelParser.load(folder, device)

    def work(rows: Sequence[Candidates]) -> list[Any]:
        return [[each.parse for each in row] for row in rescore(*zip(*rows, strict=True), parser)]

    return work


def peer_rescoring(folder: Path, device: str, batch_size: int) -> Work:
    """Like ours, it parses each distinct sentence once."""
    model = _stock(folder)
    parse = partial(_in_batches, model, transformers_search(model, folder, device, beam=1), size=batch_size)

    def work(rows: Sequence[Candidates]) -> list[Any]:
        distinct = list(dict.fromkeys(sentence for _, sentences in rows for sentence in sentences))
        outputs = parse([(model.encode_source(sentence), None) for sentence in distinct])
        parses = dict(zip(distinct, map(restore, outputs), strict=True))
        for graph, sentences in rows:
            for sentence in sentences:
                smatch(parses[sentence].tree, without_wiki(graph), "package")
        return [[parses[sentence] for sentence in sentences] for _, sentences in rows]

    return work
