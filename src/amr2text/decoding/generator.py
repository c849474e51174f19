"""Graphs to sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from penman import Tree

from amr2text.amr.shorten import shorten
from amr2text.amr.structure import INPUTS
from amr2text.decoding.batching import decode
from amr2text.decoding.search import Hypothesis
from amr2text.models.base import Model, Source
from amr2text.settings.decoding import DecodeSettings
from amr2text.text.detokenize import detokenize
from amr2text.text.repeats import trim_repeats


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
    return [Generation(hypotheses, how) for hypotheses, (_, how) in zip(found, inputs, strict=True)]


def _fitted(model: Model, graph: Tree) -> tuple[Source, str]:
    """Encode as much of a graph as fits the window, and say what was left out."""

    def encode(tree: Tree) -> Source:
        return model.encode_source(INPUTS[model.settings.input](tree))

    source = encode(graph)
    if model.fits(len(source)):
        return source, ""
    smaller, how = shorten(graph, lambda tree: model.fits(len(encode(tree))))
    source = encode(smaller)
    if model.fits(len(source)):
        return source, how
    kept = next(length for length in reversed(range(len(source))) if model.fits(length))
    return source[:kept], f"kept only the first {kept} tokens of the root node"


def _sentence(model: Model, settings: DecodeSettings, tokens: list[int], source: Source) -> str:
    text = model.decode_target(tokens, source)
    if settings.trim_repeats:
        text = trim_repeats(text)
    return detokenize(text) if model.settings.targets == "tokenised" else text
