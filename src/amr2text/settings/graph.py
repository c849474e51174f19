"""The graph transformer. The defaults are its paper's."""

from typing import Annotated, Literal, Self

from pydantic import Field, Tag, model_validator

from amr2text.settings.base import Settings, UserPath, by_key
from amr2text.settings.model import ModelSettings
from amr2text.settings.training import Share, TrainSettings


class GloveVectors(Settings):
    glove: UserPath
    """A GloVe text file, or the published zip."""


class BackboneVectors(Settings):
    backbone: str = Field(min_length=1)
    """A Hugging Face model's name or folder, whose token embeddings give the vectors."""
    revision: str = "main"
    """A branch, tag or commit of that model."""


Vectors = Annotated[
    Annotated[GloveVectors, Tag("from glove")] | Annotated[BackboneVectors, Tag("from backbone")],
    by_key("glove", "backbone", message="Give {glove: PATH} or {backbone: NAME}"),
]


class GraphTrainSettings(TrainSettings):
    """On LDC2017T10, these give the authors' 150,000 steps with 6,000 of warm-up."""

    epochs: int = Field(default=263, ge=1)
    batch_size: int = Field(default=64, ge=1)
    learning_rate: float = Field(default=5e-4, gt=0)
    warmup: Share = 0.04
    schedule: Literal["linear", "constant", "inverse-sqrt"] = "inverse-sqrt"
    clip: float = Field(default=0.0, ge=0)
    betas: tuple[Share, Share] = (0.9, 0.98)
    epsilon: float = Field(default=1e-9, gt=0)


class ReconstructionSettings(Settings):
    """The losses that make node states reconstruct their graph."""

    link: Literal["relation", "pointer", "none"] = "relation"
    """Link prediction: of a pair's label (the first form), or of an edge's other end (the second)."""
    distance: bool = True
    """Predict the distance of each pair of nodes."""
    link_weight: float = Field(default=0.4, ge=0)
    """The link loss's weight: λ_l in eq. 23."""
    distance_weight: float = Field(default=0.1, ge=0)
    """The distance loss's weight: λ_d in eq. 23."""
    non_edge_weight: float = Field(default=0.1, ge=0)
    """The weight of pairs without an edge: λ_n in eq. 20."""


class GraphSettings(ReconstructionSettings, ModelSettings):
    inherited = (
        *("family", "width", "feed_forward", "heads", "encoder_layers", "decoder_layers"),
        *("embedding_width", "cased", "link", "distance"),
    )

    family: Literal["graph"]
    task: Literal["generate"] = "generate"
    input: Literal["structure"] = "structure"
    targets: Literal["raw", "tokenised"] = "tokenised"
    cased: bool = False
    train: GraphTrainSettings = GraphTrainSettings()

    width: int = Field(default=512, ge=2)
    """The width of node and token states."""
    feed_forward: int = Field(default=2048, ge=1)
    """The feed-forward networks' inner width."""
    heads: int = Field(default=2, ge=1)
    """Attention heads, in encoder and decoder."""
    encoder_layers: int = Field(default=6, ge=1)
    """The encoder's depth."""
    decoder_layers: int = Field(default=6, ge=1)
    """The decoder's depth."""
    dropout: Share = 0.2
    """The rate, in every layer."""
    label_smoothing: Share = 0.1
    """The probability that is spread over the whole vocabulary."""

    embedding_width: int = Field(default=300, ge=1)
    """The width of the word vectors."""
    vectors: Vectors | None = None
    """Where the embeddings start. By default, at random."""
    vocabulary: int = Field(default=16_500, ge=4)
    """The most words, with three special ones."""
    edge_labels: int = Field(default=150, ge=1)
    """The most roles, with one for all others."""
    min_count: int = Field(default=2, ge=1)
    """The training pairs that a word must occur in, to be in the vocabulary."""

    max_nodes: int = Field(default=50, ge=1, le=256)
    """Training leaves out pairs with more nodes. Every dev and test graph gets a sentence."""
    max_words: int = Field(default=50, ge=1)
    """Training leaves out pairs with more words."""

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"{self.heads} heads do not divide a width of {self.width}. Change one of them")
        return self
