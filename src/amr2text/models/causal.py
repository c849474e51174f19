"""GPT-too (Mager et al. 2020): a language model that goes on from a graph to its sentence.

A sequence is: start token, graph, separator, sentence, end token.
"""

from collections.abc import Sequence
from typing import Any

from torch import Tensor
from transformers import AutoModelForCausalLM

from amr2text.models.backbone import IGNORED, BackboneModel
from amr2text.models.base import Decoder, Example
from amr2text.models.shared_prefix import SharedPrefixDecoder
from amr2text.settings.backbones import CausalSettings

SEPARATOR = "<|text|>"


class CausalModel(BackboneModel):
    settings: CausalSettings
    loader = AutoModelForCausalLM
    markers = (SEPARATOR,)

    def __init__(self, settings: CausalSettings, network: Any, tokenizer: Any) -> None:
        super().__init__(settings, network, tokenizer)
        self._start = self.end if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        self._separator = tokenizer.convert_tokens_to_ids(SEPARATOR)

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
            return {"target": self._token_losses(labels.where(in_target, IGNORED), input_ids=tokens).sum()}
        losses, in_target = self._token_losses(labels, input_ids=tokens), in_target[labels != IGNORED]
        return {"source": losses[~in_target].sum(), "target": losses[in_target].sum()}

    def decoder(self, sources: Sequence[Sequence[int]]) -> Decoder:
        prompts = [self.prompt(source) for source in sources]
        real = self._pad(([1] * len(prompt) for prompt in prompts), 0, side="left") > 0
        return SharedPrefixDecoder(self.network, self._pad(prompts, self.end, side="left"), real)
