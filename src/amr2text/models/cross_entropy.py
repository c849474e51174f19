"""Cross-entropy over a large vocabulary."""

from typing import Any

import torch
from torch import Tensor


class CrossEntropy(torch.autograd.Function):
    """Each row's loss. It holds one float32 array of the logits' size, where torch's own takes four."""

    @staticmethod
    def forward(context: Any, logits: Tensor, labels: Tensor) -> Tensor:
        log_probs = logits.log_softmax(-1, dtype=torch.float32)  # [N, V]
        context.save_for_backward(log_probs, labels)
        return -log_probs.gather(1, labels[:, None])[:, 0]

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        log_probs, labels = context.saved_tensors
        excess = log_probs.exp_()
        excess[torch.arange(len(labels), device=labels.device), labels] -= 1
        return excess.mul_(gradient[:, None]), None
