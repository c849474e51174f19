"""Steps a causal model so that all the beams of an input share one copy of its prompt.

The cache has one row an input. Each step appends the K beams' tokens side by side along the
sequence axis, all at the same position, and a mask lets each see only the prompt and its own
ancestors. Choosing beams reorders that mask, never the keys and values.
"""

from typing import Any

import torch
from torch import Tensor

from amr2text.models.cache import cache_arguments, in_place_cache


class SharedPrefixDecoder:
    def __init__(self, network: Any, prompts: Tensor, real: Tensor) -> None:
        """Take prompts [B, P] that are padded on the left, and `real`, which is false on the padding."""
        self._network, self._prompts = network, prompts
        self._cache = in_place_cache()
        self._with_cache = cache_arguments(network, self._cache)
        self._sees = real[:, None]  # [B, K, cached tokens]
        self._position = real.sum(1, keepdim=True)  # [B, 1], of the next token

    def start(self) -> Tensor:
        itself = torch.eye(self._prompts.shape[1], dtype=torch.bool, device=self._sees.device)
        earlier = torch.ones_like(itself).tril()
        mask = (self._sees & earlier) | itself  # padding sees itself, since an empty softmax is undefined
        positions = (self._sees[:, 0].cumsum(1) - 1).clamp(min=0)
        return self._run(self._prompts, mask, positions, logits_to_keep=1)

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        inputs, beams = tokens.shape
        inherited = self._sees[torch.arange(inputs, device=tokens.device)[:, None], parents]
        itself = torch.eye(beams, dtype=torch.bool, device=tokens.device).expand(inputs, -1, -1)
        self._sees = torch.cat([inherited, itself], dim=2)
        logits = self._run(tokens, self._sees, self._position.expand(-1, beams))
        self._position = self._position + 1
        return logits

    def keep(self, inputs: Tensor) -> None:
        self._cache.batch_select_indices(inputs)
        self._sees, self._position = self._sees[inputs], self._position[inputs]

    def _run(self, tokens: Tensor, mask: Tensor, positions: Tensor, **options: Any) -> Tensor:
        logits: Tensor = self._network(
            input_ids=tokens,
            attention_mask=mask[:, None],  # [B, 1, queries, keys]
            position_ids=positions,
            **self._with_cache,
            **options,
        ).logits
        return logits
