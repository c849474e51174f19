"""The best few of many scores."""

import math

import torch
from torch import Tensor

_BLOCK = 64


def best_tokens(scores: Tensor, offsets: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """Find the largest of `scores` [B, K, V] plus `offsets` [B, K]. Give value, k and v: [B, count] each.

    `topk` is slow on long rows, and `amax` quick. The best lie in the blocks with the best maxima.

    >>> found = best_tokens(torch.tensor([[[0.0, 3, 1], [2, 0, 1]]]), torch.tensor([[0.0, 2]]), 1)
    >>> [each.item() for each in found]
    [4.0, 1, 0]
    """
    inputs, beams, size = scores.shape
    whole = size - size % _BLOCK
    peaks = scores[..., :whole].unflatten(-1, (-1 if whole else 0, _BLOCK)).amax(-1)  # [B, K, blocks]
    if whole < size:
        peaks = torch.cat([peaks, scores[..., whole:].amax(-1, keepdim=True)], dim=-1)
    blocks = peaks.shape[-1]
    chosen = (peaks + offsets[..., None]).flatten(1).topk(min(count, beams * blocks)).indices[..., None]
    parents, tokens = chosen // blocks, chosen % blocks * _BLOCK + torch.arange(_BLOCK, device=scores.device)
    past_the_end, tokens = tokens >= size, tokens.clamp(max=size - 1)  # [B, count, block]
    rows = torch.arange(inputs, device=scores.device)[:, None, None]
    values = (scores[rows, parents, tokens] + offsets[rows, parents]).masked_fill(past_the_end, -math.inf)
    values, order = values.flatten(1).topk(min(count, beams * size))
    return values, parents[..., 0].gather(1, order // _BLOCK), tokens.flatten(1).gather(1, order)
