"""GPT-too (Mager et al. 2020): a language model that goes on from a graph to its sentence.

A sequence is: start token, graph, separator, sentence, end token.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from amr2text.errors import UserError
from amr2text.models.backbone import IGNORED, BackboneModel
from amr2text.models.base import Decoder, Example
from amr2text.models.plain_decoder import PlainDecoder
from amr2text.models.shared_prefix import SharedPrefixDecoder
from amr2text.settings.backbones import BackboneSettings, CausalSettings

SEPARATOR = "<|text|>"


class CausalModel(BackboneModel):
    settings: CausalSettings
    loader = AutoModelForCausalLM
    attentions = MappingProxyType(dict.fromkeys(("gpt2", "llama", "qwen2", "qwen3"), "sdpa"))
    markers = (SEPARATOR,)

    def __init__(self, settings: CausalSettings, network: Any, tokenizer: Any) -> None:
        super().__init__(settings, network, tokenizer)
        self._start = self.end if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        self._separator = tokenizer.convert_tokens_to_ids(SEPARATOR)

    @classmethod
    def create(
        cls, settings: BackboneSettings, pairs: Iterable[tuple[Any, str]], start: Path | None = None
    ) -> Self:
        model = super().create(settings, pairs, start)
        if not model.is_quick:  # transformers also loads BERT and its kin as causal models
            with torch.no_grad():
                first = model.network(input_ids=torch.tensor([[5, 6], [5, 7]])).logits[:, 0]
            if not torch.allclose(first[0], first[1], atol=1e-4):
                raise UserError(
                    f"{settings.backbone} reads ahead, so it is no causal model. Take another backbone."
                )
        return model

    def prompt(self, source: Sequence[int]) -> list[int]:
        """All that comes before the output."""
        return [self._start, *source, self._separator]

    def room(self, source_length: int) -> int:
        return self.window - source_length - 2  # the end token is predicted, but never read

    def weight(self, example: Example) -> int:
        return len(example) + 2 if self.settings.loss == "joint" else len(example.target) + 1

    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        """Section 2 of the paper: -log p(w | a), and for the joint loss also -log p(a)."""
        rows = [[*self.prompt(e.source), *e.target, self.end] for e in batch]
        # Padding comes last, where no token attends to it, so there is no need for a mask.
        tokens = self._pad((row[:-1] for row in rows), self.end)  # [B, T]
        labels = self._pad((row[1:] for row in rows), IGNORED)  # [B, T]
        in_target = self._pad(([0] * (len(e.source) + 1) + [1] * (len(e.target) + 1) for e in batch), 0) > 0
        if self.settings.loss == "conditional":
            losses, states = self._token_losses(labels.where(in_target, IGNORED), input_ids=tokens)
            sums = {"target": losses.sum()}
        else:
            losses, states = self._token_losses(labels, input_ids=tokens)
            in_target = in_target[labels != IGNORED]
            sums = {"source": losses[~in_target].sum(), "target": losses[in_target].sum()}
        return sums | self._head_losses(states[:, 1:], batch)

    def decoder(self, sources: Sequence[Sequence[int]]) -> Decoder:
        prompts = [self.prompt(source) for source in sources]
        tokens = self._pad(prompts, self.end, side="left")
        mask = self._pad(([1] * len(prompt) for prompt in prompts), 0, side="left")
        if self.is_quick:
            return SharedPrefixDecoder(self.network, tokens, mask > 0)
        return PlainDecoder(self.network, tokens, mask)
