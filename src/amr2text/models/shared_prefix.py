"""Steps a causal model so that all the beams of an input share one copy of its prompt.

The cache has one row an input. Each step appends the K beams' tokens side by side along the
sequence axis, all at the same position, and a mask lets each see only the prompt and its own
ancestors. Choosing beams reorders that mask, never the keys and values. Now and then, the tokens
that no beam descends from are dropped.
"""

from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from amr2text.models.cache import InPlaceLayer, cache_arguments, in_place_cache
from amr2text.models.padding import similar_lengths

_STEPS_BETWEEN_DROPS = 4
_SPARE_TOKENS = 160


class SharedPrefixDecoder:
    def __init__(self, network: Any, prompts: Tensor, real: Tensor) -> None:
        """Take prompts [B, P] that are padded on the left, and `real`, which is false on the padding."""
        self._network, self._prompts = network, prompts
        self._cache = in_place_cache()
        self._with_cache = cache_arguments(network, self._cache)
        self._sees = real[:, None]  # [B, K, cached tokens]
        self._position = real.sum(1, keepdim=True)  # [B, 1], of the next token
        self._steps = 0

    def start(self) -> Tensor:
        groups = similar_lengths(self._position[:, 0].tolist())
        logits, caches = zip(*(self._read(rows, length) for rows, length in groups), strict=True)
        for parts in zip(*(cache.layers for cache in caches), strict=True):
            self._cache.layers.append(layer := InPlaceLayer())
            layer.join(parts, _SPARE_TOKENS)
        return torch.cat(logits)

    def _read(self, rows: slice, length: int) -> tuple[Tensor, DynamicCache]:
        real, cache = self._sees[rows, :, -length:], DynamicCache()
        itself = torch.eye(length, dtype=torch.bool, device=real.device)
        earlier = torch.ones_like(itself).tril()
        mask = (real & earlier) | itself  # padding sees itself, since an empty softmax is undefined
        positions = (real[:, 0].cumsum(1) - 1).clamp(min=0)
        options = cache_arguments(self._network, cache) | {"logits_to_keep": 1}
        return self._run(self._prompts[rows, -length:], mask, positions, options), cache

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        inputs, beams = tokens.shape
        self._sees = self._sees[torch.arange(inputs, device=tokens.device)[:, None], parents]
        self._steps += 1
        if beams > 1 and self._steps % _STEPS_BETWEEN_DROPS == 0:
            self._drop_unseen()
        itself = torch.eye(beams, dtype=torch.bool, device=tokens.device).expand(inputs, -1, -1)
        self._sees = torch.cat([self._sees, itself], dim=2)
        logits = self._run(tokens, self._sees, self._position.expand(-1, beams), self._with_cache)
        self._position = self._position + 1
        return logits

    def _drop_unseen(self) -> None:
        start = self._prompts.shape[1]
        seen = self._sees[:, :, start:].any(1)  # [B, tokens after the prompt]
        places = start + (~seen).argsort(dim=1, stable=True)[:, : int(seen.sum(1).max())]
        for layer in self._cache.layers:
            layer.keep_tokens(start, places)
        kept = self._sees.take_along_dim(places[:, None], dim=2)
        self._sees = torch.cat([self._sees[:, :, :start], kept], dim=2)

    def keep(self, inputs: Tensor) -> None:
        self._cache.batch_select_indices(inputs)
        self._sees, self._position = self._sees[inputs], self._position[inputs]

    def _run(self, tokens: Tensor, mask: Tensor, positions: Tensor, options: dict[str, Any]) -> Tensor:
        logits: Tensor = self._network(
            input_ids=tokens,
            attention_mask=mask[:, None],  # [B, 1, queries, keys]
            position_ids=positions,
            **options,
        ).logits
        return logits
