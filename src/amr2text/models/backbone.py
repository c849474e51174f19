"""What the families that fine-tune a Hugging Face model share."""

from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig

from amr2text.errors import UserError
from amr2text.models.base import Model
from amr2text.models.cross_entropy import CrossEntropy
from amr2text.models.embeddings import NewRows, add_rows, token_matrices
from amr2text.models.pretrained import read_pretrained
from amr2text.models.vocabulary import Vocabulary, add_tokens, roles_in
from amr2text.settings.backbones import BackboneSettings
from amr2text.settings.decoding import DecodeSettings

IGNORED = -100
"""The label of a position that has no loss."""
_UNBOUNDED_WINDOW = 1024
"""For backbones with relative positions, which set no limit themselves."""


class BackboneModel(Model):
    """A stock `transformers` network with its tokeniser."""

    settings: BackboneSettings
    loader: ClassVar[Any]
    """The `transformers` auto class."""
    attention: ClassVar[str] = "sdpa"
    markers: ClassVar[tuple[str, ...]] = ()
    """Tokens that the family adds besides the roles."""

    def __init__(self, settings: BackboneSettings, network: Any, tokenizer: Any) -> None:
        super().__init__()
        self.settings, self.network, self.tokenizer = settings, network, tokenizer
        self.vocabulary = Vocabulary(tokenizer)
        self.end = tokenizer.eos_token_id
        self.survives_float16 = network.config.model_type != "t5"  # it was pretrained in bfloat16
        positions = getattr(network.config, "max_position_embeddings", None)
        self.window: int = settings.window or positions or _UNBOUNDED_WINDOW
        if positions and self.window > positions:
            raise UserError(f"{settings.backbone} has {positions} positions. Set `window` to no more.")
        allowed = {self.end, *(self.vocabulary.roles.values() if settings.task == "parse" else ())}
        spare_rows = range(self.vocabulary.size, len(token_matrices(network)[-1]))
        self.banned = sorted(self.vocabulary.special.union(spare_rows) - allowed)

    @classmethod
    def create(cls, settings: BackboneSettings, pairs: Iterable[tuple[Any, str]]) -> Self:
        network, tokenizer = read_pretrained(
            cls.loader, settings.backbone, revision=settings.revision, attention=cls.attention
        )
        spellings = add_tokens(tokenizer, [*cls.markers, *roles_in(graph for graph, _ in pairs)])
        add_rows(network, spellings, random=settings.embeddings == "frozen")
        model = cls(settings, network, tokenizer)
        for matrix in token_matrices(network):
            matrix.requires_grad_(settings.embeddings == "all")
        if settings.embeddings == "new" and spellings:
            model.new_rows = NewRows(network, slice(min(spellings), max(spellings) + 1))
        return model

    @classmethod
    def load(cls, settings: BackboneSettings, folder: Path) -> Self:
        return cls(settings, *read_pretrained(cls.loader, str(folder.absolute()), attention=cls.attention))

    def save(self, folder: Path, decode: DecodeSettings) -> None:
        beam = {"num_beams": decode.beam, "length_penalty": 0.0} if decode.beam > 1 else {}
        self.network.generation_config = GenerationConfig(
            eos_token_id=self.end,
            pad_token_id=self.end,
            max_length=self.window,
            **beam,
            **self._generation_rules(),
        )
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _generation_rules(self) -> dict[str, Any]:
        """What `transformers.generate` needs in order to allow the same outputs as we do."""
        return {"min_new_tokens": 1, "suppress_tokens": self.banned}

    def encode_source(self, source: str) -> Sequence[int]:
        encode = (
            self.vocabulary.encode_text if self.settings.task == "parse" else self.vocabulary.encode_graph
        )
        return array("i", encode(source))  # a ninth of a list's memory

    def encode_target(self, target: str, source: Sequence[int]) -> list[int]:
        parses = self.settings.task == "parse"
        return self.vocabulary.encode_graph(target) if parses else self.vocabulary.encode_text(target)

    def decode_target(self, tokens: Sequence[int], source: Sequence[int]) -> str:
        return self.vocabulary.decode(tokens)

    def fits(self, source_length: int) -> bool:
        return self.room(source_length) >= min(self.expected_length(source_length), self.window // 4)

    def recompute_activations(self, options: dict[str, Any]) -> None:
        enable = getattr(self.network, "activation_checkpointing_enable", None)  # its name in 5.27
        (enable or self.network.gradient_checkpointing_enable)(options)

    def _pad(self, rows: Iterable[Sequence[int]], value: int, side: str = "right") -> Tensor:
        tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
        padded = pad_sequence(tensors, batch_first=True, padding_value=value, padding_side=side)
        return padded.to(self.network.device)

    def _token_losses(self, labels: Tensor, **inputs: Tensor) -> Tensor:
        """Give the cross-entropy of each label that is not ignored, in reading order.

        The output layer is a quarter of a small model's work, so it sees only those positions.
        """
        scored = labels != IGNORED  # [B, T]
        head = self.network.get_output_embeddings()
        with head.register_forward_pre_hook(lambda _, states: states[0][scored]):
            logits = self.network(**inputs, use_cache=False).logits  # [N, V]
        return CrossEntropy.apply(logits, labels[scored])  # type: ignore[no-any-return]
