"""Steps any backbone through its own cache, with one row a beam. It is slower, but assumes little."""

import inspect
from typing import Any

import torch
from torch import Tensor

from amr2text.errors import UserError
from amr2text.models.cache import cache_name


class PlainDecoder:
    def __init__(
        self, network: Any, input_ids: Tensor, attention_mask: Tensor, opening: list[int] | None = None
    ) -> None:
        """Take inputs [B, S]: a causal model's, padded on the left, or an encoder's with an `opening`."""
        self._network, self._mask, self._cache = network, attention_mask, None
        self._rows = torch.arange(len(input_ids), device=input_ids.device)[:, None]  # [B, K], in the cache
        self._first, self._encoding = input_ids, None
        self._cache_name, self._takes = cache_name(network), inspect.signature(network.forward).parameters
        if opening is not None:
            encoder = network.get_encoder()
            self._encoding = encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
            self._first = input_ids.new_tensor(opening).repeat(len(input_ids), 1)

    def start(self) -> Tensor:
        return self._run(self._first)

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        if self._cache is None:
            raise UserError(
                f"A {self._network.config.model_type} model gives no cache. Take another backbone."
            )
        sources = self._rows.gather(1, parents).flatten()
        self._rows = torch.arange(len(sources), device=tokens.device).view(tokens.shape)
        self._cache.reorder_cache(sources)
        self._mask = self._mask[sources]
        if self._encoding is None:
            self._mask = torch.cat([self._mask, torch.ones_like(self._mask[:, :1])], dim=1)
        else:
            self._encoding = self._encoding[sources]
        return self._run(tokens.reshape(-1, 1)).view(*tokens.shape, -1)

    def keep(self, inputs: Tensor) -> None:
        self._rows = self._rows[inputs]

    def _run(self, tokens: Tensor) -> Tensor:
        inputs: dict[str, Any] = {"decoder_input_ids": tokens, "encoder_outputs": (self._encoding,)}
        if self._encoding is None:
            positions = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
            wanted = {"input_ids": tokens, "position_ids": positions, "logits_to_keep": 1}
            inputs = {name: value for name, value in wanted.items() if name in self._takes}
        inputs[self._cache_name] = self._cache
        outputs = self._network(**inputs, attention_mask=self._mask, use_cache=True)
        self._cache = outputs.get(self._cache_name)
        logits: Tensor = outputs.logits[:, -1:]
        return logits
