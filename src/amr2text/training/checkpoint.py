"""All that a training needs in order to go on as if it had never stopped."""

import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn

from amr2text.disk import whole_folder

Row = dict[str, float]
_WEIGHTS, _STATE = "weights.safetensors", "state.pt"


@dataclass
class Progress:
    """With the seed, these decide the learning rate, the next batch and its random numbers."""

    steps: int = 0
    history: list[Row] = field(default_factory=list)
    """A row for each epoch that has ended."""
    kept: Row = field(default_factory=dict)
    """The row with the best dev score."""
    best: float = float("-inf")
    losses: Row = field(default_factory=dict)
    """Sums over the running epoch, as are the next two."""
    weight: int = 0
    seconds: float = 0.0


class Checkpoints:
    """A folder with the last checkpoint, and the models of the best epochs."""

    def __init__(self, folder: Path, model: nn.Module, **stateful: Any) -> None:
        self._folder, self._stateful = folder, stateful
        # A tied matrix is listed once. The layers beneath adapters never change.
        self._weights = {name: p for name, p in model.named_parameters() if ".base_layer." not in name}
        self._saved_best: float | None = None

    def model_of(self, row: Row) -> Path:
        return self._folder / f"epoch-{row['epoch']}"

    def load(self) -> Progress:
        """Restore the last checkpoint, if there is one."""
        if (last := max(self._folder.glob("step-*"), default=None)) is None:
            return Progress()
        with safetensors.safe_open(last / _WEIGHTS, "pt") as weights, torch.no_grad():
            for name, parameter in self._weights.items():
                parameter.copy_(weights.get_tensor(name))
        state = torch.load(last / _STATE, map_location="cpu", weights_only=True)
        for name, thing in self._stateful.items():
            if state[name]:  # loss scaling may have been off on the last device
                thing.load_state_dict(state[name])
        progress = Progress(**state["progress"])
        self._saved_best = progress.kept.get("epoch")
        return progress

    def save(self, progress: Progress) -> None:
        folder = self._folder / f"step-{progress.steps:09d}-{len(progress.history):06d}"
        if folder.exists():
            return
        state = {name: thing.state_dict() for name, thing in self._stateful.items()}
        with uninterrupted():
            with whole_folder(folder) as partial:
                weights = {name: parameter.detach().contiguous() for name, parameter in self._weights.items()}
                safetensors.torch.save_file(weights, partial / _WEIGHTS)
                with (partial / _STATE).open("wb") as file:
                    torch.save(state | {"progress": asdict(progress)}, file)
            self._saved_best = progress.kept.get("epoch")
        self.tidy(progress)

    def tidy(self, progress: Progress) -> None:
        """Remove all that neither this training nor one that resumes it would read."""
        needed = {self._folder / f"epoch-{e}" for e in (self._saved_best, progress.kept.get("epoch"))}
        for path in set(self._folder.iterdir()) - needed - {max(self._folder.glob("step-*"), default=None)}:
            shutil.rmtree(path)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and SIGTERM, so that they never find the state half changed."""
    held: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda got, _: held.append(got)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
