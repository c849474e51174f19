"""A whole config: a corpus, the models to train on it, and the systems to build from them."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, model_validator

from amr2text.settings.base import Settings, UserPath
from amr2text.settings.corpora import MoreData
from amr2text.settings.corpus import Corpus, LdcCorpus
from amr2text.settings.evaluation import REFERENCES, EvaluateSettings, HeldOutSplit
from amr2text.settings.families import AnyModel
from amr2text.settings.names import Name
from amr2text.settings.rescoring import AnyParser
from amr2text.settings.supplied import filled
from amr2text.settings.systems import Fault, SystemSettings, wrong_links, wrong_model

_RESERVED = {"models", "training", "previous", REFERENCES, "corpus.json", "run.json", "report.html"}
_RESERVED |= {"scores.tsv", "statistics.tsv", "breakdown.tsv", "tables.md", "tables.tex"}


def _downloads() -> Path | None:
    return Path(folder).expanduser() if (folder := os.environ.get("AMR2TEXT_DOWNLOADS")) else None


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
    splits: list[HeldOutSplit] = Field(default=["dev", "test"], min_length=1)
    """The splits to generate and score."""
    evaluate: EvaluateSettings = EvaluateSettings()
    """The protocol, the metrics, and what the systems are compared with."""
    device: Literal["auto", "cpu"] = "auto"
    """`auto` takes a GPU where there is one, and insists on it in a Slurm job."""
    graphs_per_job: int = Field(default=1000, ge=1)
    """A longer split is generated and rescored by several jobs."""
    store: UserPath = Path("store")
    """Where every stage's outputs are kept by key."""
    results: UserPath = Path("results")
    """Where each experiment's current outputs are published."""
    ldc: UserPath | None = None
    """Stands for a preset's `$ldc`: an LDC release's archive or folder."""
    glove: UserPath | None = None
    """Stands for a preset's `$glove`: a GloVe text file, or the published zip."""
    parser: AnyParser | None = None
    """Stands for a preset's `$parser`: the folder of an amrlib or amr2text parser, or any other parser."""

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        return filled(given) if isinstance(given, dict) else given

    @property
    def baseline(self) -> str:
        """The name of the output that the others are tested against."""
        return self.evaluate.baseline or next(iter(self.running))

    @property
    def running(self) -> dict[str, SystemSettings]:
        """The systems to build."""
        return {name: self.systems[name] for name in self.run or self.systems}

    def wrong_names(self) -> Iterator[Fault]:
        """Give the place and the fault of every name that does not lead to the right thing."""
        for name in self.run or ():
            if name not in self.systems:
                yield ("run",), f"there is no system {name!r}. Choose from: {', '.join(self.systems)}"
        outputs: list[tuple[str, ...]] = [("systems", name) for name in self.systems]
        outputs += [("evaluate", "external", name) for name in self.evaluate.external]
        yield from _clashes([("models", name) for name in self.models])
        yield from _clashes(outputs)
        for place in outputs:
            if place[-1].lower() in _RESERVED:
                yield place, "the results folder uses this name itself. Choose another"
        yield from wrong_links(self.corpora, self.models, self.systems)
        yield from ((("evaluate", *place), fault) for place, fault in self._wrong_evaluation())

    def _wrong_evaluation(self) -> Iterator[Fault]:
        settings = self.evaluate
        yield from settings.wrong_names(self.systems, self.run or list(self.systems), self.splits)
        if isinstance(settings.parser, str) and (fault := wrong_model(self.models, settings.parser, "parse")):
            yield ("parser",), fault
        if not (isinstance(self.corpus, LdcCorpus) and self.corpus.alignments):
            for key, names in (("protocol", [settings.protocol]), ("also", settings.also)):
                if "graph-reconstruction" in names:
                    remedy = "Write corpus: {ldc: PATH, alignments: true}, or choose another protocol"
                    yield (key,), f"graph-reconstruction scores against LDC's alignment files. {remedy}"


def _clashes(places: Sequence[tuple[str, ...]]) -> Iterator[Fault]:
    """On macOS, names that differ only in case would share a folder."""
    first: dict[str, tuple[str, ...]] = {}
    for place in places:
        if (other := first.setdefault(place[-1].lower(), place)) != place:
            same = other[-1] == place[-1]
            fault = "a system has this name" if same else f"it differs from {other[-1]!r} only in case"
            yield place, f"{fault}. Choose another name"
