"""A pretrained encoder-decoder, as a generator or a parser."""

from collections.abc import Iterable, Sequence
from types import MappingProxyType
from typing import Any

from torch import Tensor
from transformers import AutoModelForSeq2SeqLM

from amr2text.models.backbone import IGNORED, BackboneModel
from amr2text.models.base import Decoder, Example
from amr2text.models.folded_attention import FOLDED_ATTENTION
from amr2text.models.folded_beams import FoldedBeamDecoder
from amr2text.models.plain_decoder import PlainDecoder
from amr2text.settings.backbones import Seq2SeqSettings


class Seq2SeqModel(BackboneModel):
    loader = AutoModelForSeq2SeqLM
    attentions = MappingProxyType(dict.fromkeys(("t5", "bart"), FOLDED_ATTENTION))

    def __init__(self, settings: Seq2SeqSettings, network: Any, tokenizer: Any) -> None:
        super().__init__(settings, network, tokenizer)
        self._before, self._after = self.vocabulary.frame()
        # Outputs start as in pre-training: <pad> for T5, </s> <s> for BART.
        first = getattr(network.config, "decoder_start_token_id", None)
        self.opening: list[int] = [self.end if first is None else first, *self._before]

    def _generation_rules(self) -> dict[str, Any]:
        return {
            "decoder_start_token_id": self.opening[0],
            "forced_bos_token_id": self._before[0] if self._before else None,
            "min_new_tokens": len(self.opening),
            "suppress_tokens": [token for token in self.banned if token not in self._before],
        }

    def encoder_inputs(self, sources: Iterable[Sequence[int]]) -> dict[str, Tensor]:
        """The framed, padded inputs and their mask."""
        rows = [[*self._before, *source, *self._after] for source in sources]
        return {
            "input_ids": self._pad(rows, self.end),
            "attention_mask": self._pad(([1] * len(row) for row in rows), 0),
        }

    def room(self, source_length: int) -> int:
        too_long = source_length + len(self._before) + len(self._after) > self.window
        return -1 if too_long else self.window - len(self.opening)

    def weight(self, example: Example) -> int:
        return len(example.target) + 1

    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        targets = [example.target for example in batch]
        given = [IGNORED] * (len(self.opening) - 1)
        losses, states = self._token_losses(
            self._pad(([*given, *target, self.end] for target in targets), IGNORED),
            decoder_input_ids=self._pad(([*self.opening, *target] for target in targets), self.end),
            **self.encoder_inputs(example.source for example in batch),
        )
        return {"target": losses.sum()} | self._head_losses(states[:, len(self._before) :], batch)

    def decoder(self, sources: Sequence[Sequence[int]]) -> Decoder:
        kind = FoldedBeamDecoder if self.is_quick else PlainDecoder
        return kind(self.network, opening=self.opening, **self.encoder_inputs(sources))
