"""How a model is trained."""

from typing import Annotated, Literal

from pydantic import Field

from amr2text.settings.base import Settings

Share = Annotated[float, Field(ge=0, lt=1)]


class TrainSettings(Settings):
    """The training loop's settings. The defaults are GPT-too's for GPT-2 small."""

    epochs: int = Field(default=6, ge=1)
    """Passes over the training split. The one with the best dev score is kept."""
    dev_every: int = Field(default=1, ge=1)
    """Epochs from one dev score to the next. The last epoch always gets one."""
    batch_size: int = Field(default=5, ge=1)
    """Examples in one forward pass."""
    accumulation: int = Field(default=1, ge=1)
    """Forward passes in one optimiser step."""
    learning_rate: float = Field(default=6.25e-5, gt=0)
    """AdamW's rate at its peak. T5 and adapters want about 1e-3."""
    warmup: Share = 0.0
    """The share of all steps over which the rate rises to its peak."""
    schedule: Literal["linear", "constant", "inverse-sqrt"] = "linear"
    """After the warm-up, the rate falls to zero in a line, stays, or falls as in Vaswani et al. (2017)."""
    clip: float = Field(default=3.0, ge=0)
    """The largest gradient norm. 0 turns clipping off."""
    weight_decay: float = Field(default=0.0, ge=0)
    """AdamW's decay, on weight matrices alone."""
    betas: tuple[Share, Share] = (0.9, 0.999)
    """AdamW's betas."""
    epsilon: float = Field(default=1e-8, gt=0)
    """AdamW's epsilon."""
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    """`auto` is bfloat16 where the device has instructions for it, else float16 with loss scaling on a GPU,
    T5 aside, else float32."""

    # These say how a training is carried out. They are no part of its key, nor of its model folder.
    gpus: int = Field(default=1, ge=1, le=16, exclude=True)
    """The processes, each with a GPU of the same node, that share every step's examples. The step's size
    stays the same."""
    gradient_checkpointing: bool = Field(default=False, exclude=True)
    """Compute each layer's activations again for the gradient, instead of keeping them."""
    checkpoint_minutes: float = Field(default=10, ge=0, exclude=True)
    """The time from one checkpoint to the next: the most that a kill without warning loses."""


class Seq2SeqTrainSettings(TrainSettings):
    """The same settings, with defaults for a pretrained encoder-decoder."""

    batch_size: int = Field(default=8, ge=1)
    learning_rate: float = Field(default=1e-4, gt=0)
    warmup: Share = 0.05
    clip: float = Field(default=1.0, ge=0)
