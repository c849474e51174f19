"""A key and value cache that is written in place."""

import inspect
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import Cache, DynamicLayer


class InPlaceLayer(DynamicLayer):  # type: ignore[misc]
    """One layer's keys and values, in a buffer with room to spare.

    The stock layer copies all that it holds at every step, and again when an input leaves the batch.
    """

    keys: Tensor
    values: Tensor
    _buffer: Tensor  # [2, B, heads, capacity, D]

    def update(self, keys: Tensor, values: Tensor, *args: Any, **kwargs: Any) -> tuple[Tensor, Tensor]:
        start = self.get_seq_length()
        end = start + keys.shape[2]
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
            self._buffer = keys.new_empty(2, *keys.shape)
        elif end > self._buffer.shape[3]:
            grown = keys.new_empty(2, *keys.shape[:2], 2 * end, keys.shape[3])
            grown[:, :, :, :start] = self._buffer[:, :, :, :start]
            self._buffer = grown
        self._buffer[0, :, :, start:end] = keys
        self._buffer[1, :, :, start:end] = values
        self.keys, self.values = self._buffer[:, :, :, :end]
        return self.keys, self.values

    def batch_select_indices(self, indices: Tensor) -> None:
        """Keep these rows, copying only those that change place."""
        used = self._buffer[:, :, :, : self.get_seq_length()]
        moved = (indices != torch.arange(len(indices), device=indices.device)).nonzero()[:, 0]
        used[:, moved] = used[:, indices[moved]]
        self._buffer = self._buffer[:, : len(indices)]
        self.keys, self.values = used[:, : len(indices)]


def in_place_cache() -> Cache:
    return Cache(layer_class_to_replicate=InPlaceLayer)


def cache_arguments(network: Any, cache: Cache) -> dict[str, Any]:
    """The arguments that hand a network its cache. transformers 5.27 has another name for it than 5.17."""
    name = "cache" if "cache" in inspect.signature(network.forward).parameters else "past_key_values"
    return {name: cache, "use_cache": True}
