"""Nucleus sampling (Holtzman et al. 2020), as a way for the search to choose tokens."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from amr2text.decoding.search import Goal, Hypothesis, Search


class NucleusSampling(Search):
    """Draws `samples` outputs an input, and gives them in the order of drawing.

    Each input has its own random numbers, so its samples do not depend on the rest of the batch.
    """

    def __init__(
        self, goal: Goal, top_p: float, temperature: float, samples: int, seeds: Sequence[Sequence[int]]
    ) -> None:
        super().__init__(goal)
        self.top_p, self.temperature, self.samples = top_p, temperature, samples
        self._random = [np.random.default_rng(seed) for seed in seeds]
        self._drawn: list[dict[int, Hypothesis]] = [{} for _ in seeds]

    def choose(self, next_tokens: Tensor, so_far: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        probabilities, order = (next_tokens / self.temperature).softmax(-1).sort(descending=True)
        cumulative = probabilities.cumsum(-1)  # [B, K, V], where K is 1 at the first step
        in_nucleus = (cumulative - probabilities < self.top_p) & (probabilities > 0)
        last = in_nucleus.sum(-1, keepdim=True) - 1
        uniform = np.stack([self._random[input_].random(self.samples) for input_ in self.inputs])
        draws = cumulative.new_tensor(uniform).view(*next_tokens.shape[:2], -1) * cumulative.gather(-1, last)
        tokens = order.gather(-1, torch.searchsorted(cumulative, draws).minimum(last))

        log_probs = (next_tokens.gather(-1, tokens) + so_far[..., None]).flatten(1)  # [B, samples]
        tokens = tokens.flatten(1)
        parents = torch.arange(next_tokens.shape[1], device=next_tokens.device).expand_as(tokens)
        ends = tokens == self.goal.end
        for input_, slot, hypothesis in self.ended(ends, parents, log_probs):
            self._drawn[input_][slot] = hypothesis
        return tokens, parents, log_probs.masked_fill(ends, -math.inf)

    def results(self) -> list[list[Hypothesis]]:
        return [[drawn[slot] for slot in sorted(drawn)] for drawn in self._drawn]
