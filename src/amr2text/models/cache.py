"""A key and value cache that is written in place."""

import inspect
from collections.abc import Sequence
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

    def join(self, parts: Sequence[DynamicLayer], spare: int) -> None:
        """Start from the rows of other layers, padded on the left, with room for `spare` more tokens."""
        first, sizes = parts[0].keys, [len(part.keys) for part in parts]
        end = max(part.get_seq_length() for part in parts)
        self.lazy_initialization(first, first)
        self._buffer = first.new_empty(2, sum(sizes), first.shape[1], end + spare, first.shape[3])
        for part, rows in zip(parts, self._buffer.split(sizes, dim=1), strict=True):
            start = end - part.get_seq_length()
            rows[:, :, :, :start] = 0
            rows[0, :, :, start:end], rows[1, :, :, start:end] = part.keys, part.values
        self.keys, self.values = self._buffer[:, :, :, :end]

    def keep_tokens(self, start: int, places: Tensor) -> None:
        """Of the tokens from `start` on, keep only those at `places` [B, count]."""
        rows, end = torch.arange(len(places), device=places.device)[:, None], start + places.shape[1]
        self._buffer[:, :, :, start:end] = self._buffer[:, rows, :, places].permute(2, 0, 3, 1, 4)
        self.keys, self.values = self._buffer[:, :, :, :end]

    def copy_tokens(self, sources: Tensor, rows: Tensor, places: Tensor, count: int) -> None:
        """Give each row the token that its source has at that place. Then keep the first `count` rows."""
        self._buffer[:, rows, :, places] = self._buffer[:, sources, :, places]
        self._buffer = self._buffer[:, :count]
        self.keys, self.values = self._buffer[:, :, :, : self.get_seq_length()]

    def batch_select_indices(self, indices: Tensor) -> None:
        """Keep these rows, copying only those that change place."""
        end = self.get_seq_length()
        used = self._buffer[:, :, :, :end]
        if len(indices) > used.shape[1]:
            self._buffer = used[:, indices]
        else:
            moved = (indices != torch.arange(len(indices), device=indices.device)).nonzero()[:, 0]
            used[:, moved] = used[:, indices[moved]]
            self._buffer = self._buffer[:, : len(indices)]
        self.keys, self.values = self._buffer[:, :, :, :end]


def in_place_cache() -> Cache:
    return Cache(layer_class_to_replicate=InPlaceLayer)


def cache_name(network: Any) -> str:
    """What a network calls its cache. transformers 5.27 has another name for it than 5.17."""
    return "cache" if "cache" in inspect.signature(network.forward).parameters else "past_key_values"


def cache_arguments(network: Any, cache: Cache) -> dict[str, Any]:
    return {cache_name(network): cache, "use_cache": True}
