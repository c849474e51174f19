"""What the Snakefile calls.

Snakemake deletes a job's outputs before it starts, and its own rerun triggers miss ordinary
changes. So it is shown only the jobs that the store lacks, each with an empty marker as its output.
"""

import atexit
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.pipeline import cluster
from amr2text.pipeline.code import PACKAGE
from amr2text.pipeline.devices import local_gpus
from amr2text.pipeline.plan import Plan
from amr2text.pipeline.results import RUN, holds
from amr2text.pipeline.run import RUNS, SITE, frozen
from amr2text.pipeline.spec import Needs, Spec
from amr2text.pipeline.stages import publish
from amr2text.pipeline.store import key_of
from amr2text.settings.load import load_experiment, load_site
from amr2text.settings.site import Site

_SITE_FILE = Path("slurm", "site.yaml")
_read_spec = cache(Spec.read)


class Rules:
    """Gives each rule its files, threads, resources and command.

    Only Snakemake's main process plans. On a cluster, each job's process reads the frozen specs.
    """

    def __init__(self, workflow: Any) -> None:
        self._workflow, self._root = workflow, Path(workflow.basedir)
        self.environment = str(self._root / "envs" / "amr2text.yaml")
        self.targets: list[str] = []
        self._folder: Path | None = None
        """The run's frozen specs, unless there is nothing to do."""
        if workflow.is_main_process:
            with _without_traceback():
                self._prepare()

    def _prepare(self) -> None:
        # A config replaces config.yaml. `make run` names it in the environment, because Snakemake
        # reads a --configfile before we can, and reports bad YAML without its line.
        default = os.environ.get("AMR2TEXT_CONFIG", self._root / "config.yaml")
        files = [Path(file).expanduser() for file in self._workflow.overwrite_configfiles or [default]]
        self._plan = plan = Plan(load_experiment(files, self._workflow.config_settings.config))
        self._workflow.config_settings.configfiles = []  # else each queued job would read them again
        if holds(plan.results, plan.publish.key):
            publish.register(plan.publish)
            self.targets = [str(plan.results / RUN)]
            return
        site = load_site(_SITE_FILE if _SITE_FILE.exists() else self._root / _SITE_FILE)
        until_exit = ExitStack()
        atexit.register(until_exit.close)
        self._folder = until_exit.enter_context(frozen(plan, site))
        self.targets = [str(self._folder / f"{plan.publish.label}.done")]

    def on_start(self) -> None:
        if self._folder is None:  # --forceall starts even then
            return
        with _without_traceback():
            publish.begin(self._plan.publish)
        if self._workflow.non_local_exec:
            cluster.retry_lost_jobs()

    def on_error(self) -> None:
        """One failed variant does not hold back the results of the others."""
        if self._folder is None:
            return
        with _without_traceback():
            publish.run(self._plan.publish)
            for log in sorted(Path("logs", self._folder.name).glob("*/*.log")):
                if not (self._folder / log.parent.name / log.name).with_suffix(".done").exists():
                    last_words = log.read_text("utf-8").splitlines()[-1:]
                    print(f"Failed, see {log}", *last_words, sep="\n  ", file=sys.stderr)

    @property
    def command(self) -> str:
        python = [sys.executable]
        if any(method.name == "CONDA" for method in self._workflow.deployment_settings.deployment_method):
            python = ["env", f"PYTHONPATH={_package_alone()}", "python"]  # the environment's own
        program = shlex.join(python).replace("{", "{{").replace("}", "}}")
        where = " --on-cluster" if self._workflow.remote_exec else ""
        return f"{program} -m amr2text.pipeline.job {{output:q}} {{log:q}}{where}"

    def marker(self, stage: str) -> str:
        return f"{RUNS}/{{run,[^/]+}}/{stage}/{{job,[^/]+}}.done"

    def log(self, stage: str) -> str:
        return f"logs/{{run}}/{stage}/{{job}}.log"

    def upstream(self, stage: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: [
            f"{RUNS}/{wildcards.run}/{label}.done" for label in _read_spec(_path(stage, wildcards)).after
        ]

    def threads(self, stage: str) -> Callable[[Any], int]:
        def count(wildcards: Any) -> int:
            gpus = _needs(stage, wildcards).gpus
            if self._workflow.non_local_exec or self._workflow.remote_exec:
                return max(1, gpus * _site(wildcards.run).threads)
            cores = self._workflow.global_resources["_cores"].value or 1
            devices = 0 if _read_spec(_path(stage, wildcards)).device == "cpu" else len(local_gpus())
            return max(1, gpus * cores // (devices or 1))

        return count

    def resources(self, stage: str) -> dict[str, Callable[..., Any]]:
        def resource(name: str, wildcards: Any, attempt: int) -> Any:
            needs, device = _needs(stage, wildcards), _read_spec(_path(stage, wildcards)).device
            return cluster.request(needs, _site(wildcards.run), attempt, device).get(name)

        return {name: partial(resource, name) for name in cluster.RESOURCES}


def _package_alone() -> Path:
    """A folder with only this package in it. The one that it is installed in has other libraries too."""
    link = RUNS.absolute() / "path" / key_of(str(PACKAGE)) / PACKAGE.name
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(PACKAGE)
    return link.parent


def _path(stage: str, wildcards: Any) -> Path:
    return Path(RUNS, wildcards.run, stage, f"{wildcards.job}.json")


@cache
def _site(run: str) -> Site:
    return Site.model_validate_json((RUNS / run / SITE).read_bytes())


def _needs(stage: str, wildcards: Any) -> Needs:
    """Snakemake asks again just before it submits. By then the job may have nothing left to do."""
    spec = _read_spec(path := _path(stage, wildcards))
    return Needs(minutes=5) if spec.is_done or path.with_suffix(".failed").exists() else spec.needs


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        raise SystemExit(1) from None
