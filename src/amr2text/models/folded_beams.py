"""Steps an encoder-decoder so that all the beams of an input share one copy of its encoding.

T5 and BART take no position ids, so the short self-attention cache has one row a beam. The long
cross-attention cache has one row an input, and `folded_attention` folds an input's beams into
the query axis.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers import EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from amr2text.models.cache import cache_arguments, in_place_cache
from amr2text.models.padding import similar_lengths


class FoldedBeamDecoder:
    def __init__(self, network: Any, opening: list[int], input_ids: Tensor, attention_mask: Tensor) -> None:
        """Take the tokens that open every output, and the inputs [B, S] with their mask."""
        self._network, self._opening = network, opening
        self._cache = EncoderDecoderCache(in_place_cache(), in_place_cache())
        self._with_cache = cache_arguments(network, self._cache)
        encode, parts = network.get_encoder(), []
        for rows, length in similar_lengths(attention_mask.sum(1).tolist()):
            part = encode(input_ids=input_ids[rows, :length], attention_mask=attention_mask[rows, :length])
            parts.append(F.pad(part.last_hidden_state, (0, 0, 0, input_ids.shape[1] - length)))
        self._encoding = torch.cat(parts)  # [B, S, D]
        self._mask = attention_mask[:, None, None] > 0  # [B, 1, 1, S]
        self._rows = torch.arange(len(input_ids), device=input_ids.device)[:, None]  # [B, K], in the cache
        self._writers = self._rows.expand(-1, len(opening))  # [B * K, T] the row that computed each token

    def start(self) -> Tensor:
        return self._run(self._rows.new_tensor(self._opening).repeat(len(self._rows), 1))[:, -1:]

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        self._inherit(self._rows.gather(1, parents).flatten())
        self._rows = torch.arange(tokens.numel(), device=tokens.device).view(tokens.shape)
        self._writers = torch.cat([self._writers, self._rows.view(-1, 1)], dim=1)
        return self._run(tokens.reshape(-1, 1)).view(*tokens.shape, -1)

    def _inherit(self, sources: Tensor) -> None:
        """Make each row a copy of its source. Beams share most of their past, and that is not copied."""
        cache, before, self._writers = self._cache.self_attention_cache, self._writers, self._writers[sources]
        if len(sources) > len(before):
            cache.batch_select_indices(sources)
            return
        rows, places = (self._writers != before[: len(sources)]).nonzero(as_tuple=True)
        for layer in cache.layers:
            layer.copy_tokens(sources[rows], rows, places, len(sources))

    def keep(self, inputs: Tensor) -> None:
        self._cache.cross_attention_cache.batch_select_indices(inputs)
        self._encoding = self._encoding[: len(inputs)]  # once the cache holds it, only its shape is read
        self._mask = self._mask[inputs]
        self._rows = self._rows[inputs]

    def _run(self, tokens: Tensor) -> Tensor:
        logits: Tensor = self._network(
            encoder_outputs=BaseModelOutput(last_hidden_state=self._encoding),
            attention_mask=self._mask,
            decoder_input_ids=tokens,
            **self._with_cache,
        ).logits
        return logits
