"""The graph transformer with structure reconstruction (Wang et al. 2020)."""

import json
import logging
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from amr2text.errors import UserError
from amr2text.iteration import batched
from amr2text.models.base import Decoder, Example, Model
from amr2text.models.graph_transformer.batch import GraphBatch
from amr2text.models.graph_transformer.decoder import Memory, SentenceDecoder
from amr2text.models.graph_transformer.encoder import GraphEncoder
from amr2text.models.graph_transformer.stepping import CachedDecoder
from amr2text.models.graph_transformer.vectors import SPREAD, backbone_vectors, glove_vectors
from amr2text.models.graph_transformer.vocabulary import (
    END,
    SPECIAL,
    START,
    UNKNOWN,
    EncodedGraph,
    Vocabulary,
)
from amr2text.models.reconstruction import Reconstruction, accuracies
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.graph import GloveVectors, GraphSettings

LONGEST_SENTENCE = 1024
_WEIGHTS, _VOCABULARY = "model.safetensors", "vocabulary.json"

log = logging.getLogger(__name__)


class GraphModel(Model):
    settings: GraphSettings

    def __init__(self, settings: GraphSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings, self.vocabulary = settings, vocabulary
        self.end, self.banned = END, [UNKNOWN, START]
        self.embedding = nn.Embedding(vocabulary.size, settings.embedding_width)
        self.projection = nn.Linear(settings.embedding_width, settings.width, bias=False)
        self.encoder = GraphEncoder(settings, vocabulary.role_count)
        self.sentence_decoder = SentenceDecoder(settings, vocabulary.size)
        self.reconstruction = Reconstruction(settings, settings.width, vocabulary.role_count)

    @classmethod
    def create(
        cls, settings: GraphSettings, pairs: Iterable[tuple[Any, str]], start: Path | None = None
    ) -> Self:
        if start:
            return cls.load(settings, start)
        sizes = {"size": settings.vocabulary, "roles": settings.edge_labels, "min_count": settings.min_count}
        model = cls(settings, Vocabulary.count(pairs, **sizes, cased=settings.cased))
        for layer in model.modules():
            if isinstance(layer, nn.Linear):
                nn.init.xavier_uniform_(layer.weight)
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)
        model._start_embeddings()
        return model

    @torch.no_grad()
    def _start_embeddings(self) -> None:
        source, words, width = self.settings.vectors, self.vocabulary.words, self.settings.embedding_width
        if source is None:
            self.embedding.weight.normal_(std=SPREAD)
            return
        if isinstance(source, GloveVectors):
            vectors = glove_vectors(source.glove, words, width)
        else:
            vectors = backbone_vectors(source.backbone, source.revision, words, width)
        log.info("Found vectors for %d of %d words", len(vectors), len(words))
        self.embedding.weight.uniform_(-0.05, 0.05)
        for row, word in enumerate(words, len(SPECIAL)):
            if word in vectors:
                self.embedding.weight[row] = vectors[word]

    @classmethod
    def load(cls, settings: GraphSettings, folder: Path) -> Self:
        try:
            model = cls(
                settings, Vocabulary(**json.loads((folder / _VOCABULARY).read_bytes()), cased=settings.cased)
            )
            model.load_state_dict(safetensors.torch.load_file(folder / _WEIGHTS))
        except (OSError, ValueError, TypeError, RuntimeError, safetensors.SafetensorError) as error:
            raise UserError(
                f"{folder}: cannot be loaded. It needs {_VOCABULARY} and {_WEIGHTS}. {error}"
            ) from error
        return model

    def save(self, folder: Path, decode: DecodeSettings) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        safetensors.torch.save_file(self.state_dict(), folder / _WEIGHTS)
        lists = {"words": self.vocabulary.words, "roles": self.vocabulary.roles}
        (folder / _VOCABULARY).write_text(json.dumps(lists, ensure_ascii=False, indent=0), encoding="utf-8")

    def encode_source(self, source: Any) -> EncodedGraph:
        return self.vocabulary.encode_graph(source)

    def encode_target(self, target: str, source: EncodedGraph) -> list[int]:
        return self.vocabulary.encode_sentence(target, source)

    def decode_target(self, tokens: Sequence[int], source: EncodedGraph) -> str:
        return self.vocabulary.decode(tokens, source)

    def room(self, source_length: int) -> int:
        return LONGEST_SENTENCE

    def fits(self, source_length: int) -> bool:
        return True

    def trains_on(self, example: Example) -> bool:
        return (
            len(example.source) <= self.settings.max_nodes and len(example.target) <= self.settings.max_words
        )

    def weight(self, example: Example) -> int:
        return 1  # the paper's weights of the losses hold for sums over a graph, not for means over tokens

    def recompute_activations(self, options: dict[str, Any]) -> None:
        self.encoder.run = self.sentence_decoder.run = partial(checkpoint, **options)

    def embed(self, tokens: Tensor) -> Tensor:
        """W_e x in eq. 1 and 9. A word that only copying knows is read as the unknown word."""
        embedded: Tensor = self.projection(
            self.embedding(tokens.where(tokens < self.vocabulary.size, UNKNOWN))
        )
        return embedded.float()  # in bfloat16, a CPU's layer norms would get poor gradients

    def encode(self, sources: Sequence[EncodedGraph]) -> tuple[Tensor, GraphBatch]:
        """Give the states [N, D] of all the graphs' nodes."""
        graphs = GraphBatch(sources, self.embedding.weight.device)
        return self.encoder(self.embed(graphs.copies), graphs), graphs

    def remember(self, states: Tensor, graphs: GraphBatch) -> Memory:
        return self.sentence_decoder.remember(
            graphs.padded(states), graphs.real, graphs.padded(graphs.copies)
        )

    def predict(self, tokens: Tensor, memory: Memory) -> Tensor:
        """Give the probabilities [B, K, T, V + N] of what follows each of the tokens [B, K, T]."""
        probabilities: Tensor = self.sentence_decoder(self.embed(tokens), memory)
        return probabilities

    def forward(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        """The terms of eq. 23."""
        states, graphs = self.encode([example.source for example in batch])
        rows = [torch.tensor([START, *example.target, END]) for example in batch]
        tokens = pad_sequence(rows, batch_first=True, padding_value=START).to(states.device)[:, None]
        probabilities = self.predict(tokens[..., :-1], self.remember(states, graphs))
        log_probs = (probabilities + 1e-30).log()  # places that no node fills have probability 0
        right, smoothing = tokens[..., 1:], self.settings.label_smoothing
        losses = -(1 - smoothing) * log_probs.gather(-1, right[..., None])[..., 0]  # eq. 19
        losses -= smoothing * log_probs[..., : self.vocabulary.size].mean(-1)
        return {"target": losses[right != START].sum(), **self.reconstruction(states, graphs)}

    @torch.no_grad()
    def accuracies(self, sources: Sequence[EncodedGraph]) -> dict[str, float]:
        measured = (source for source in sources if source.distances is not None)
        return accuracies([self.reconstruction.answers(*self.encode(part)) for part in batched(measured, 16)])

    def decoder(self, sources: Sequence[EncodedGraph]) -> Decoder:
        return CachedDecoder(self.predict, self.remember(*self.encode(sources)))
