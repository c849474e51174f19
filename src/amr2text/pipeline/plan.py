"""From an experiment to its jobs. This is where each key is decided.

A key must never miss a change that matters, and must not retrain for one that does not.
"""

from collections.abc import Collection, Mapping
from importlib.metadata import version
from typing import Any

from amr2text.corpus.digest import digest
from amr2text.corpus.examples import examples
from amr2text.corpus.sources import Source, locate
from amr2text.errors import UserError
from amr2text.pipeline.code import Code
from amr2text.pipeline.outside import OutsideInputs
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import content_hash, remembered
from amr2text.settings.corpus import Split
from amr2text.settings.experiment import Experiment, SystemSettings
from amr2text.settings.rescoring import RescoreSettings

_NEVER_KEYED = {"errors", "settings", "pipeline.spec", "pipeline.store", "models.registry"}
"""Settings count by their values, and the rest decides no output."""
_NOT_TRAINING = {
    "training.dev",
    "models.shared_prefix",
    "models.folded_beams",
    "models.graph_transformer.stepping",
}
"""The search and the metrics, which only choose a training's best epoch."""


class Plan:
    """The jobs of an experiment, each after those that it needs. The last one publishes the results."""

    def __init__(self, experiment: Experiment, code: Code | None = None) -> None:
        self.experiment = experiment
        self.store = experiment.store.absolute()
        self._results = (experiment.results / experiment.experiment).absolute()
        self.jobs: dict[str, Spec] = {}
        self._code = code or Code()
        self._trained: dict[str, Spec] = {}  # by published name
        sources = locate(
            experiment.corpus,
            cache=self.store / "corpora",
            downloads=experiment.downloads,
            skip_invalid=experiment.skip_invalid,
        )
        self._digests = self._read_corpus(sources)
        self._shards = {split: self._shard(source) for split, source in sources.items()}
        self.publish = self._publish()

    def _add(
        self,
        stage: str,
        name: str,
        identity: dict[str, Any],
        arguments: dict[str, Any],
        needs: Mapping[Any, Spec],
        outside: OutsideInputs | None = None,
        *,
        family: str | None = None,
        without: Collection[str] = (),
    ) -> Spec:
        """Add a job, unless one with its key is there already."""
        roots = [f"pipeline.stages.{stage}", *([f"models.{family}"] if family else [])]
        spec = Spec(
            stage=stage,
            name=name,
            store=self.store,
            identity=identity,
            code=self._code.digests(roots, {*_NEVER_KEYED, *without}),
            arguments=arguments,
            inputs={role: job.folder for role, job in needs.items()},
            outside=outside.hashes if outside else {},
            after=[job.marker for job in needs.values()],
        )
        return self.jobs.setdefault(spec.key, spec)

    def _read_corpus(self, sources: Mapping[Split, Source]) -> dict[Split, dict[str, str]]:
        """Digest each column of each split. The bad graphs of all splits are reported together."""
        digests, faults = {}, []
        for split, source in sources.items():
            try:
                digests[split] = self._read_split(source)
            except UserError as error:
                faults.append(str(error))
        if faults:
            raise UserError("\n".join(faults))
        return digests

    def _read_split(self, source: Source) -> Any:
        identity = [
            source.model_dump(mode="json"),
            [content_hash(self.store, path) for path in source.files],
            self._code.digests(["corpus.examples", "corpus.digest"], _NEVER_KEYED),
        ]
        return remembered(self.store, "digests", identity, lambda: digest(examples(source)))

    def _columns(self, split: Split, *columns: str) -> dict[str, str]:
        return {column: self._digests[split][column] for column in columns}

    def _shard(self, source: Source) -> Spec:
        identity = {"columns": self._digests[source.split], "release": [source.release, source.expected]}
        # The digests stand for all the code that makes the rows.
        without = {"corpus.examples", "corpus.sources"}
        return self._add("shard", source.split, identity, source.model_dump(mode="json"), {}, without=without)

    def _train(self, model: str, seed: int) -> Spec:
        settings = self.experiment.models[model]
        name = _with_seed(model, seed, settings.seeds)
        if name not in self._trained:
            outside = OutsideInputs(self.store, self._results)
            arguments, keyed = outside.model(settings.model_copy(update={"seeds": (seed,)}))
            identity = {
                "settings": keyed,
                "train": self._columns("train", settings.input, settings.sentence_column),
                "dev": self._columns("dev", "graph", "sentence", settings.input),
            }
            needs = {"train": self._shards["train"], "dev": self._shards["dev"]}
            job = self._add(
                "train",
                name,
                identity,
                arguments,
                needs,
                outside,
                family=settings.family,
                without=_NOT_TRAINING,
            )
            self._trained[name] = job
        return self._trained[name]

    def _generate(self, name: str, system: SystemSettings, seed: int, split: Split) -> Spec:
        model, decode = self._train(system.model, seed), system.decode.model_dump(mode="json")
        identity = {"model": model.key, "decode": decode, "graphs": self._columns(split, "id", "graph")}
        needs = {"model": model, "shards": self._shards[split]}
        return self._add("generate", name, identity, decode, needs, family=model.arguments["family"])

    def _rescore(self, name: str, settings: RescoreSettings, candidates: Spec, split: Split) -> Spec:
        needs = {"candidates": candidates, "shards": self._shards[split]}
        outside = OutsideInputs(self.store, self._results)
        family: str | None
        if isinstance(settings.parser, str):
            model = self.experiment.models[settings.parser]
            needs["parser"] = self._train(settings.parser, model.seeds[0])
            parser, family = needs["parser"].key, model.family
        else:
            parser, family = outside.parser(settings.parser)
        identity = {"candidates": candidates.key, "parser": parser, "smatch": settings.smatch}
        without = () if family else {"decoding.parser"}
        arguments = settings.model_dump(mode="json")
        return self._add("rescore", name, identity, arguments, needs, outside, family=family, without=without)

    def _evaluate(self, name: str, candidates: Spec, split: Split) -> Spec:
        identity = {
            "candidates": candidates.key,
            "references": self._columns(split, "sentence"),
            "sacrebleu": version("sacrebleu"),
        }
        return self._add(
            "evaluate", name, identity, {}, {"candidates": candidates, "shards": self._shards[split]}
        )

    def _publish(self) -> Spec:
        experiment = self.experiment
        summary = self._add(
            "summarise", "corpus", {s: job.key for s, job in self._shards.items()}, {}, self._shards
        )
        needs, outputs = {"corpus": summary}, []
        for system_name, system in experiment.running.items():
            seeds = experiment.models[system.model].seeds
            for seed in seeds:
                for split in dict.fromkeys(experiment.splits):
                    folder = _with_seed(system_name, seed, seeds)
                    name = f"{folder}.{split}"
                    job = self._generate(name, system, seed, split)
                    if system.rescore:
                        job = self._rescore(name, system.rescore, job, split)
                    needs[f"candidates/{name}"] = job
                    needs[f"scores/{name}"] = self._evaluate(name, job, split)
                    model = _with_seed(system.model, seed, seeds)
                    outputs.append(
                        {
                            "system": system_name,
                            "seed": seed,
                            "split": split,
                            "folder": folder,
                            "model": model,
                        }
                    )
        needs |= {f"models/{name}": job for name, job in self._trained.items()}
        arguments = {"results": str(self._results), "outputs": outputs, "models": list(self._trained)}
        identity = {"jobs": {role: job.key for role, job in needs.items()}, **arguments}
        return self._add("publish", experiment.experiment, identity, arguments, needs)


def _with_seed(name: str, seed: int, seeds: Collection[int]) -> str:
    return f"{name}@{seed}" if len(seeds) > 1 else name
