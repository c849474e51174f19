"""Runs one job: `python -m amr2text.pipeline.job MARKER LOG [--on-cluster]`."""

import errno
import importlib
import logging
import os
import platform
import sys
import time
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.pipeline.claims import claim
from amr2text.pipeline.code import Code
from amr2text.pipeline.devices import MissingGpu, devices_for
from amr2text.pipeline.signals import interrupt_once
from amr2text.pipeline.spec import ALIVE, Spec
from amr2text.pipeline.store import content_hash, fill, is_done, is_locked, shared_with_group
from amr2text.process import bound_kernel_cache, quiet_libraries, reuse_memory

_LIBRARIES = (
    *("torch", "transformers", "accelerate", "peft", "tokenizers", "amrlib"),
    *("penman", "sacrebleu", "smatch", "numpy", "scipy", "pyarrow"),
)
_UNSTORED = ("fetch", "wait", "publish")
_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]

log = logging.getLogger("amr2text.job")


def run_job(spec: Spec, *, on_cluster: bool = False, orphaned: bool = False) -> None:
    """Do a job, unless the store has its result.

    A job is `orphaned` if its Snakemake was killed while it was queued. Later runs could not know of it.
    """
    if spec.stage in _UNSTORED:
        _stage(spec).run(spec)
        return
    with shared_with_group(spec.store), claim(spec.store, [spec.folder, *spec.inputs.values()]) as others:
        if orphaned and any(spec.key in other.keys for other in others):
            raise UserError("This job's run was killed, and another run has taken the job over.")
        fill(spec.folder, partial(_run_stage, spec, on_cluster))


def _stage(spec: Spec) -> Any:
    return importlib.import_module(f"amr2text.pipeline.stages.{spec.stage}")


def _run_stage(spec: Spec, on_cluster: bool) -> dict[str, Any]:
    with devices_for(spec, on_cluster=on_cluster) as device:  # which may wait for hours
        _require_unchanged(spec)
        if spec.needs.gpus:
            log.info("On %s, with: %s", platform.node(), device)
        started = time.monotonic()
        outcome = _stage(spec).run(spec)
    seconds = round(time.monotonic() - started, 1)
    log.info("Done in %s s: %s", seconds, spec.folder)
    versions = {name: version(name) for name in _LIBRARIES if name in sys.modules}
    return {
        "outcome": outcome,
        "seconds": seconds,
        "environment": {"python": platform.python_version(), **versions, "device": device},
        "spec": spec.model_dump(mode="json", include={"stage", "identity", "code"}),
    }


def _require_unchanged(spec: Spec) -> None:
    code = Code()
    if edited := [module for module, digest in spec.code.items() if code.digest(module) != digest]:
        raise UserError(f"{', '.join(edited)} changed after this run was planned. Start the run again.")
    if gone := [folder for folder in spec.inputs.values() if not is_done(folder)]:
        raise UserError(f"{gone[0]} was deleted after this run was planned. Start the run again.")
    for path, planned in spec.outside.items():
        if content_hash(spec.store, path) != planned:
            raise UserError(
                f"{path} changed after this run was planned. Start the run again. If a parser's command "
                "writes to it, list what the command reads under `depends`."
            )


def _lack_of_room(error: BaseException | None) -> str | None:
    """torch, safetensors and pyarrow each report a full disk with an error of their own."""
    if error is None:
        return None
    return next((words for words in _NO_ROOM if words in str(error)), None) or _lack_of_room(
        error.__context__
    )


def main(marker: Path, log_file: Path, *, on_cluster: bool) -> int:
    spec = Spec.read(marker.with_suffix(".json"))
    handlers: list[logging.Handler] = [
        logging.StreamHandler(),
        logging.FileHandler(log_file, encoding="utf-8"),
    ]
    logging.basicConfig(format=f"{spec.stage} {spec.name}: %(message)s", handlers=handlers)
    logging.getLogger("amr2text").setLevel(logging.INFO)
    if (hopeless := marker.with_suffix(".failed")).exists():
        log.error("%s", hopeless.read_text("utf-8"))
        return 1
    quiet_libraries()
    reuse_memory()
    interrupt_once()
    if threads := os.environ.get("OMP_NUM_THREADS"):  # Snakemake's `threads`, which torch and pyarrow obey
        os.environ["RAYON_NUM_THREADS"] = threads
    if spec.stage in ("train", "bertscore"):
        os.environ["HF_HUB_OFFLINE"] = "1"  # without a network, each look at the hub would time out
    if spec.stage != "train":
        bound_kernel_cache()
    try:
        run_job(spec, on_cluster=on_cluster, orphaned=not is_locked(marker.parent.parent / ALIVE))
        marker.touch()
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if words := _lack_of_room(error):
            error = UserError(f"{words}. Make room, as with `amr2text prune`, and start the run again.")
        if isinstance(error, UserError | OSError):
            log.error("%s", error)
        else:
            log.exception("The job failed for a reason that amr2text does not know. Please report this.")
        if isinstance(error, UserError) and not isinstance(error, MissingGpu) and spec.needs.gpus:
            with suppress(OSError):
                hopeless.write_text(str(error), "utf-8")  # so that no retry takes a GPU
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), on_cluster="--on-cluster" in sys.argv[3:]))
