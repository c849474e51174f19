"""The jobs of the costly metrics. Each is keyed on its own settings alone, so none reruns for another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from amr2text.metrics.meteor import PARAPHRASES, find_jar
from amr2text.metrics.protocols import BY_NAME
from amr2text.pipeline import needs
from amr2text.pipeline.outside import OutsideInputs
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs
from amr2text.pipeline.planning.models import Models, PlannedParser
from amr2text.pipeline.spec import Needs, Spec
from amr2text.pipeline.store import content_hash, key_of
from amr2text.settings.corpus import Split
from amr2text.settings.evaluation import BertScoreSettings
from amr2text.settings.rescoring import RescoreSettings

_OVERLAP_CODE = {"metrics.bleu", "metrics.chrf"}
"""The protocols import these, and no costly metric runs them."""


@dataclass(frozen=True)
class PlannedOutput:
    """The sentences of one system, seed and split."""

    name: str
    split: Split
    parts: Mapping[str, Spec]
    """The jobs that give its k-best lists, by role."""
    rescore: RescoreSettings | None = None

    @property
    def keys(self) -> dict[str, str]:
        return {role: job.key for role, job in self.parts.items()}


class Costly:
    def __init__(self, jobs: Jobs, data: Data, models: Models) -> None:
        self._jobs, self._data, self._models = jobs, data, models
        self._settings = jobs.experiment.evaluate
        self._protocol = BY_NAME[self._settings.protocol]

    def same_parser(self, output: PlannedOutput) -> bool:
        """Whether the evaluating parser also rescored this output. A copy of its folder goes unnoticed."""
        if output.rescore is None or output.rescore.parser is None or self._settings.parser is None:
            return False
        rescoring = self._models.parser(output.rescore.parser, self._jobs.outside())
        return bool(rescoring.identity == self._parser[0].identity)

    def of_meaning(self, output: PlannedOutput) -> Iterator[Spec]:
        if self._settings.parser is not None:
            yield self._parse_back(output)

    def of_wording(self, output: PlannedOutput) -> Iterator[Spec]:
        if self._settings.with_meteor:
            yield self._meteor(output)
        if encoder := self._settings.encoder:
            yield self._bertscore(output, encoder)

    @cached_property
    def _parser(self) -> tuple[PlannedParser, OutsideInputs]:
        assert self._settings.parser is not None
        outside = self._jobs.outside()
        return self._models.parser(self._settings.parser, outside), outside

    def _parse_back(self, output: PlannedOutput) -> Spec:
        parser, outside = self._parser
        arguments = self._settings.model_dump(mode="json", include={"parser"})
        weights = (output.rescore and output.rescore.weights) or {}
        reuse = bool(weights.get("smatch")) and self.same_parser(output)  # rescoring has parsed it already
        identity = {"parser": parser.identity, "reuse": reuse}
        parsing = needs.for_decoding(parser.parameters, self._data.rows(output.split))
        return self._jobs.add(
            "parse_back",
            output.name,
            {"candidates": output.keys, "data": self._data.digests(output.split, "graph"), **identity},
            {**output.parts, "shards": self._data.shards[output.split], **parser.upstream},
            families=[parser.family],
            without=parser.without,
            arguments=arguments | {"reuse": reuse, "signed": key_of(parser.identity)[:8]},
            outside=outside.hashes,
            needs=Needs() if reuse else parsing,
        )

    def _meteor(self, output: PlannedOutput) -> Spec:
        jar = find_jar(self._settings.meteor_jar)
        hashes = {path: content_hash(self._jobs.store, path) for path in (jar, jar.parent / PARAPHRASES)}
        identity = dict(zip(("jar", "paraphrases"), hashes.values(), strict=True))
        memory_and_time = Needs(memory_gb=3, minutes=10 + self._data.rows(output.split) / 1000)
        return self._add("meteor", output, identity, {"jar": str(jar)}, outside=hashes, needs=memory_and_time)

    def _bertscore(self, output: PlannedOutput, encoder: BertScoreSettings) -> Spec:
        outside, layer = self._jobs.outside(), {"layer": encoder.chosen_layer}
        for_job, for_key = outside.backbone(encoder)
        return self._add(
            "bertscore",
            output,
            {"encoder": for_key | layer},
            {"encoder": for_job | layer},
            outside=outside.hashes,
            backbones=outside.commits,
            needs=needs.for_decoding(needs.UNKNOWN_PARSER, self._data.rows(output.split)),  # a large RoBERTa
        )

    def _add(
        self,
        stage: str,
        output: PlannedOutput,
        identity: dict[str, Any],
        arguments: dict[str, Any],
        **fields: Any,
    ) -> Spec:
        """Add the job of a metric that reads text, which the protocol prepares."""
        protocol = {"protocol": self._protocol.name}
        data = self._data.digests(output.split, self._protocol.column)
        return self._jobs.add(
            stage,
            output.name,
            {"candidates": output.keys, "data": data, **protocol, **identity},
            {**output.parts, "shards": self._data.shards[output.split]},
            without=_OVERLAP_CODE,
            arguments=protocol | arguments,
            **fields,
        )
