"""Matrix products through oneDNN. torch's names for these are private, so they stand only here."""

from functools import cache

import torch
from torch import Tensor


@cache
def is_faster() -> bool:
    """torch's default for float32 is Intel's MKL, which runs AMD's processors below their speed."""
    return torch.backends.mkldnn.is_available() and "AMD" in _processor()


def _processor() -> str:
    return str(torch._C._cpu._get_cpu_capability().get("cpu_name", ""))


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`F.linear`, without a gradient. The weight may be `packed`."""
    return torch.ops.mkldnn._linear_pointwise.default(inputs, weight, bias, "none", [], "")  # type: ignore[no-any-return]


def packed(weight: Tensor) -> Tensor:
    """A copy of a weight [outputs, inputs] in the layout that oneDNN would otherwise make at each use."""
    return torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), None)  # type: ignore[no-any-return]
