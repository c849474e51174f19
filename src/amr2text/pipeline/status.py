"""What a run would do, and why."""

import json
import platform
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any, cast

from amr2text.pipeline.plan import Plan
from amr2text.pipeline.results import last_run
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import RECORD, is_locked, lock_of, read_json
from amr2text.settings.corpus import Split

_ABSENT = object()


@dataclass(frozen=True)
class Pending:
    job: str
    reasons: list[str]


def pending(plan: Plan) -> list[Pending]:
    """List the jobs that the store lacks, each set against its namesake in the experiment's last run."""
    last = last_run(plan.results)
    waiting = (spec for spec in plan.jobs.values() if not spec.is_done)
    return [Pending(spec.label, list(_reasons(plan, spec, last))) for spec in waiting]


def _reasons(plan: Plan, spec: Spec, last: Mapping[str, Any]) -> Iterator[str]:
    before = last["planned"].get(spec.label)
    if is_locked(lock_of(spec.folder)):
        yield "it is running now"
    elif spec.scratch.is_dir() and any(spec.scratch.iterdir()):
        yield "it was interrupted, and will go on from what it saved"
    elif before is None:
        yield "it is new"
    elif changes := list(_changes(plan, spec, before)):
        yield from dict.fromkeys(changes)
    else:
        yield "its folder has left the store" if spec.label in last["jobs"] else "it has not finished yet"


def _changes(plan: Plan, spec: Spec, before: Mapping[str, Any]) -> Iterator[str]:
    files = {digest: path for path, digest in spec.outside.items()}
    for place, old, new in _differences(before["identity"], spec.identity):
        if place[0] == "data":
            source = plan.sources[cast("Split", place[1])]
            yield f"the {source.split} split changed: {', '.join(map(str, source.files))}"
        elif isinstance(new, str) and new in plan.jobs:
            yield f"{plan.jobs[new].label} changed"
        elif isinstance(new, str) and new in files:
            yield f"{files[new]} changed"
        else:
            yield f"{'.'.join(place).removeprefix('settings.')}: {_shown(old)} -> {_shown(new)}"
    modules = [place[0] for place, _, _ in _differences(before["code"], spec.code)]
    if modules:
        yield "the code changed: " + ", ".join(f"{module.replace('.', '/')}.py" for module in modules)


def _differences(
    old: Any, new: Any, place: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(old.get(key, _ABSENT), new.get(key, _ABSENT), (*place, key))
    else:
        yield place, old, new


def _shown(value: Any) -> str:
    return "nothing" if value is _ABSENT else json.dumps(value, ensure_ascii=False)


def drift(plan: Plan) -> list[str]:
    """Say where finished jobs ran with other versions than those here, or on different devices."""
    made: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for spec in plan.jobs.values():
        if spec.is_done:
            for name, value in read_json(spec.folder / RECORD)["environment"].items():
                if name != "device" or spec.needs.gpus:
                    made[name, value].append(spec.label)
    notes = []
    for (name, value), jobs in sorted(made.items()):
        who = jobs[0] if len(jobs) == 1 else f"{jobs[0]} and {len(jobs) - 1} more"
        if name != "device" and value != installed(name):
            notes.append(f"{who} ran with {name} {value}; here it is {installed(name)}.")
        elif name == "device" and sum(other == "device" for other, _ in made) > 1:
            notes.append(f"{who} ran on: {value}.")
    return notes


@cache
def installed(library: str) -> str:
    try:
        return platform.python_version() if library == "python" else version(library)
    except PackageNotFoundError:
        return "not installed"
