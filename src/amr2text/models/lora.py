"""Low-rank adapters, through peft."""

from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor

from amr2text.settings.backbones import LoraSettings

_ADAPTER = "default"


def add_adapters(network: Any, settings: LoraSettings) -> None:
    """Freeze a network, and give each linear layer but the output one an adapter that learns."""
    config = LoraConfig(
        r=settings.rank,
        lora_alpha=settings.alpha,  # type: ignore[arg-type]
        lora_dropout=settings.dropout,
        target_modules="all-linear",
        fan_in_fan_out=any(type(layer).__name__ == "Conv1D" for layer in network.modules()),  # GPT-2's kind
    )
    inject_adapter_in_model(config, network, _ADAPTER)


@torch.no_grad()
def merged_weights(network: Any) -> dict[str, Tensor]:
    """The weights of the stock network that computes the same. Merging in place would disturb training."""
    weights = {
        name.replace(".base_layer.", "."): weight
        for name, weight in network.state_dict().items()
        if ".lora_" not in name
    }
    for name, layer in network.named_modules():
        if isinstance(layer, LoraLayer):
            merged = weights[f"{name}.weight"] + layer.get_delta_weight(_ADAPTER)  # type: ignore[attr-defined]
            weights[f"{name}.weight"] = merged.cpu()
    return weights
