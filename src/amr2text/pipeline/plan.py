"""An experiment's jobs, and the one that publishes them."""

from typing import Any

from amr2text.pipeline.code import PACKAGE, Code
from amr2text.pipeline.planning.data import Data
from amr2text.pipeline.planning.jobs import Jobs
from amr2text.pipeline.planning.models import Models
from amr2text.pipeline.planning.scoring import Scoring
from amr2text.pipeline.planning.systems import Systems
from amr2text.pipeline.published_models import about_model
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import content_hash, shared_with_group
from amr2text.settings.experiment import Experiment

_TEMPLATES = PACKAGE / "report" / "assets"


class Plan:
    def __init__(self, experiment: Experiment, code: Code | None = None) -> None:
        jobs = Jobs(experiment, code or Code())
        self.experiment, self.store, self.results = experiment, jobs.store, jobs.results
        self.jobs = jobs.by_key
        """By key, each after those that it needs."""
        with shared_with_group(self.store):
            data = Data(jobs)
            self.sources = data.sources
            jobs.add("summarise", "corpus", {s: job.key for s, job in data.shards.items()}, data.shards)
            models = Models(jobs, data)
            outputs = list(Scoring(jobs, data, models, Systems(jobs, data, models)).outputs())
            self.publish = _publish(jobs, outputs)


def _publish(jobs: Jobs, outputs: list[dict[str, Any]]) -> Spec:
    labelled = jobs.by_label
    models = [label.removeprefix("train/") for label, job in labelled.items() if job.stage == "train"]
    arguments = {
        "results": str(jobs.results),
        "outputs": [output | {"job": f"evaluate/{output['folder']}.{output['split']}"} for output in outputs],
        "models": {model: about_model(jobs.experiment, model, outputs) for model in models},
        "baseline": jobs.experiment.baseline,
        "protocol": jobs.experiment.evaluate.protocol,
    }
    keys = {label: job.key for label, job in labelled.items()}
    planned = {label: {"identity": job.identity, "code": job.code} for label, job in labelled.items()}
    return Spec(
        stage="publish",
        name=jobs.experiment.experiment,
        store=jobs.store,
        identity={"jobs": keys, "templates": content_hash(jobs.store, _TEMPLATES), **arguments},
        code=jobs.code(["pipeline.stages.publish"]),
        arguments=arguments | {"planned": planned},
        inputs={label: job.folder for label, job in labelled.items()},
        after=[job.label for job in jobs.by_key.values()],
    )
