"""Graphs to sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from penman import Tree

from amr2text.amr.linearise import encode, without_wiki
from amr2text.amr.shorten import shorten
from amr2text.amr.structure import INPUTS
from amr2text.decoding.batching import decode
from amr2text.decoding.forcing import log_probs
from amr2text.decoding.search import Hypothesis
from amr2text.models.base import Model, Source
from amr2text.settings.decoding import DecodeSettings
from amr2text.text.detokenize import detokenize
from amr2text.text.jamr import tokenize
from amr2text.text.quotes import without_stray_quotes
from amr2text.text.repeats import trim_repeats
from amr2text.text.respell import restorer


@dataclass(frozen=True)
class Generation:
    hypotheses: list[Hypothesis]
    """Distinct sentences, in the model's order. Never empty."""
    shortened: str
    """How the graph was made to fit the model's window. Empty if it fitted."""


def generate(
    model: Model, graphs: Sequence[Tree], settings: DecodeSettings, n_best: int | None = None
) -> list[Generation]:
    """Give the `n_best` sentences of each graph: by default, as many as the search is wide."""
    inputs = [_fitted(model, graph) for graph in graphs]
    render = partial(_sentence, model, settings)
    found = decode(model, [source for source, _ in inputs], settings, render, n_best or settings.width)
    generations = []
    for graph, hypotheses, (_, how) in zip(graphs, found, inputs, strict=True):
        written = encode(without_wiki(graph))
        restore = restorer(written if model.settings.cased else written.lower(), model.respell)
        generations.append(Generation([replace(each, text=restore(each.text)) for each in hypotheses], how))
    return generations


def sentence_log_probs(model: Model, pairs: Sequence[tuple[str, Tree]]) -> list[float | None]:
    """Give log p(sentence | graph) for each pair, or None for a sentence that the model cannot write."""
    sources = [_fitted(model, graph)[0] for _, graph in pairs]
    return log_probs(model, sources, [as_trained(model, sentence) for sentence, _ in pairs])


def as_trained(model: Model, sentence: str) -> str:
    """Give a sentence as the model's training would have."""
    text = tokenize(sentence) if model.settings.targets == "tokenised" else sentence.strip()
    return text if model.settings.cased else text.lower()


def _fitted(model: Model, graph: Tree) -> tuple[Source, str]:
    """Encode as much of a graph as fits the window, and say what was left out."""

    def tokens(tree: Tree) -> Source:
        return model.encode_source(INPUTS[model.settings.input](tree))

    source = tokens(graph)
    if model.fits(len(source)):
        return source, ""
    smaller, how = shorten(graph, lambda tree: model.fits(len(tokens(tree))))
    source = tokens(smaller)
    if model.fits(len(source)):
        return source, how
    kept = next(length for length in reversed(range(len(source))) if model.fits(length))
    return source[:kept], f"kept only the first {kept} tokens of the root node"


def _sentence(model: Model, settings: DecodeSettings, tokens: list[int], source: Source) -> str:
    text = model.decode_target(tokens, source)
    if settings.trim_repeats:
        text = trim_repeats(text)
    if settings.tidy:
        return detokenize(without_stray_quotes(text))
    return detokenize(text) if settings.detokenize and model.settings.targets == "tokenised" else text
