"""Quicker forms, on a CPU, of what most of a training step goes to. No model has to know of them."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from amr2text.models import onednn


class CpuKernels(TorchFunctionMode):
    """Within this context, dropout and linear layers take the forms below."""

    def __init__(self, dtype: torch.dtype) -> None:
        super().__init__()
        self._forms: dict[Any, Any] = {F.dropout: dropout}
        if dtype == torch.float32 and onednn.is_faster():
            self._forms |= {F.linear: _linear, torch.addmm: _addmm}

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self._forms.get(function, function)(*args, **kwargs or {})


def dropout(inputs: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Spends 16 random bits an element, from a quick generator that torch's own seeds."""
    if not training or not 0 < p < 1:
        return F.dropout(inputs, p, training)
    count, dropped = inputs.numel(), min(round(p * 2**16), 2**16 - 1)
    bits = np.random.SFC64(int(torch.randint(2**62, ()))).random_raw(count // 4 + 1).view(np.uint16)
    kept = torch.from_numpy(bits[:count] >= dropped).view(inputs.shape)
    return inputs * kept.view(torch.uint8).to(inputs.dtype) * (2**16 / (2**16 - dropped))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(inputs, weight)
        return onednn.linear(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (inputs, weight), wanted = context.saved_tensors, context.needs_input_grad
        rows, outputs = inputs.reshape(-1, weight.shape[1]), gradient.reshape(-1, len(weight))
        of_weight = None
        if wanted[1]:  # in the weight's own layout, which saves autograd a copy
            is_plain = weight.is_contiguous()
            of_weight = onednn.linear(outputs.T, rows.T) if is_plain else onednn.linear(rows.T, outputs.T).T
        return (
            onednn.linear(gradient, weight.T) if wanted[0] else None,
            of_weight,
            outputs.sum(0) if wanted[2] else None,
        )


def _linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if inputs.ndim < 2 or not inputs.numel():
        return F.linear(inputs, weight, bias)
    return _Linear.apply(inputs, weight, bias)  # type: ignore[no-any-return]


def _addmm(bias: Tensor, inputs: Tensor, weight: Tensor, **options: Any) -> Tensor:
    """GPT-2's layers keep their weights transposed."""
    if options or bias.ndim != 1:
        return torch.addmm(bias, inputs, weight, **options)
    return _linear(inputs, weight.T, bias)
