"""What the Snakefile calls.

Snakemake deletes a job's outputs before it starts, and its own rerun triggers miss ordinary
changes. So it is shown only the jobs that the store lacks, each with an empty marker as its output.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.pipeline.plan import Plan
from amr2text.pipeline.spec import JOBS, Spec
from amr2text.pipeline.stages.publish import RUN, is_published
from amr2text.pipeline.store import is_done, write_json
from amr2text.settings.load import load_experiment


def prepare(files: Sequence[str | Path], overrides: Mapping[str, Any]) -> str:
    """Plan an experiment, freeze its specs, and give the file that stands for its results."""
    try:
        plan = Plan(load_experiment([Path(file).expanduser() for file in files], overrides))
        return str(_freeze(plan))
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        raise SystemExit(1) from None


def _freeze(plan: Plan) -> Path:
    if is_published(plan.publish):
        return Path(plan.publish.arguments["results"]) / RUN
    waiting = [spec for spec in plan.jobs.values() if spec is plan.publish or not is_done(spec.folder)]
    markers = {spec.marker for spec in waiting}
    for spec in waiting:
        after = [str(marker) for marker in spec.after if marker in markers]
        write_json(spec.path, spec.model_dump(mode="json") | {"after": after})
        spec.marker.unlink(missing_ok=True)
    return plan.publish.marker


def marker(stage: str) -> str:
    """The pattern of a stage's markers."""
    return str(JOBS / stage / "{job}.done")


def upstream(stage: str) -> Callable[[Any], list[str]]:
    """An input function: the markers that a job of this stage waits for."""
    return lambda wildcards: list(map(str, Spec.read(JOBS / stage / f"{wildcards.job}.json").after))
