"""What differs from one Slurm cluster to the next: `slurm/site.yaml`."""

import re
from typing import Literal

from pydantic import Field, field_validator

from amr2text.settings.base import Settings


class Site(Settings):
    account: str | None = None
    """By default, Slurm's choice."""
    cpu_partition: str | None = None
    """By default, the cluster's default partition."""
    gpu_partition: str | None = None
    gpu_request: Literal["gpus", "gres", "none"] = "gpus"
    """Ask with `--gpus`, with `--gres`, or not at all."""
    gpu_type: str | None = None
    gpu_constraint: str | None = None
    """Features that a GPU job's node must have, as for `--constraint`."""
    gpu_qos: str | None = None
    threads: int = Field(default=4, ge=1)
    """CPU cores for each GPU."""
    max_hours: float = Field(default=24, gt=0)
    """No job asks for longer."""
    max_memory_gb: float = Field(default=60, gt=0)
    """No job asks for more."""

    @field_validator("gpu_type")
    @classmethod
    def _the_plugin_takes_it(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[\w.]+", name, re.ASCII):
            raise ValueError(
                "Snakemake's Slurm plugin takes only letters, digits, _ and . here. "
                "Choose such GPUs by `gpu_partition` or `gpu_constraint`"
            )
        return name
