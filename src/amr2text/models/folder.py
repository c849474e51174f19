"""Self-contained model folders."""

import json
from pathlib import Path

import torch

from amr2text.disk import sha256_of
from amr2text.errors import UserError
from amr2text.models.base import Model
from amr2text.models.manifest import MANIFEST, Manifest
from amr2text.models.registry import family
from amr2text.settings.decoding import GREEDY, DecodeSettings

_LENGTHS = ("length_ratio", "reverse_length_ratio", "length_reward")
_JSON = ("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json")


def save_model(model: Model, folder: Path) -> None:
    """Write weights, vocabulary and manifest."""
    decode = GREEDY if model.settings.task == "parse" else DecodeSettings()
    lengths = {name: getattr(model, name) for name in _LENGTHS}
    model.eval().save(folder, decode)
    sha256 = {path.name: sha256_of(path) for path in sorted(folder.glob("*.safetensors"))}
    manifest = Manifest.model_validate(
        {"model": model.settings, "decode": decode, "sha256": sha256, **lengths}
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def load_model(folder: Path, manifest: Manifest, device: str | None = None) -> Model:
    """Load a model, on the GPU where there is one."""
    _check_json(folder)
    device = _usable(device)
    model = family(manifest.model.family).load(manifest.model, folder)
    for path in folder.glob("*.safetensors"):
        if path.name in manifest.sha256 and sha256_of(path) != manifest.sha256[path.name]:
            raise UserError(
                f"{path}: damaged, since its checksum has changed. Copy the model folder again. "
                f"If you changed the weights on purpose, remove `sha256` from {MANIFEST}."
            )
    for name in _LENGTHS:
        setattr(model, name, getattr(manifest, name))
    return model.to(device).eval()


def _check_json(folder: Path) -> None:
    """transformers would not say which file it cannot read."""
    for path in (path for name in _JSON if (path := folder / name).is_file()):
        try:
            if not (content := json.loads(path.read_bytes())) or not isinstance(content, dict):
                raise ValueError("It holds no settings")
        except ValueError as error:
            raise UserError(f"{path}: damaged. Copy the model folder again. {error}.") from None


def _usable(device: str | None) -> str:
    if device is None:
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError) as error:
        raise UserError(
            f"device: torch cannot use {device!r} here. Give another, or none. ({error})"
        ) from None
    return device
