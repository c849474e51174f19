"""What a job asks of Slurm."""

import math
from typing import Any

from amr2text.pipeline.spec import Needs
from amr2text.settings.site import Site

RESOURCES = (
    *("mem_mb", "runtime", "slurm_partition", "slurm_account"),
    *("nodes", "gpu", "gpu_model", "gres", "constraint", "qos"),
)


def request(needs: Needs, site: Site, attempt: int, device: str = "auto") -> dict[str, int | str | None]:
    """Give Snakemake's resources. Each retry adds half the first memory, and doubles the time."""
    resources: dict[str, int | str | None] = {
        "mem_mb": math.ceil(1000 * min(needs.memory_gb * (attempt + 1) / 2, site.max_memory_gb)),
        "runtime": math.ceil(min(needs.minutes * 2 ** (attempt - 1), 60 * site.max_hours)),
        "slurm_account": site.account,
        "slurm_partition": site.cpu_partition,
    }
    if not needs.gpus or device == "cpu" or site.gpu_request == "none":
        return resources
    resources |= {
        "slurm_partition": site.gpu_partition,
        "nodes": 1,
        "constraint": site.gpu_constraint,
        "qos": site.gpu_qos,
    }
    if site.gpu_request == "gres":
        return resources | {"gres": ":".join(filter(None, ["gpu", site.gpu_type, str(needs.gpus)]))}
    return resources | {"gpu": needs.gpus, "gpu_model": site.gpu_type}


def retry_lost_jobs() -> None:
    """Have Snakemake retry two kinds of job for which its Slurm plugin (2.8) would wait for ever.

    One was preempted and not requeued. The other left `squeue` between two polls.
    """
    import snakemake_executor_plugin_slurm as plugin

    query, check, active = plugin.query_job_status, plugin.Executor.check_active_jobs, list[str]()

    def noting(executor: Any, jobs: list[Any]) -> Any:
        active[:] = [job.external_jobid for job in jobs]
        return check(executor, jobs)

    async def corrected(command: str, logger: Any) -> Any:
        states, seconds = await query(command, logger)
        if states is not None and command.startswith("squeue"):
            states = {job: states.get(job, "CANCELLED").replace("PREEMPTED", "CANCELLED") for job in active}
        return states, seconds

    plugin.query_job_status, plugin.Executor.check_active_jobs = corrected, noting
