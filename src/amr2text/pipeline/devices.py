"""Gives a job its GPUs. All of this happens before the job first uses torch."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from amr2text.errors import UserError
from amr2text.pipeline.spec import Spec

_VISIBLE = "CUDA_VISIBLE_DEVICES"


class MissingGpu(UserError):
    """Unlike other faults, this one may be gone on another node."""


@cache
def local_gpus() -> dict[str, str]:
    """Map the name by which CUDA takes each visible GPU to one that is the same in every process."""
    if shutil.which("nvidia-smi") is None:
        return {}
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False).stdout
    uuids = dict(re.findall(r"(?m)^GPU (\d+):.*UUID: ([\w-]+)", listing))
    names = os.environ[_VISIBLE].split(",") if uuids and _VISIBLE in os.environ else uuids.values()
    return {name: uuids.get(name, name) for name in names if name not in ("", "-1")}


@contextmanager
def devices_for(spec: Spec, *, on_cluster: bool) -> Iterator[str]:
    """Hold the job's GPUs, and give the name of its device."""
    wanted = spec.needs.gpus
    if not wanted:
        yield "cpu"
    elif spec.device == "cpu" or not (on_cluster or local_gpus()):
        os.environ[_VISIBLE] = ""
        yield "cpu"
    elif on_cluster:
        yield _checked(wanted)
    else:
        with reserved(wanted) as names:
            os.environ[_VISIBLE] = ",".join(names)
            yield _checked(wanted)


@contextmanager
def reserved(count: int) -> Iterator[list[str]]:
    """Wait for GPUs of this machine on which the user has no other job, from any run."""
    if count > len(local_gpus()):
        raise UserError(f"train.gpus is {count}, but this machine has {len(local_gpus())}. Lower it.")
    while True:
        with ExitStack() as held:
            names = []
            for name, uuid in local_gpus().items():
                lock = Path(tempfile.gettempdir(), f"amr2text-{os.getuid()}-{uuid.replace('/', '-')}.lock")
                with suppress(Timeout):
                    held.enter_context(FileLock(lock, blocking=False))
                    names.append(name)
                if len(names) == count:
                    yield names
                    return
        time.sleep(0.2)


def _checked(count: int) -> str:
    import torch

    try:
        if (found := torch.cuda.device_count()) < count:
            raise RuntimeError(f"it finds {found}" if torch.version.cuda else "it is a build without CUDA")
        torch.ones(1, device="cuda").sum().item()  # fails if this build has no kernels for the card
    except RuntimeError as error:
        raise MissingGpu(
            f"This job is for {count} GPU{'s' * (count > 1)}, but torch {torch.__version__} cannot use "
            f"that many: {error}. See docs/cluster.md, or set `device: cpu` in the config."
        ) from error
    return str(torch.cuda.get_device_name())
