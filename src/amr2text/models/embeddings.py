"""Embedding rows for added tokens: where they start, and how they learn while the rest is frozen."""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def token_matrices(network: Any) -> list[nn.Parameter]:
    """The input and output embeddings: one matrix if they are tied, else two."""
    inputs, outputs = network.get_input_embeddings().weight, network.get_output_embeddings().weight
    return [inputs] if inputs is outputs else [inputs, outputs]


@torch.no_grad()
def add_rows(network: Any, spellings: dict[int, list[int]], *, random: bool) -> None:
    """Give each added token a row: random as in GPT-too, or the mean of the tokens that spell it."""
    if not spellings:
        return
    matrices = token_matrices(network)
    if max(spellings) >= len(matrices[0]):
        # T5's config can claim a tie that its weights lack, and resizing would then drop the output layer.
        network.config.tie_word_embeddings = len(matrices) == 1
        network.resize_token_embeddings(max(spellings) + 1, mean_resizing=False)
    for matrix in token_matrices(network):
        for row, pieces in spellings.items():
            if random:
                matrix[row].normal_(std=0.02)
            else:
                matrix[row] = matrix[pieces].mean(0)


class NewRows(nn.Module):
    """Trains a range of rows of frozen embeddings, with no gradient for the other rows.

    The change to the rows is a parameter of its own, which hooks add while training. Leaving
    training mode moves it into the matrices, so that decoding and saving see a stock model.
    """

    def __init__(self, network: Any, rows: slice) -> None:
        super().__init__()
        self._rows = rows
        self._matrices = token_matrices(network)
        self.changes = nn.ParameterList(torch.zeros_like(matrix[rows]) for matrix in self._matrices)
        # T5's embeddings are a hundred times GPT-2's, so that steps of the learning rate would not move them.
        self._units = [max(1.0, 5 * float(matrix[:1000].detach().std())) for matrix in self._matrices]
        for module in network.modules():
            for matrix, change, unit in zip(self._matrices, self.changes, self._units, strict=True):
                if getattr(module, "weight", None) is matrix:
                    hook = self._embed if isinstance(module, nn.Embedding) else self._project
                    module.register_forward_hook(partial(hook, change, unit))

    def _embed(
        self, change: Tensor, unit: float, module: nn.Module, inputs: tuple[Tensor], output: Tensor
    ) -> Tensor:
        if not self.training:
            return output
        index = inputs[0] - self._rows.start
        is_new = (index >= 0) & (index < len(change))
        scale: float = getattr(module, "embed_scale", 1.0)
        return output.add(F.embedding(index * is_new, change) * is_new[..., None], alpha=scale * unit)

    def _project(
        self, change: Tensor, unit: float, _: nn.Module, inputs: tuple[Tensor], logits: Tensor
    ) -> Tensor:
        if self.training:
            logits[..., self._rows] += F.linear(inputs[0], unit * change)
        return logits

    @torch.no_grad()
    def train(self, mode: bool = True) -> "NewRows":
        if not mode:
            for matrix, change, unit in zip(self._matrices, self.changes, self._units, strict=True):
                matrix[self._rows] += unit * change
                change.zero_()
        return super().train(mode)
