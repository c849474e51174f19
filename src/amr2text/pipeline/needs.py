"""Estimates of a job's memory and time, from the size of its model and its data.

They are meant to be generous. A job that runs out of either goes on with more, and loses little.
"""

from collections.abc import Mapping
from typing import Any

from amr2text.pipeline.spec import Needs
from amr2text.settings.graph import GraphSettings
from amr2text.settings.training import TrainSettings

UNKNOWN_PARSER = 400_000_000
"""The parameters assumed for a parser from outside: those of BART large."""
_TOKENS_A_PAIR, _TOKENS_AN_OUTPUT = 150, 60
_TRAINING_FLOPS, _DECODING_FLOPS = 1e13, 1e12


def backbone_parameters(config: Mapping[str, Any]) -> int:
    """Roughly count the parameters of a Hugging Face model.

    >>> backbone_parameters({"n_embd": 1280, "n_layer": 36, "vocab_size": 50257}) // 10**6  # GPT-2 large
    772
    """

    def first(*names: str) -> int:
        return next((int(config[name]) for name in names if config.get(name)), 0)

    width = first("n_embd", "d_model", "hidden_size")
    inner = first("n_inner", "d_ff", "encoder_ffn_dim", "intermediate_size") or 4 * width
    layers = first("n_layer", "num_layers", "encoder_layers", "num_hidden_layers")
    decoder_layers = layers if config.get("is_encoder_decoder") else 0
    return _parameters(width, inner, layers, decoder_layers, first("vocab_size"))


def graph_parameters(settings: GraphSettings) -> int:
    layers = (2 * settings.encoder_layers, settings.decoder_layers)  # the encoder attends both ways
    return _parameters(settings.width, settings.feed_forward, *layers, 2 * settings.vocabulary)


def _parameters(width: int, inner: int, layers: int, decoder_layers: int, words: int) -> int:
    return width * (words + (layers + decoder_layers) * (4 * width + 2 * inner) + decoder_layers * 4 * width)


def for_training(parameters: int, settings: TrainSettings, pairs: int, dev_graphs: int) -> Needs:
    seen = pairs * settings.epochs
    seconds = 6 * parameters * _TOKENS_A_PAIR * seen / _TRAINING_FLOPS / settings.gpus
    seconds += 0.05 * seen / settings.batch_size  # small batches leave a GPU waiting
    seconds += _decoding_seconds(parameters, dev_graphs) * settings.epochs / settings.dev_every
    # Each process holds the weights and the examples. A checkpoint passes through the host's memory.
    memory = settings.gpus * (4 + 16 * parameters / 1e9 + 4 * pairs / 1e6)
    return Needs(gpus=settings.gpus, memory_gb=memory, minutes=20 + seconds / 60)


def for_decoding(parameters: int, outputs: int) -> Needs:
    minutes = 20 + _decoding_seconds(parameters, outputs) / 60
    return Needs(gpus=1, memory_gb=4 + 8 * parameters / 1e9, minutes=minutes)


def _decoding_seconds(parameters: int, outputs: int) -> float:
    return outputs * (0.02 + 2 * parameters * _TOKENS_AN_OUTPUT / _DECODING_FLOPS)
