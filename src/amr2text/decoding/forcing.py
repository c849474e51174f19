"""The log-probabilities of given outputs, by a search that has no choice."""

import math
from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from amr2text.decoding.batching import in_batches
from amr2text.decoding.search import Goal, Hypothesis, Search
from amr2text.models.base import Model, Source


class _Forced(Search):
    def __init__(self, end: int, targets: Sequence[Sequence[int]]) -> None:
        lengths = [len(target) for target in targets]
        super().__init__(Goal(end, [], lambda *_: "", lengths, lengths))
        self._targets = [[*target, end] for target in targets]
        self._found: list[list[Hypothesis]] = [[] for _ in targets]

    def choose(self, next_tokens: Tensor, so_far: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        tokens = self.history.new_tensor([[self._targets[input_][self.length]] for input_ in self.inputs])
        log_probs, parents = so_far + next_tokens[:, 0].gather(1, tokens), torch.zeros_like(tokens)
        ends = tokens == self.goal.end
        for input_, _, hypothesis in self.ended(ends, parents, log_probs):
            self._found[input_].append(hypothesis)
        return tokens, parents, log_probs.masked_fill(ends, -math.inf)

    def results(self) -> list[list[Hypothesis]]:
        return self._found


def log_probs(model: Model, sources: Sequence[Source], outputs: Sequence[str]) -> list[float | None]:
    """Give log p(output | source), or None where the model could not write it.

    Of an output that passes the model's window, the start is scored.
    """
    rooms: dict[str, int] = {}  # an output is cut at one length, whatever it follows
    for source, output in zip(sources, outputs, strict=True):
        if (room := model.room(len(source))) > 0:
            rooms[output] = min(room, rooms.get(output, room))
    pairs, banned = {}, set(model.banned)
    for index, (source, output) in enumerate(zip(sources, outputs, strict=True)):
        target = model.encode_target(output, source)[: rooms[output]] if model.room(len(source)) > 0 else []
        if target and banned.isdisjoint(target):
            pairs[index] = source, target
    lengths = {index: len(source) for index, (source, _) in pairs.items()}
    found = dict(in_batches(model, lengths, 1, partial(_search, model, pairs)))
    return [found[index][0].log_prob if found.get(index) else None for index in range(len(sources))]


def _search(
    model: Model, pairs: dict[int, tuple[Source, list[int]]], batch: list[int]
) -> list[list[Hypothesis]]:
    sources, targets = zip(*map(pairs.__getitem__, batch), strict=True)
    return _Forced(model.end, targets).run(model.decoder(sources))
