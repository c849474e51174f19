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
BatchSearch = Callable[[list[int]], list[list[Hypothesis]]]


def decode(
    model: Model, sources: Sequence[Source], settings: DecodeSettings, render: Render, n_best: int
) -> list[list[Hypothesis]]:
    """Give up to `n_best` outputs with distinct texts for each input. Every input must fit the model."""
    found: list[list[Hypothesis]] = [[] for _ in sources]
    for round_ in range(1 if settings.top_p is None else SAMPLING_ROUNDS):
        short = {index: len(sources[index]) for index, outputs in enumerate(found) if len(outputs) < n_best}
        search = partial(_search, model, settings, render, n_best, round_, sources)
        for index, outputs in in_batches(model, short, settings.width, search):
            found[index] = distinct(found[index] + outputs, n_best)
    return found


def in_batches(
    model: Model, lengths: dict[int, int], width: int, search: BatchSearch
) -> Iterator[tuple[int, list[Hypothesis]]]:
    """Search inputs of these lengths, by number, and give each number with its outputs."""
    for batch in tqdm(list(_batches(model, lengths, width)), "decoding", leave=False, disable=None, delay=3):
        yield from zip(batch, _within_memory(search, batch, lengths), strict=True)


def _batches(model: Model, lengths: dict[int, int], width: int) -> Iterator[list[int]]:
    """Group inputs, longest first, so that a lack of memory shows at once."""
    waiting = sorted(lengths, key=lambda index: -lengths[index])
    while waiting:
        longest = lengths[waiting[0]]
        cached = longest + width * model.expected_length(longest) + 1
        size = max(1, min(MOST_OUTPUTS // width, MOST_TOKENS // cached))
        yield waiting[:size]
        del waiting[:size]


@torch.inference_mode()
def _within_memory(search: BatchSearch, batch: list[int], lengths: dict[int, int]) -> list[list[Hypothesis]]:
    """Halve a batch until the GPU holds it."""
    try:
        return search(batch)
    except torch.OutOfMemoryError:
        pass  # the retry comes after this block, whose traceback holds the failed batch's tensors
    if (half := len(batch) // 2) == 0:
        raise UserError(
            f"One input of {lengths[batch[0]]} tokens does not fit the GPU's memory. "
            "Lower `beam` or `samples`."
        )
    return _within_memory(search, batch[:half], lengths) + _within_memory(search, batch[half:], lengths)


def _search(
    model: Model,
    settings: DecodeSettings,
    render: Render,
    n_best: int,
    round_: int,
    inputs: Sequence[Source],
    batch: list[int],
) -> list[list[Hypothesis]]:
    sources = [inputs[index] for index in batch]
    expected = [model.expected_length(len(source)) for source in sources]
    limits = [
        min(settings.max_length or 2 * length + 20, model.room(len(source)))
        for source, length in zip(sources, expected, strict=True)
    ]
    if (reward := settings.length_reward) is None:
        reward = model.length_reward if settings.beam > 1 else 0
    goal = Goal(
        model.end, model.banned, lambda tokens, i: render(tokens, sources[i]), limits, expected, reward
    )
    decoder = model.decoder(sources)
    if settings.top_p is None:
        return BeamSearch(goal, settings.beam, n_best).run(decoder)
    seeds = [[settings.seed, round_, *source] for source in sources]
    return NucleusSampling(goal, settings.top_p, settings.temperature, settings.samples, seeds).run(decoder)
