"""Training jobs, the silver data that some need, and parsers wherever they come from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from amr2text.pipeline import needs
from amr2text.pipeline.outside import OutsideInputs
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs, spans, with_seed
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import key_of
from amr2text.settings.backbones import BackboneSettings
from amr2text.settings.corpora import SilverData
from amr2text.settings.model import OWN_CORPUS, ModelSettings
from amr2text.settings.rescoring import AnyParser

_NOT_TRAINING = {
    "amr.files",
    "training.dev",
    "models.shared_prefix",
    "models.folded_beams",
    "models.plain_decoder",
    "models.graph_transformer.stepping",
}
"""The search and the metrics, which only choose a training's best epoch, and the opening of AMR files."""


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


@dataclass(frozen=True)
class _Corpus:
    name: str
    parts: list[Spec]
    """The jobs that give its shards."""
    content: Any
    """What identifies it in a training's key."""
    rows: int
    """At most."""


class Models:
    def __init__(self, jobs: Jobs, data: Data) -> None:
        self._jobs, self._data = jobs, data
        self.parameters: dict[str, int] = {}
        """By the key of the training."""

    def train(self, model: str, seed: int | None = None) -> Spec:
        """Give a model's training with this seed if it has that one, and else with its first."""
        settings = self._jobs.experiment.models[model]
        seed = seed if seed is not None and seed in settings.seeds else settings.seeds[0]
        name = with_seed(model, seed, settings.seeds)
        if job := self._jobs.by_label.get(f"train/{name}"):
            return job
        outside = self._jobs.outside()
        arguments, keyed = outside.model(settings.model_copy(update={"seeds": (seed,)}))
        upstream = {"train": self._data.shards["train"], "dev": self._data.shards["dev"]}
        data = self._data.digests("dev", "graph", "sentence", settings.input)
        if OWN_CORPUS in settings.weights:
            data |= self._data.digests("train", *settings.columns)
        mix, pairs = {}, 0.0
        for number, corpus in enumerate(self._mix(settings), 1):
            upstream |= {f"{corpus.name}/{part}": job for part, job in enumerate(corpus.parts)}
            mix[f"corpus {number}"] = {"weight": settings.weights[corpus.name], "content": corpus.content}
            pairs += settings.weights[corpus.name] * corpus.rows
        if settings.start:
            upstream["start"] = self.train(settings.start, seed)
        keyed = keyed | {"mix": mix, "start": settings.start and upstream["start"].key}  # no names
        job = self._jobs.add(
            "train",
            name,
            {"settings": keyed, "data": data},
            upstream,
            families=[settings.family],
            using=_optional_code(settings),
            without=_NOT_TRAINING,
            arguments=arguments | {"train": dict(settings.train)},  # with the settings that no key holds
            outside=outside.hashes,
            backbones=outside.commits,
            needs=needs.for_training(
                outside.parameters, settings.train, round(pairs * len(settings.forms)), self._data.rows("dev")
            ),
        )
        self.parameters[job.key] = outside.parameters
        return job

    def parser(self, parser: AnyParser, outside: OutsideInputs) -> PlannedParser:
        if isinstance(parser, str):
            job = self.train(parser)
            return PlannedParser(job.key, {"parser": job}, job.arguments["family"], self.parameters[job.key])
        identity, family = outside.parser(parser)
        return PlannedParser(identity, {}, family, needs.UNKNOWN_PARSER)

    def _mix(self, reader: ModelSettings) -> list[_Corpus]:
        """The experiment's own corpus, then the others by content, so that a name decides nothing."""
        own = [_Corpus(OWN_CORPUS, [], None, self._data.rows("train"))] * (OWN_CORPUS in reader.weights)
        more = (self._more(name, reader) for name in reader.weights if name != OWN_CORPUS)
        return own + sorted(more, key=lambda corpus: (key_of(corpus.content), reader.weights[corpus.name]))

    def _more(self, name: str, reader: ModelSettings) -> _Corpus:
        settings, gathered = self._jobs.experiment.corpora[name], self._data.more(name)
        corpus = gathered.identity["corpus"]
        if isinstance(settings, SilverData):
            parts = list(self._silver(name, settings, gathered))
            whatever_the_parts = {key: value for key, value in parts[0].identity.items() if key != "span"}
            return _Corpus(name, parts, whatever_the_parts | {"code": key_of(parts[0].code)}, corpus["rows"])
        content = {column: corpus["columns"][column] for column in reader.columns}
        return _Corpus(name, [gathered], content, corpus["rows"])

    def _silver(self, name: str, settings: SilverData, text: Spec) -> Iterator[Spec]:
        outside, corpus = self._jobs.outside(), text.identity["corpus"]
        parser = self.parser(settings.parser, outside)
        upstream, families, parameters = {"text": text} | parser.upstream, [parser.family], parser.parameters
        identity = {"parser": parser.identity, "text": corpus["columns"]["sentence"]}
        if settings.generator:
            upstream["generator"] = generator = self.train(settings.generator)
            identity |= {"generator": generator.key, "least_chrf": settings.least_chrf}
            families.append(generator.arguments["family"])
            parameters += self.parameters[generator.key]
        for part, span in spans(name, corpus["rows"], settings.sentences_per_job):
            yield self._jobs.add(
                "silver",
                part,
                identity | {"span": [span.start, span.stop]},
                upstream,
                families=families,
                without={*parser.without, "corpus.sources", "corpus.ldc"},
                arguments={"silver": settings.model_dump(mode="json"), "span": [span.start, span.stop]},
                outside=outside.hashes,
                needs=needs.for_decoding(parameters, len(span)),
            )


def _optional_code(settings: ModelSettings) -> Iterator[str]:
    if settings.augment.is_on:
        yield "training.augment"
    if isinstance(settings, BackboneSettings) and settings.lora:
        yield "models.lora"
    if isinstance(settings, BackboneSettings) and settings.reconstructs:
        yield "models.node_heads"
