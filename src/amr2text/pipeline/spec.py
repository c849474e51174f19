"""A job's frozen spec: all that the job reads, so that editing the config cannot change it."""

from functools import cached_property
from pathlib import Path
from typing import Any

from amr2text.pipeline.store import key_of
from amr2text.settings.base import Settings

JOBS = Path(".amr2text")
"""Specs, and the markers that Snakemake sees in place of the store's files."""


class Spec(Settings):
    stage: str
    name: str
    """For people. It is no part of the key."""
    store: Path
    identity: dict[str, Any]
    """Everything besides code that decides the outputs: settings, digests of data, upstream keys."""
    code: dict[str, str]
    """The digest of each module that decides the outputs."""
    arguments: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    """What the stage is called with."""
    inputs: dict[str, Path] = {}  # noqa: RUF012
    """The folders of the jobs that it needs, by role."""
    outside: dict[Path, str] = {}  # noqa: RUF012
    """The hash that each of its other files and folders had when it was planned."""
    after: list[Path] = []  # noqa: RUF012
    """The markers of those jobs."""

    @cached_property
    def key(self) -> str:
        return key_of([self.stage, self.identity, self.code])

    @property
    def folder(self) -> Path:
        return self.store / self.stage / self.key

    @property
    def path(self) -> Path:
        return JOBS / self.stage / f"{self.name}.{self.key}.json"

    @property
    def marker(self) -> Path:
        return self.path.with_suffix(".done")

    @classmethod
    def read(cls, path: Path) -> "Spec":
        return cls.model_validate_json(path.read_bytes())
