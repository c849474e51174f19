"""`amr2text status`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer


def status(
    config: Annotated[Path, typer.Argument(help="The experiment's config.")] = Path("config.yaml"),
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say which jobs a run would do, and why.

    \b
    Examples:
      amr2text status
      amr2text status mine.yaml --json
    """
    from amr2text.pipeline.plan import Plan
    from amr2text.pipeline.results import holds
    from amr2text.pipeline.status import drift, pending
    from amr2text.settings.load import load_experiment

    plan = Plan(load_experiment([config]))
    jobs, notes, current = pending(plan), drift(plan), holds(plan.results, plan.publish.key)
    if as_json:
        print(json.dumps({"current": current, "pending": list(map(asdict, jobs)), "notes": notes}))
        return
    for job in [] if current else jobs:
        print(f"{job.job}: {'; '.join(job.reasons)}")
    if current:
        print(f"{plan.results} is current. A run would do nothing.")
    else:
        print(f"A run would do {len(jobs)} of {len(plan.jobs)} jobs, and publish {plan.results}.")
    for note in notes:
        print(note)
