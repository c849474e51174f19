"""The attention function of encoder-decoders, in training as in decoding."""

from typing import Any

from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

FOLDED_ATTENTION = "amr2text_folded"


def _folded_attention(module: nn.Module, query: Tensor, key: Tensor, *args: Any, **kwargs: Any) -> Any:
    """Ordinary attention, unless there are several rows of queries to one row of keys."""
    if len(query) == len(key):
        return sdpa_attention_forward(module, query, key, *args, **kwargs)
    rows, heads, _, width = query.shape  # [B * K, heads, 1, D]
    folded = query.reshape(len(key), -1, heads, width).transpose(1, 2)  # [B, heads, K, D]
    output, _ = sdpa_attention_forward(module, folded, key, *args, **kwargs)  # [B, K, heads, D]
    return output.reshape(rows, 1, heads, width), None


AttentionInterface.register(FOLDED_ATTENTION, _folded_attention)
AttentionMaskInterface.register(FOLDED_ATTENTION, sdpa_mask)
