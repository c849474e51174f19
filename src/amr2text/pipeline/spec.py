"""A job's frozen spec: all that the job reads, so that editing the config cannot change it."""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from amr2text.pipeline.store import is_done, key_of, scratch_of
from amr2text.settings.base import Settings

ALIVE = "alive.lock"
"""In the folder of a run's specs. It is held until Snakemake ends, however it does."""


class Needs(Settings):
    """What a job is expected to take."""

    gpus: int = 0
    memory_gb: float = 2
    minutes: float = 30


class Spec(Settings):
    stage: str
    name: str
    """For people. It is no part of the key."""
    store: Path
    identity: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    """Everything besides code that decides the outputs: settings, digests of data, upstream keys."""
    code: dict[str, str] = {}  # noqa: RUF012
    """The digest of each module that decides the outputs."""
    arguments: dict[str, Any] = {}  # noqa: RUF012
    """What the stage is called with."""
    inputs: dict[str, Path] = {}  # noqa: RUF012
    """The folders of the jobs that it needs, by role."""
    outside: dict[Path, str] = {}  # noqa: RUF012
    """The hash that each of its other files and folders had when it was planned."""
    backbones: dict[str, str] = {}  # noqa: RUF012
    """The commit of each Hugging Face model that it reads."""
    after: list[str] = []  # noqa: RUF012
    """The labels of the jobs that must end first."""
    needs: Needs = Needs()
    device: Literal["auto", "cpu"] = "auto"

    @cached_property
    def key(self) -> str:
        return key_of([self.stage, self.identity, self.code])

    @property
    def label(self) -> str:
        return f"{self.stage}/{self.name}"

    @cached_property
    def folder(self) -> Path:
        return self.store / self.stage / self.key

    @property
    def scratch(self) -> Path:
        return scratch_of(self.folder)

    @property
    def is_done(self) -> bool:
        return is_done(self.folder)

    @classmethod
    def read(cls, path: Path) -> "Spec":
        return cls.model_validate_json(path.read_bytes())
