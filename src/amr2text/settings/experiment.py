"""A whole config: a corpus, the models to train on it, and the systems to build from them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from amr2text.settings.base import Settings, UserPath
from amr2text.settings.corpora import MoreData
from amr2text.settings.corpus import Corpus
from amr2text.settings.families import AnyModel
from amr2text.settings.systems import Fault, SystemSettings, wrong_links

_RESERVED = {"models", "training", "previous", "scores.tsv", "corpus.json", "run.json"}


def _folder_name(name: str) -> str:
    if not (0 < len(name) <= 100 and name[0].isalnum() and all(c.isalnum() or c in "._+-" for c in name)):
        raise ValueError(f"{name!r} cannot name a folder. Use a letter or digit, then those and . _ + -")
    return name


def _downloads() -> Path | None:
    return Path(folder).expanduser() if (folder := os.environ.get("AMR2TEXT_DOWNLOADS")) else None


Name = Annotated[str, AfterValidator(_folder_name)]


class Experiment(Settings):
    experiment: Name
    """The folder under `results` that gets the outputs."""
    corpus: Corpus
    """The graphs and their sentences."""
    downloads: UserPath | None = Field(default_factory=_downloads)
    """A folder that already holds the corpus's download. By default, $AMR2TEXT_DOWNLOADS."""
    skip_invalid: bool = False
    """Count bad graphs and go on without them, instead of stopping."""
    corpora: dict[Name, MoreData] = Field(default_factory=dict)
    """More data that models can mix into their training, by name."""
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

    def wrong_names(self) -> Iterator[Fault]:
        """Give the place and the fault of every name that does not lead to the right thing."""
        for name in self.run or ():
            if name not in self.systems:
                yield ("run",), f"there is no system {name!r}. Choose from: {', '.join(self.systems)}"
        for section, names in (("models", self.models), ("systems", self.systems)):
            first: dict[str, str] = {}
            for name in names:  # on macOS, the two would share a folder
                if (other := first.setdefault(name.lower(), name)) != name:
                    yield (section, name), f"it differs from {other!r} only in case. Choose another name"
        for name in self.systems:
            if name.lower() in _RESERVED:
                yield ("systems", name), "the results folder uses this name itself. Choose another"
        yield from wrong_links(self.corpora, self.models, self.systems)
