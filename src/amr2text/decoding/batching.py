"""Runs the search over any number of inputs, in batches of similar length."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import torch
from tqdm import tqdm

from amr2text.decoding.sampling import NucleusSampling
from amr2text.decoding.search import BeamSearch, Goal, Hypothesis, distinct
from amr2text.errors import UserError
from amr2text.models.base import Model, Source
from amr2text.settings.decoding import DecodeSettings

MOST_OUTPUTS = 256
"""Outputs that are stepped together: enough to keep a matrix multiply at full speed."""
MOST_TOKENS = 12_000
"""Tokens that a batch is expected to cache: 0.9 GB with GPT-2 small."""
SAMPLING_ROUNDS = 4
"""How often sampling tries to fill a list that repeats have left short."""

Render = Callable[[list[int], Source], str]


@torch.inference_mode()
def decode(
    model: Model, sources: Sequence[Source], settings: DecodeSettings, render: Render, n_best: int
) -> list[list[Hypothesis]]:
    """Give up to `n_best` outputs with distinct texts for each input. Every input must fit the model."""
    found: list[list[Hypothesis]] = [[] for _ in sources]
    for round_ in range(1 if settings.top_p is None else SAMPLING_ROUNDS):
        short = [index for index, outputs in enumerate(found) if len(outputs) < n_best]
        batches = list(_batches(model, {index: len(sources[index]) for index in short}, settings.width))
        for batch in tqdm(batches, "decoding", leave=False, disable=None, delay=3):
            search = partial(_search, model, settings, render, n_best, round_)
            results = _within_memory(search, [sources[index] for index in batch])
            for index, outputs in zip(batch, results, strict=True):
                found[index] = distinct(found[index] + outputs, n_best)
    return found


def _batches(model: Model, lengths: dict[int, int], width: int) -> Iterator[list[int]]:
    """Group inputs, longest first, so that a lack of memory shows at once."""
    waiting = sorted(lengths, key=lambda index: -lengths[index])
    while waiting:
        longest = lengths[waiting[0]]
        cached = longest + width * model.expected_length(longest) + 1
        size = max(1, min(MOST_OUTPUTS // width, MOST_TOKENS // cached))
        yield waiting[:size]
        del waiting[:size]


def _within_memory(
    search: Callable[[list[Source]], list[list[Hypothesis]]], sources: list[Source]
) -> list[list[Hypothesis]]:
    """Halve a batch until the GPU holds it."""
    try:
        return search(sources)
    except torch.OutOfMemoryError:
        pass  # the retry comes after this block, whose traceback holds the failed batch's tensors
    if (half := len(sources) // 2) == 0:
        raise UserError(
            f"One input of {len(sources[0])} tokens does not fit the GPU's memory. Lower `beam` or `samples`."
        )
    return _within_memory(search, sources[:half]) + _within_memory(search, sources[half:])


def _search(
    model: Model, settings: DecodeSettings, render: Render, n_best: int, round_: int, sources: list[Source]
) -> list[list[Hypothesis]]:
    expected = [model.expected_length(len(source)) for source in sources]
    limits = [
        min(settings.max_length or 2 * length + 20, model.room(len(source)))
        for source, length in zip(sources, expected, strict=True)
    ]
    goal = Goal(
        model.end,
        model.banned,
        lambda tokens, i: render(tokens, sources[i]),
        limits,
        expected,
        settings.length_reward,
    )
    decoder = model.decoder(sources)
    if settings.top_p is None:
        return BeamSearch(goal, settings.beam, n_best).run(decoder)
    seeds = [[settings.seed, round_, *source] for source in sources]
    return NucleusSampling(goal, settings.top_p, settings.temperature, settings.samples, seeds).run(decoder)
