"""The jobs that give a system's k-best lists."""

from collections.abc import Iterator

from amr2text.pipeline import needs
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs
from amr2text.pipeline.planning.models import Models
from amr2text.pipeline.spec import Spec
from amr2text.settings.corpus import Split
from amr2text.settings.rescoring import RescoreSettings
from amr2text.settings.systems import SystemSettings


class Systems:
    def __init__(self, jobs: Jobs, data: Data, models: Models) -> None:
        self._jobs, self._data, self._models = jobs, data, models

    def candidates(self, name: str, system: SystemSettings, seed: int, split: Split) -> Iterator[Spec]:
        """Give the last job of each part of a split."""
        model = self._models.train(system.model, seed)
        rows, most = range(self._data.rows(split)), self._jobs.experiment.graphs_per_job
        for number, start in enumerate(rows[::most], 1):
            part, span = f"{name}.part{number}" if len(rows) > most else name, rows[start : start + most]
            job = self._generate(part, system, model, split, span)
            outputs = len(span) * system.decode.width
            yield self._rescore(part, system.rescore, job, split, outputs) if system.rescore else job

    def _generate(self, name: str, system: SystemSettings, model: Spec, split: Split, span: range) -> Spec:
        arguments = {"decode": system.decode.model_dump(mode="json"), "span": [span.start, span.stop]}
        return self._jobs.add(
            "generate",
            name,
            {"model": model.key, "data": self._data.digests(split, "id", "graph"), **arguments},
            {"model": model, "shards": self._data.shards[split]},
            families=[model.arguments["family"]],
            arguments=arguments,
            needs=needs.for_decoding(self._models.parameters[model.key], len(span) * system.decode.width),
        )

    def _rescore(self, name: str, settings: RescoreSettings, found: Spec, split: Split, outputs: int) -> Spec:
        outside = self._jobs.outside()
        parser = self._models.parser(settings.parser, outside)
        return self._jobs.add(
            "rescore",
            name,
            {"candidates": found.key, "rescore": {"parser": parser.identity, "smatch": settings.smatch}},
            {"candidates": found, "shards": self._data.shards[split]} | parser.upstream,
            families=[parser.family],
            without=parser.without,
            arguments={"rescore": settings.model_dump(mode="json"), "span": found.arguments["span"]},
            outside=outside.hashes,
            needs=needs.for_decoding(parser.parameters, outputs),
        )
