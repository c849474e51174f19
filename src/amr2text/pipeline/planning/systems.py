"""The jobs that give a system's k-best lists."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from amr2text.pipeline import needs
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs, spans
from amr2text.pipeline.planning.models import Models
from amr2text.pipeline.spec import Spec
from amr2text.settings.corpus import Split
from amr2text.settings.decoding import DecodeSettings
from amr2text.settings.rescoring import RescoreSettings
from amr2text.settings.systems import SystemSettings


@dataclass(frozen=True)
class _Part:
    """Some graphs of a split, and the last job that has their candidates."""

    name: str
    job: Spec
    shards: Spec
    outputs: int


class Systems:
    def __init__(self, jobs: Jobs, data: Data, models: Models) -> None:
        self._jobs, self._data, self._models = jobs, data, models

    def candidates(self, name: str, system: SystemSettings, seed: int, split: Split) -> Iterator[Spec]:
        """Give the last job of each part of a split. `name` ends in the split's."""
        settings, parts = system.rescore, self._found(name, system, seed, split)
        if settings is None:
            return (part.job for part in parts)
        if settings.weights is not None:
            return (self._rescore(part, settings) for part in parts)
        folder = name.removesuffix(f".{split}")
        scored = [
            replace(part, job=self._rescore(replace(part, name=f"{part.name}.scores"), settings))
            for part in self._found(f"{folder}.dev", system, seed, "dev")
        ]
        tuned = self._tune(folder, system.decode, settings, scored)
        return (self._rescore(part, settings, tuned) for part in (scored if split == "dev" else parts))

    def _found(self, name: str, system: SystemSettings, seed: int, split: Split) -> list[_Part]:
        names = [system.model, *(system.rescore.pool if system.rescore else ())]
        models = [self._models.train(model, seed) for model in names]
        shards, data = self._data.shards[split], self._data.digests(split, "id", "graph")
        graphs: dict[str, object] = {"data": data}
        if system.shuffle:
            shards = self._jobs.add("shuffle", split, graphs, {"shards": shards})
            graphs = {"shuffled": shards.key}
        parts = []
        for part, span in spans(name, self._data.rows(split), self._jobs.experiment.graphs_per_job):
            arguments = {"decode": system.decode.model_dump(mode="json"), "span": [span.start, span.stop]}
            outputs = len(span) * system.decode.width
            found = [
                self._jobs.add(
                    "generate",
                    f"{part}.pool{number}" if number else part,
                    {"model": model.key, **graphs, **arguments},
                    {"model": model, "shards": shards},
                    families=[model.arguments["family"]],
                    arguments=arguments,
                    needs=needs.for_decoding(self._models.parameters[model.key], outputs),
                )
                for number, model in enumerate(models)
            ]
            whole = _Part(part, found[0], shards, outputs * len(models))
            parts.append(replace(whole, job=self._pool(whole, models, found)) if found[1:] else whole)
        return parts

    def _pool(self, part: _Part, models: list[Spec], found: list[Spec]) -> Spec:
        lists = {f"candidates{n}": job for n, job in enumerate(found)}
        return self._jobs.add(
            "pool",
            part.name,
            {"candidates": {role: job.key for role, job in lists.items()}},
            lists | {f"model{n}": job for n, job in enumerate(models)} | {"shards": part.shards},
            families=[model.arguments["family"] for model in models],
            arguments={"span": part.job.arguments["span"]},
            needs=needs.for_decoding(sum(self._models.parameters[job.key] for job in models), part.outputs),
        )

    def _rescore(self, part: _Part, settings: RescoreSettings, tuned: Spec | None = None) -> Spec:
        upstream = {"candidates": part.job, "shards": part.shards} | ({"tuned": tuned} if tuned else {})
        keyed = settings.model_dump(mode="json", include={"mix", "smatch"}) | {"tuned": tuned and tuned.key}
        arguments = {"rescore": settings.model_dump(mode="json"), "span": part.job.arguments["span"]}
        if settings.parser is None or part.job.stage == "rescore":  # which has all the scores
            identity = {"candidates": part.job.key, "rescore": keyed}
            return self._jobs.add(
                "rescore", part.name, identity, upstream, without={"decoding.parser"}, arguments=arguments
            )
        outside = self._jobs.outside()
        parser = self._models.parser(settings.parser, outside)
        return self._jobs.add(
            "rescore",
            part.name,
            {"candidates": part.job.key, "rescore": keyed | {"parser": parser.identity}},
            upstream | parser.upstream,
            families=[parser.family],
            without=parser.without,
            arguments=arguments,
            outside=outside.hashes,
            needs=needs.for_decoding(parser.parameters, part.outputs),
        )

    def _tune(
        self, name: str, decode: DecodeSettings, settings: RescoreSettings, scored: list[_Part]
    ) -> Spec:
        parts = {f"part{n}": part.job for n, part in enumerate(scored, 1)}
        return self._jobs.add(
            "tune",
            name,
            {
                "candidates": {role: job.key for role, job in parts.items()},
                "data": self._data.digests("dev", "sentence"),
            },
            parts | {"shards": self._data.shards["dev"]},
            arguments={"mix": settings.scores, "decode": decode.model_dump(mode="json")},
        )
