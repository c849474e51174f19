"""The jobs of a plan, as they are added.

A key must never miss a change that matters, and must not retrain for one that does not.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from amr2text.pipeline.code import Code
from amr2text.pipeline.outside import OutsideInputs
from amr2text.pipeline.spec import Spec
from amr2text.settings.experiment import Experiment

_NEVER_KEYED = frozenset(
    {"errors", "disk", "settings", "models.registry", "pipeline.spec", "pipeline.store", "pipeline.processes"}
)
"""Settings count by their values, and the rest decides no output."""
_OPTIONAL = frozenset({"models.lora", "models.node_heads", "training.augment"})
"""Code that counts only for the jobs that use it."""


class Jobs:
    def __init__(self, experiment: Experiment, code: Code) -> None:
        self.experiment, self._code = experiment, code
        self.store = experiment.store.absolute()
        self.results = (experiment.results / experiment.experiment).absolute()
        self.by_key: dict[str, Spec] = {}
        """Each after those that it needs."""
        self.by_label: dict[str, Spec] = {}
        """Systems that share a job each have a label for it."""

    def add(
        self,
        stage: str,
        name: str,
        identity: dict[str, Any],
        upstream: Mapping[Any, Spec],
        *,
        families: Iterable[str | None] = (),
        using: Iterable[str] = (),
        without: Collection[str] = (),
        **fields: Any,
    ) -> Spec:
        """Add a job, unless one with its key is there already."""
        roots = [f"pipeline.stages.{stage}", *(f"models.{family}" for family in families if family), *using]
        spec = Spec(
            stage=stage,
            name=name,
            store=self.store,
            identity=identity,
            code=self.code(roots, without),
            inputs={role: job.folder for role, job in upstream.items()},
            after=list(dict.fromkeys(job.label for job in upstream.values())),
            device=self.experiment.device,
            **fields,
        )
        return self.by_label.setdefault(spec.label, self.by_key.setdefault(spec.key, spec))

    def code(self, roots: Collection[str], without: Collection[str] = ()) -> dict[str, str]:
        return self._code.digests(roots, _NEVER_KEYED.union(without, _OPTIONAL.difference(roots)))

    def outside(self) -> OutsideInputs:
        """Start the record of what one job reads from outside the store."""
        return OutsideInputs(self.store, self.results)


def with_seed(name: str, seed: int, seeds: Collection[int]) -> str:
    return f"{name}@{seed}" if len(seeds) > 1 else name


def spans(name: str, rows: int, most: int) -> Iterator[tuple[str, range]]:
    """Name the jobs that share some rows, and give each its own."""
    for number, start in enumerate(range(0, rows, most), 1):
        yield f"{name}.part{number}" if rows > most else name, range(start, min(start + most, rows))
