"""A whole config: a corpus, the models to train on it, and the systems to build from them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from amr2text.settings.base import Settings, UserPath
from amr2text.settings.corpus import Corpus
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.families import AnyModel
from amr2text.settings.rescoring import RescoreSettings

_RESERVED = {"models", "training", "previous", "scores.tsv", "corpus.json", "run.json"}


def _folder_name(name: str) -> str:
    if not (0 < len(name) <= 100 and name[0].isalnum() and all(c.isalnum() or c in "._+-" for c in name)):
        raise ValueError(f"{name!r} cannot name a folder. Use a letter or digit, then those and . _ + -")
    return name


def _downloads() -> Path | None:
    return Path(folder).expanduser() if (folder := os.environ.get("AMR2TEXT_DOWNLOADS")) else None


Name = Annotated[str, AfterValidator(_folder_name)]


class SystemSettings(Settings):
    """A model, a way to decode, and perhaps a way to rescore."""

    model: str
    """The name of one of the config's models."""
    decode: DecodeSettings = DecodeSettings()
    """How candidates are found."""
    rescore: RescoreSettings | None = None
    """How one is chosen. By default, the model's best."""


class Experiment(Settings):
    experiment: Name
    """The folder under `results` that gets the outputs."""
    corpus: Corpus
    """The graphs and their sentences."""
    downloads: UserPath | None = Field(default_factory=_downloads)
    """A folder that already holds the corpus's download. By default, $AMR2TEXT_DOWNLOADS."""
    skip_invalid: bool = False
    """Count bad graphs and go on without them, instead of stopping."""
    models: dict[Name, AnyModel] = Field(min_length=1)
    """What is trained, by name."""
    systems: dict[Name, SystemSettings] = Field(min_length=1)
    """What is scored, by name."""
    run: list[str] | None = Field(default=None, min_length=1)
    """The systems to build. By default, all."""
    splits: list[Literal["dev", "test"]] = Field(default=["dev", "test"], min_length=1)
    """The splits to generate and score."""
    device: Literal["auto", "cpu"] = "auto"
    """`auto` takes a GPU where there is one, and insists on it in a Slurm job."""
    graphs_per_job: int = Field(default=1000, ge=1)
    """A longer split is generated and rescored by several jobs."""
    store: UserPath = Path("store")
    """Where every stage's outputs are kept by key."""
    results: UserPath = Path("results")
    """Where each experiment's current outputs are published."""

    @property
    def running(self) -> dict[str, SystemSettings]:
        """The systems to build."""
        return {name: self.systems[name] for name in self.run or self.systems}

    def wrong_names(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Give the place and the fault of every name that does not lead to the right thing."""
        for name in self.run or ():
            if name not in self.systems:
                yield ("run",), f"there is no system {name!r}. Choose from: {', '.join(self.systems)}"
        for section, names in (("models", self.models), ("systems", self.systems)):
            first: dict[str, str] = {}
            for name in names:  # on macOS, the two would share a folder
                if (other := first.setdefault(name.lower(), name)) != name:
                    yield (section, name), f"it differs from {other!r} only in case. Choose another name"
        for name, system in self.systems.items():
            if name.lower() in _RESERVED:
                yield ("systems", name), "the results folder uses this name itself. Choose another"
            if fault := self._wrong_model(system.model, "generate"):
                yield ("systems", name, "model"), fault
            if system.rescore and system.decode.width == 1:
                yield (
                    ("systems", name, "rescore"),
                    "one candidate leaves no choice. Raise `beam` or `samples`",
                )
            parser = system.rescore and system.rescore.parser
            if isinstance(parser, str) and (fault := self._wrong_model(parser, "parse")):
                yield ("systems", name, "rescore", "parser"), fault

    def _wrong_model(self, name: str, task: str) -> str | None:
        right = [other for other, model in self.models.items() if model.task == task]
        if name in right:
            return None
        fault = f"{name!r} has another task" if name in self.models else f"there is no model {name!r}"
        remedy = f"Choose from: {', '.join(right)}" if right else f"Add a model with `task: {task}`"
        return f"{fault}. {remedy}"
