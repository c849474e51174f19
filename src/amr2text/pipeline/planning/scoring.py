"""The jobs that score each system's sentences."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs, with_seed
from amr2text.pipeline.planning.models import Models
from amr2text.pipeline.planning.systems import Systems
from amr2text.pipeline.spec import Spec
from amr2text.settings.corpus import Split
from amr2text.settings.systems import SystemSettings


class Scoring:
    def __init__(self, jobs: Jobs, data: Data, models: Models, systems: Systems) -> None:
        self._jobs, self._data, self._models, self._systems = jobs, data, models, systems
        self._sacrebleu = version("sacrebleu")

    def outputs(self) -> Iterator[dict[str, Any]]:
        """Add a job `evaluate/<folder>.<split>` for each system, seed and split, and describe it."""
        experiment = self._jobs.experiment
        for name, system in experiment.running.items():
            seeds = experiment.models[system.model].seeds
            for seed in seeds:
                folder, model = with_seed(name, seed, seeds), with_seed(system.model, seed, seeds)
                for split in dict.fromkeys(experiment.splits):
                    self._evaluate(f"{folder}.{split}", system, seed, split)
                    yield {"system": name, "seed": seed, "split": split, "folder": folder, "model": model}

    def _evaluate(self, name: str, system: SystemSettings, seed: int, split: Split) -> Spec:
        found = self._systems.candidates(name, system, seed, split)
        parts = {f"part{n}": job for n, job in enumerate(found, 1)}
        identity = {
            "candidates": {role: job.key for role, job in parts.items()},
            "data": self._data.digests(split, "sentence"),
            "sacrebleu": self._sacrebleu,
        }
        return self._jobs.add("evaluate", name, identity, parts | {"shards": self._data.shards[split]})
