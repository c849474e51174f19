"""Models that only decode. On some CPUs their weights are packed into the layout that oneDNN computes in."""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from amr2text.models import onednn
from amr2text.models.base import Model
from amr2text.models.folder import load_model
from amr2text.models.manifest import Manifest


def load_for_decoding(folder: Path, manifest: Manifest, device: str | None = None) -> Model:
    """Load a model that will not be trained, saved or moved."""
    model = load_model(folder, manifest, device)
    if next(model.parameters()).is_cpu and onednn.is_faster():
        pack_linear_layers(model)
    return model


@torch.no_grad()
def pack_linear_layers(model: Any) -> None:
    """An embedding that is tied to such a layer keeps its own copy."""
    for layer in model.modules():
        is_transposed = type(layer).__name__ == "Conv1D"  # GPT-2's kind
        if is_transposed or type(layer) is nn.Linear:  # a subclass may compute something else
            weight = onednn.packed(layer.weight.T if is_transposed else layer.weight)
            del layer.weight
            layer.weight = weight
            layer.forward = partial(onednn.linear, weight=weight, bias=layer.bias)
