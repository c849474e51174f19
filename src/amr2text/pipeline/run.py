"""One run of a plan: the jobs that it has to do, frozen in a folder of its own."""

import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from amr2text.pipeline.claims import Claim, claim
from amr2text.pipeline.plan import Plan
from amr2text.pipeline.spec import ALIVE, Spec
from amr2text.settings.site import Site

RUNS = Path(".amr2text")
"""A folder a run, with its specs and the markers that Snakemake sees in place of the store's files."""
SITE = "site.json"


@contextmanager
def frozen(plan: Plan, site: Site) -> Iterator[Path]:
    """Claim a plan's keys, and give the folder with the specs of the jobs that the store lacks."""
    folder = RUNS / f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{uuid.uuid4().hex[:4]}"
    with claim(plan.store, [spec.folder for spec in plan.jobs.values()]) as earlier:
        try:
            for spec in jobs_to_do(plan, earlier):
                (folder / spec.stage).mkdir(parents=True, exist_ok=True)
                (folder / f"{spec.label}.json").write_text(spec.model_dump_json(), "utf-8")
            (folder / SITE).write_text(site.model_dump_json(), "utf-8")
            with FileLock(folder / ALIVE):
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def jobs_to_do(plan: Plan, earlier: Sequence[Claim] = ()) -> Iterator[Spec]:
    """Give what the store lacks, with the downloads and waits that must come first, and then publishing."""
    lacking = [spec for spec in plan.jobs.values() if not spec.is_done]
    labels = {spec.label for spec in lacking}
    for name, commit in sorted({pair for spec in lacking for pair in spec.backbones.items()}):
        yield Spec(stage="fetch", name=_short(name, commit), store=plan.store, backbones={name: commit})
    for spec in [*lacking, plan.publish]:
        after = [label for label in spec.after if label in labels]
        after += [f"fetch/{_short(*pair)}" for pair in spec.backbones.items()]
        if spec.needs.gpus and (rivals := [other for other in earlier if spec.key in other.keys]):
            wait = Spec(
                stage="wait",
                name=f"{spec.stage}.{spec.name}",
                store=plan.store,
                arguments={"claims": [str(rival.lock) for rival in rivals], "who": rivals[0].who},
                inputs={"job": spec.folder},
                after=after,
            )
            yield wait
            after = [wait.label]
        yield spec.model_copy(update={"after": after})


def _short(name: str, commit: str) -> str:
    return f"{name.replace('/', '--')}.{commit[:8]}"
