"""From an experiment to its jobs. This is where each key is decided.

A key must never miss a change that matters, and must not retrain for one that does not.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from importlib.metadata import version
from typing import Any

from amr2text.corpus.digest import digest
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source, locate
from amr2text.errors import UserError
from amr2text.pipeline import needs
from amr2text.pipeline.code import Code
from amr2text.pipeline.outside import OutsideInputs
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import content_hash, remembered, shared_with_group
from amr2text.settings.corpus import Split
from amr2text.settings.experiment import Experiment, SystemSettings
from amr2text.settings.rescoring import RescoreSettings

_NEVER_KEYED = frozenset(
    {"errors", "disk", "settings", "models.registry", "pipeline.spec", "pipeline.store", "pipeline.processes"}
)
"""Settings count by their values, and the rest decides no output."""
_NOT_TRAINING = {
    "training.dev",
    "models.shared_prefix",
    "models.folded_beams",
    "models.graph_transformer.stepping",
}
"""The search and the metrics, which only choose a training's best epoch."""


class Plan:
    """The jobs of an experiment by key, each after those that it needs, and the one that publishes them."""

    def __init__(self, experiment: Experiment, code: Code | None = None) -> None:
        self.experiment = experiment
        self.store = experiment.store.absolute()
        self.results = (experiment.results / experiment.experiment).absolute()
        self.jobs: dict[str, Spec] = {}
        self._code = code or Code()
        self._labelled: dict[str, Spec] = {}  # systems that share a job each have a label for it
        self._parameters: dict[str, int] = {}  # by the key of the training
        self._sacrebleu = version("sacrebleu")
        with shared_with_group(self.store):
            self.sources = locate(
                experiment.corpus,
                cache=self.store / "corpora",
                downloads=experiment.downloads,
                skip_invalid=experiment.skip_invalid,
            )
            self._splits = self._read_corpus()
            self._shards = {split: self._shard(source) for split, source in self.sources.items()}
            self.publish = self._publish()

    def _add(
        self,
        stage: str,
        name: str,
        identity: dict[str, Any],
        upstream: Mapping[Any, Spec],
        *,
        family: str | None = None,
        without: Collection[str] = (),
        **fields: Any,
    ) -> Spec:
        """Add a job, unless one with its key is there already."""
        roots = [f"pipeline.stages.{stage}", *([f"models.{family}"] if family else [])]
        spec = Spec(
            stage=stage,
            name=name,
            store=self.store,
            identity=identity,
            code=self._code.digests(roots, _NEVER_KEYED.union(without)),
            inputs={role: job.folder for role, job in upstream.items()},
            after=[job.label for job in upstream.values()],
            device=self.experiment.device,
            **fields,
        )
        return self._labelled.setdefault(spec.label, self.jobs.setdefault(spec.key, spec))

    def _read_corpus(self) -> dict[Split, Any]:
        """Count each split's rows and digest its columns. The bad graphs of all are reported together."""
        splits, faults = {}, []
        for split, source in self.sources.items():
            identity = [
                source.model_dump(mode="json"),
                [content_hash(self.store, path) for path in source.files],
                self._code.digests(["corpus.examples", "corpus.digest"], _NEVER_KEYED),
            ]
            try:
                splits[split] = remembered(self.store, "digests", identity, partial(_measure, source))
            except UserError as error:
                faults.append(str(error))
        if faults:
            raise UserError("\n".join(faults))
        return splits

    def _data(self, split: Split, *columns: str) -> dict[str, dict[str, str]]:
        return {split: {column: self._splits[split]["columns"][column] for column in columns}}

    def _shard(self, source: Source) -> Spec:
        data = {source.split: self._splits[source.split]["columns"]}
        return self._add(
            "shard",
            source.split,
            {"data": data, "release": [source.release, source.expected]},
            {},
            arguments=source.model_dump(mode="json"),
            without={"corpus.examples", "corpus.sources"},  # the digests stand for the code behind the rows
        )

    def _train(self, model: str, seed: int) -> Spec:
        settings = self.experiment.models[model]
        name = _with_seed(model, seed, settings.seeds)
        if job := self._labelled.get(f"train/{name}"):
            return job
        outside = OutsideInputs(self.store, self.results)
        arguments, keyed = outside.model(settings.model_copy(update={"seeds": (seed,)}))
        data = self._data("train", settings.input, settings.sentence_column)
        data |= self._data("dev", "graph", "sentence", settings.input)
        rows = [self._splits[split]["rows"] for split in ("train", "dev")]
        job = self._add(
            "train",
            name,
            {"settings": keyed, "data": data},
            {"train": self._shards["train"], "dev": self._shards["dev"]},
            family=settings.family,
            without=_NOT_TRAINING,
            arguments=arguments | {"train": dict(settings.train)},  # with the settings that no key holds
            outside=outside.hashes,
            backbones=outside.commits,
            needs=needs.for_training(outside.parameters, settings.train, *rows),
        )
        self._parameters[job.key] = outside.parameters
        return job

    def _generate(self, name: str, system: SystemSettings, model: Spec, split: Split, span: range) -> Spec:
        arguments = {"decode": system.decode.model_dump(mode="json"), "span": [span.start, span.stop]}
        return self._add(
            "generate",
            name,
            {"model": model.key, "data": self._data(split, "id", "graph"), **arguments},
            {"model": model, "shards": self._shards[split]},
            family=model.arguments["family"],
            arguments=arguments,
            needs=needs.for_decoding(self._parameters[model.key], len(span) * system.decode.width),
        )

    def _rescore(self, name: str, settings: RescoreSettings, found: Spec, split: Split, outputs: int) -> Spec:
        upstream = {"candidates": found, "shards": self._shards[split]}
        outside = OutsideInputs(self.store, self.results)
        family: str | None
        if isinstance(settings.parser, str):
            model = self.experiment.models[settings.parser]
            upstream["parser"] = self._train(settings.parser, model.seeds[0])
            parser, family = upstream["parser"].key, model.family
            parameters = self._parameters[parser]
        else:
            (parser, family), parameters = outside.parser(settings.parser), needs.UNKNOWN_PARSER
        return self._add(
            "rescore",
            name,
            {"candidates": found.key, "rescore": {"parser": parser, "smatch": settings.smatch}},
            upstream,
            family=family,
            without=() if family else {"decoding.parser"},
            arguments={"rescore": settings.model_dump(mode="json"), "span": found.arguments["span"]},
            outside=outside.hashes,
            needs=needs.for_decoding(parameters, outputs),
        )

    def _candidates(self, name: str, system: SystemSettings, seed: int, split: Split) -> Iterator[Spec]:
        """Give the last job of each part of a split."""
        model = self._train(system.model, seed)
        rows, most = range(self._splits[split]["rows"]), self.experiment.graphs_per_job
        for number, start in enumerate(rows[::most], 1):
            part, span = f"{name}.part{number}" if len(rows) > most else name, rows[start : start + most]
            job = self._generate(part, system, model, split, span)
            outputs = len(span) * system.decode.width
            yield self._rescore(part, system.rescore, job, split, outputs) if system.rescore else job

    def _evaluate(self, name: str, system: SystemSettings, seed: int, split: Split) -> Spec:
        parts = {f"part{n}": job for n, job in enumerate(self._candidates(name, system, seed, split), 1)}
        identity = {
            "candidates": {role: job.key for role, job in parts.items()},
            "data": self._data(split, "sentence"),
            "sacrebleu": self._sacrebleu,
        }
        return self._add("evaluate", name, identity, parts | {"shards": self._shards[split]})

    def _publish(self) -> Spec:
        experiment, outputs = self.experiment, []
        self._add("summarise", "corpus", {s: job.key for s, job in self._shards.items()}, self._shards)
        for name, system in experiment.running.items():
            seeds = experiment.models[system.model].seeds
            for seed in seeds:
                folder, model = _with_seed(name, seed, seeds), _with_seed(system.model, seed, seeds)
                for split in dict.fromkeys(experiment.splits):
                    self._evaluate(f"{folder}.{split}", system, seed, split)
                    outputs.append(
                        {"system": name, "seed": seed, "split": split, "folder": folder, "model": model}
                    )
        jobs = self._labelled
        models = [label.removeprefix("train/") for label, job in jobs.items() if job.stage == "train"]
        arguments = {"results": str(self.results), "outputs": outputs, "models": models}
        planned = {label: {"identity": job.identity, "code": job.code} for label, job in jobs.items()}
        return Spec(
            stage="publish",
            name=experiment.experiment,
            store=self.store,
            identity={"jobs": {label: job.key for label, job in jobs.items()}, **arguments},
            code=self._code.digests(["pipeline.stages.publish"], _NEVER_KEYED),
            arguments=arguments | {"planned": planned},
            inputs={label: job.folder for label, job in jobs.items()},
            after=[job.label for job in self.jobs.values()],
        )


def _measure(source: Source) -> dict[str, Any]:
    count = 0

    def counted() -> Iterator[dict[str, Any]]:
        nonlocal count
        for row in examples(source):
            count += 1
            yield row

    return {"columns": digest(counted()), "rows": count}


def _with_seed(name: str, seed: int, seeds: Collection[int]) -> str:
    return f"{name}@{seed}" if len(seeds) > 1 else name
