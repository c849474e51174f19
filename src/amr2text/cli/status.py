"""`amr2text status`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from amr2text.errors import UserError


def status(
    config: Annotated[Path, typer.Argument(help="The experiment's config.")] = Path("config.yaml"),
    values: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    value: Annotated[
        str | None, typer.Option("--config", metavar="KEY=VALUE...", help="Single values, as for `run`.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say which jobs a run would do, and why.

    \b
    Examples:
      amr2text status
      amr2text status mine.yaml --json
      amr2text status mine.yaml --config skip_invalid=true
    """
    from amr2text.pipeline.plan import Plan
    from amr2text.pipeline.results import holds
    from amr2text.pipeline.status import drift, pending
    from amr2text.settings.load import load_experiment

    words = [*filter(None, [value]), *(values or ())]
    if value and "=" in str(config) and not config.exists():  # a second value, and no file
        config, words = Path("config.yaml"), [*words, str(config)]
    plan = Plan(load_experiment([config], _overrides(words) if words else None))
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


def _overrides(words: list[str]) -> Any:
    from snakemake.cli import parse_config  # slow to import

    try:
        return parse_config(words)
    except ValueError as error:
        raise UserError(f"{' '.join(words)}: {error}") from None
