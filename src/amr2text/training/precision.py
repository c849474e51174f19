"""The number format of training's matrix products. The weights stay in float32."""

import torch

from amr2text.errors import UserError
from amr2text.models.base import Model


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device computes in bfloat16 itself. Emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def precision_of(model: Model, device: torch.device) -> str:
    """Give the name of the torch type that the model's settings ask for on this device."""
    wanted = model.settings.train.precision
    if wanted == "float16" and not model.survives_float16:
        raise UserError("This backbone overflows in float16. Set train.precision to auto.")
    if wanted != "auto":
        return wanted
    if has_bfloat16(device):
        return "bfloat16"
    return "float16" if device.type == "cuda" and model.survives_float16 else "float32"
