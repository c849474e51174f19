"""Training jobs, and parsers wherever they come from."""

from dataclasses import dataclass
from typing import Any

from amr2text.pipeline import needs
from amr2text.pipeline.outside import OutsideInputs
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs, with_seed
from amr2text.pipeline.spec import Spec
from amr2text.settings.rescoring import AnyParser

_NOT_TRAINING = {
    "training.dev",
    "models.shared_prefix",
    "models.folded_beams",
    "models.graph_transformer.stepping",
}
"""The search and the metrics, which only choose a training's best epoch."""


@dataclass(frozen=True)
class PlannedParser:
    """What a job that parses passes to `Jobs.add`. Its stage opens it with `pipeline.parsers.parser_of`."""

    identity: Any
    upstream: dict[str, Spec]
    family: str | None
    parameters: int

    @property
    def without(self) -> set[str]:
        return set() if self.family else {"decoding.parser"}


class Models:
    def __init__(self, jobs: Jobs, data: Data) -> None:
        self._jobs, self._data = jobs, data
        self.parameters: dict[str, int] = {}
        """By the key of the training."""

    def train(self, model: str, seed: int) -> Spec:
        settings = self._jobs.experiment.models[model]
        name = with_seed(model, seed, settings.seeds)
        if job := self._jobs.by_label.get(f"train/{name}"):
            return job
        outside = self._jobs.outside()
        arguments, keyed = outside.model(settings.model_copy(update={"seeds": (seed,)}))
        data = self._data.digests("train", settings.input, settings.sentence_column)
        data |= self._data.digests("dev", "graph", "sentence", settings.input)
        rows = self._data.rows("train"), self._data.rows("dev")
        job = self._jobs.add(
            "train",
            name,
            {"settings": keyed, "data": data},
            {"train": self._data.shards["train"], "dev": self._data.shards["dev"]},
            families=[settings.family],
            without=_NOT_TRAINING,
            arguments=arguments | {"train": dict(settings.train)},  # with the settings that no key holds
            outside=outside.hashes,
            backbones=outside.commits,
            needs=needs.for_training(outside.parameters, settings.train, *rows),
        )
        self.parameters[job.key] = outside.parameters
        return job

    def parser(self, parser: AnyParser, outside: OutsideInputs) -> PlannedParser:
        if isinstance(parser, str):
            settings = self._jobs.experiment.models[parser]
            job = self.train(parser, settings.seeds[0])
            return PlannedParser(job.key, {"parser": job}, settings.family, self.parameters[job.key])
        identity, family = outside.parser(parser)
        return PlannedParser(identity, {}, family, needs.UNKNOWN_PARSER)
