"""The jobs that score each output: a system's sentences, a text file from elsewhere, or the references."""

import logging
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from amr2text.metrics.hypotheses import read_hypotheses
from amr2text.metrics.protocols import BY_NAME, row_name
from amr2text.pipeline.planning.costly import Costly, PlannedOutput
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs, with_seed
from amr2text.pipeline.planning.models import Models
from amr2text.pipeline.planning.systems import Systems
from amr2text.pipeline.spec import Spec
from amr2text.settings.corpus import Split
from amr2text.settings.evaluation import REFERENCES
from amr2text.settings.rescoring import RescoreSettings

log = logging.getLogger(__name__)


class Scoring:
    def __init__(self, jobs: Jobs, data: Data, models: Models, systems: Systems) -> None:
        self._jobs, self._data, self._systems = jobs, data, systems
        self._costly = Costly(jobs, data, models)
        self._settings, self._splits = jobs.experiment.evaluate, dict.fromkeys(jobs.experiment.splits)
        self._protocols = list(dict.fromkeys([self._settings.protocol, *self._settings.also]))
        self._sacrebleu = version("sacrebleu")

    def outputs(self) -> Iterator[dict[str, Any]]:
        """Add a job `evaluate/<folder>.<split>` for each output, and describe it."""
        self._warn_of_another_release()
        yield from self._of_systems()
        for name, files in self._settings.external.items():
            for split in self._splits:
                if split in files:
                    yield self._output("external", name, split, [self._adopt(name, split, files[split])])
        if self._settings.parser is not None:
            for split in self._splits:
                yield self._output("references", REFERENCES, split, [self._adopt(REFERENCES, split, None)])

    def _of_systems(self) -> Iterator[dict[str, Any]]:
        experiment = self._jobs.experiment
        for name, system in experiment.running.items():
            seeds = experiment.models[system.model].seeds
            for seed in seeds:
                folder, model = with_seed(name, seed, seeds), with_seed(system.model, seed, seeds)
                for split in self._splits:
                    parts = self._systems.candidates(f"{folder}.{split}", system, seed, split)
                    output = self._output("system", name, split, parts, folder, system.rescore)
                    yield output | {"seed": seed, "model": model}

    def _output(
        self,
        kind: str,
        system: str,
        split: Split,
        parts: Iterable[Spec],
        folder: str | None = None,
        rescore: RescoreSettings | None = None,
    ) -> dict[str, Any]:
        folder, roles = folder or system, {f"part{n}": job for n, job in enumerate(parts, 1)}
        output = PlannedOutput(f"{folder}.{split}", split, roles, rescore)
        self._evaluate(output, wording=kind != "references")
        return {
            **{"system": system, "seed": None, "split": split, "folder": folder, "model": None, "kind": kind},
            "same_parser": self._costly.same_parser(output),
            "published": self._published(system, split),
        }

    def _evaluate(self, output: PlannedOutput, *, wording: bool) -> Spec:
        """The references have no `wording` to score: they would be compared with themselves."""
        jobs = [*(self._costly.of_wording(output) if wording else ()), *self._costly.of_meaning(output)]
        costly, protocols = {job.stage: job for job in jobs}, self._protocols if wording else []
        identity = {
            "candidates": output.keys,
            "data": self._data.digests(output.split, "graph", *(BY_NAME[name].column for name in protocols)),
            "protocols": protocols,
            "metrics": {stage: job.key for stage, job in costly.items()},
            "sacrebleu": self._sacrebleu,
        }
        upstream = {**output.parts, "shards": self._data.shards[output.split], **costly}
        arguments = {"protocols": protocols, "costly": list(costly)}
        return self._jobs.add("evaluate", output.name, identity, upstream, arguments=arguments)

    def _adopt(self, name: str, split: Split, file: Path | None) -> Spec:
        """Take a text file as an output, or else the references."""
        outside = self._jobs.outside()
        identity: dict[str, Any] = {"data": self._data.digests(split, "id", *([] if file else ["sentence"]))}
        if file:
            read_hypotheses(file, self._data.rows(split), f"the {split} split")
            identity["file"] = outside.hash(file)
        return self._jobs.add(
            "adopt",
            f"{name}.{split}",
            identity,
            {"shards": self._data.shards[split]},
            arguments={"file": file and str(file.absolute())},
            outside=outside.hashes,
        )

    def _published(self, system: str, split: Split) -> list[dict[str, Any]]:
        release, own = self._data.sources[split].release, self._settings.protocol
        return [
            {"metric": row_name(metric, table.protocol, own), "value": value, "source": table.source}
            for table in self._settings.published
            if (table.release, table.split) == (release, split)
            for metric, value in table.figures.get(system, {}).items()
            if self._is_scored(metric, table.protocol, wording=system != REFERENCES)
        ]

    def _is_scored(self, metric: str, protocol: str, *, wording: bool) -> bool:
        settings = self._settings
        if protocol != settings.protocol:
            return wording and protocol in self._protocols and metric in BY_NAME[protocol].beside
        if metric.startswith("smatch"):
            return settings.parser is not None
        costly = {"meteor": settings.with_meteor, "bertscore": settings.encoder is not None}
        return metric == "flagged" or (wording and costly.get(metric, True))

    def _warn_of_another_release(self) -> None:
        releases = sorted({table.release for table in self._settings.published})
        if releases and (ours := self._data.sources["test"].release) not in releases:
            log.warning(
                "The published figures are for %s, and this corpus is %s. The report will not show them.",
                " and ".join(releases),
                ours or "no LDC release",
            )
