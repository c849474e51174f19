"""What the Snakefile calls.

Snakemake deletes a job's outputs before it starts, and its own rerun triggers miss ordinary
changes. So it sees only empty markers, which planning makes agree with the store.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.pipeline.plan import Plan
from amr2text.pipeline.spec import JOBS, Spec
from amr2text.pipeline.stages.publish import is_published
from amr2text.pipeline.store import is_done, write_json
from amr2text.settings.load import load_experiment


def prepare(files: Sequence[str | Path], overrides: Mapping[str, Any]) -> str:
    """Plan an experiment, freeze its specs, and give the marker that stands for its results."""
    try:
        plan = Plan(load_experiment([Path(file).expanduser() for file in files], overrides))
        for spec in plan.jobs.values():
            _freeze(spec, done=is_published(spec) if spec is plan.publish else is_done(spec.folder))
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        raise SystemExit(1) from None
    return str(plan.publish.marker)


def _freeze(spec: Spec, *, done: bool) -> None:
    """A job that is done waits for nothing, so that no other job's marker can make it run again."""
    write_json(spec.path, spec.model_dump(mode="json", exclude={"after"} if done else None))
    if done:
        spec.marker.touch()
    else:
        spec.marker.unlink(missing_ok=True)


def marker(stage: str) -> str:
    """The pattern of a stage's markers."""
    return str(JOBS / stage / "{job}.done")


def upstream(stage: str) -> Callable[[Any], list[str]]:
    """An input function: the markers that a job of this stage waits for."""
    return lambda wildcards: list(map(str, Spec.read(JOBS / stage / f"{wildcards.job}.json").after))
