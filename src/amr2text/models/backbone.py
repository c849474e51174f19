"""What the families that fine-tune a Hugging Face model share."""

import copy
from array import array
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig

from amr2text.errors import UserError
from amr2text.models.base import Example, Model
from amr2text.models.cross_entropy import CrossEntropy
from amr2text.models.embeddings import NewRows, add_rows, token_matrices
from amr2text.models.pretrained import read_pretrained
from amr2text.models.vocabulary import Vocabulary, add_tokens, roles_in
from amr2text.settings.backbones import BackboneSettings
from amr2text.settings.decoding import DecodeSettings

if TYPE_CHECKING:
    from amr2text.models.node_heads import NodeHeads

IGNORED = -100
"""The label of a position that has no loss."""
PARSE = "<|parse|>"
"""Opens the input of a model that does both tasks, when it is to parse."""
_UNBOUNDED_WINDOW = 1024
"""For backbones with relative positions, which set no limit themselves."""


class BackboneModel(Model):
    """A stock `transformers` network with its tokeniser."""

    settings: BackboneSettings
    loader: ClassVar[Any]
    """The `transformers` auto class."""
    attentions: ClassVar[Mapping[str, str]]
    """The architectures that the family's quick decoder is known to step, each with its attention."""
    markers: ClassVar[tuple[str, ...]] = ()
    """Tokens that the family adds besides the roles."""

    def __init__(self, settings: BackboneSettings, network: Any, tokenizer: Any) -> None:
        super().__init__()
        self.settings, self.network, self.tokenizer = settings, network, tokenizer
        self.vocabulary = Vocabulary(tokenizer)
        self.heads: NodeHeads | None = None
        self.end = tokenizer.eos_token_id
        if self.end is None:
            raise UserError(
                f"{settings.backbone} has no end token, so it cannot write. Take another backbone."
            )
        self.survives_float16 = "t5" not in network.config.model_type  # they were pretrained in bfloat16
        positions = getattr(network.config, "max_position_embeddings", None)
        self.window: int = settings.window or positions or _UNBOUNDED_WINDOW
        if positions and self.window > positions:
            raise UserError(f"{settings.backbone} has {positions} positions. Set `window` to no more.")
        slides = (getattr(network.config, "sliding_window", None) or self.window) < self.window
        self.is_quick = network.config.model_type in self.attentions and not slides
        self._cue: list[int] = []
        self.banned = self._never_written()

    def _never_written(self) -> list[int]:
        allowed = {self.end, *(self.vocabulary.roles.values() if self.settings.task == "parse" else ())}
        spare_rows = range(self.vocabulary.size, len(token_matrices(self.network)[-1]))
        return sorted(self.vocabulary.special.union(spare_rows) - allowed)

    @classmethod
    def create(
        cls, settings: BackboneSettings, pairs: Iterable[tuple[Any, str]], start: Path | None = None
    ) -> Self:
        name = str(start.absolute()) if start else settings.backbone
        network, tokenizer = read_pretrained(
            cls.loader, name, revision=settings.revision, attentions=cls.attentions
        )
        markers = [*cls.markers, *[PARSE] * (settings.task == "both")]
        spellings = add_tokens(tokenizer, [*markers, *roles_in(graph for graph, _ in pairs)])
        add_rows(network, spellings, random=settings.embeddings == "frozen")
        model = cls(settings, network, tokenizer)
        # A training's key holds the code of adapters and heads only if it uses them.
        if settings.lora:
            from amr2text.models.lora import add_adapters

            add_adapters(network, settings.lora)
        if settings.reconstructs:
            from amr2text.models.node_heads import NodeHeads

            model.heads = NodeHeads(settings, model.vocabulary, network.config.hidden_size)
        for matrix in token_matrices(network):
            matrix.requires_grad_(settings.embeddings == "all")
        if settings.embeddings == "new":
            rows = [*tokenizer.convert_tokens_to_ids(markers), *model.vocabulary.roles.values()]
            model.new_rows = NewRows(network, slice(min(rows), max(rows) + 1))
        return model

    @classmethod
    def load(cls, settings: BackboneSettings, folder: Path) -> Self:
        network, tokenizer = read_pretrained(cls.loader, str(folder.absolute()), attentions=cls.attentions)
        fits = len(tokenizer) <= len(token_matrices(network)[0])
        has_ours = {":root", *cls.markers} <= tokenizer.get_vocab().keys()
        if not (fits and has_ours and (folder / "tokenizer_config.json").is_file()):
            raise UserError(
                f"{folder}: the tokeniser lacks tokenizer_config.json, or is another model's. "
                "Copy the model folder again."
            )
        return cls(settings, network, tokenizer)

    def directions(self) -> list[Model]:
        if self.settings.task != "both":
            return [self]
        parser = copy.copy(self)
        parser.settings = self.settings.model_copy(update={"task": "parse", "input": "bracketed"})
        parser.banned, parser._cue = parser._never_written(), [self.tokenizer.convert_tokens_to_ids(PARSE)]
        parser.length_ratio = self.reverse_length_ratio or 1.0
        return [self, parser]

    def save(self, folder: Path, decode: DecodeSettings) -> None:
        beam = {"num_beams": decode.beam, "length_penalty": 0.0} if decode.beam > 1 else {}
        self.network.generation_config = GenerationConfig(
            eos_token_id=self.end,
            pad_token_id=self.end,
            max_length=self.window,
            **beam,
            **self._generation_rules(),
        )
        weights = None
        if self.settings.lora:
            from amr2text.models.lora import merged_weights

            weights = merged_weights(self.network)
        self.network.save_pretrained(folder, state_dict=weights)
        self.tokenizer.save_pretrained(folder)

    def _generation_rules(self) -> dict[str, Any]:
        """What `transformers.generate` needs in order to allow the same outputs as we do."""
        return {"min_new_tokens": 1, "suppress_tokens": self.banned}

    def respell(self, text: str) -> str:
        return self.vocabulary.respell(text)

    def encode_source(self, source: str) -> Sequence[int]:
        if self.heads:
            return self.heads.encode(source)
        parses = self.settings.task == "parse"
        tokens = self.vocabulary.encode_text(source) if parses else self.vocabulary.encode_graph(source)
        return array("i", self._cue + tokens)  # a ninth of a list's memory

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

    def _token_losses(self, labels: Tensor, **inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Give the cross-entropy of each label that is not ignored, in reading order, and the input's states.

        The output layer is a quarter of a small model's work, so it sees only those positions.
        """
        scored, last = labels != IGNORED, []  # [B, T]

        def select(_: Any, states: tuple[Tensor]) -> Tensor:
            last.append(states[0])
            return states[0][scored]

        with self.network.get_output_embeddings().register_forward_pre_hook(select):
            outputs = self.network(**inputs, use_cache=False)
        losses = CrossEntropy.apply(outputs.logits, labels[scored])  # [N]
        return losses, outputs.get("encoder_last_hidden_state", last[0])

    def _head_losses(self, states: Tensor, batch: Sequence[Example]) -> dict[str, Tensor]:
        """The link and distance losses, from states [B, T, D] that start at the graphs' first tokens."""
        return self.heads(states, [example.source for example in batch]) if self.heads else {}
