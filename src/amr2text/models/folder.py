"""Self-contained model folders."""

from pathlib import Path

import torch

from amr2text.models.base import Model
from amr2text.models.manifest import MANIFEST, Manifest
from amr2text.models.registry import family
from amr2text.settings.decoding import GREEDY, DecodeSettings

_LENGTHS = ("length_ratio", "reverse_length_ratio", "length_reward")


def save_model(model: Model, folder: Path) -> None:
    """Write weights, vocabulary and manifest."""
    decode = GREEDY if model.settings.task == "parse" else DecodeSettings()
    lengths = {name: getattr(model, name) for name in _LENGTHS}
    manifest = Manifest.model_validate({"model": model.settings, "decode": decode, **lengths})
    model.eval().save(folder, decode)
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def load_model(folder: Path, manifest: Manifest, device: str | None = None) -> Model:
    """Load a model, on the GPU where there is one."""
    model = family(manifest.model.family).load(manifest.model, folder)
    for name in _LENGTHS:
        setattr(model, name, getattr(manifest, name))
    return model.to(device or ("cuda" if torch.cuda.is_available() else "cpu")).eval()
