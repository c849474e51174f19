"""Runs one job: `python -m amr2text.pipeline.job MARKER LOG`."""

import importlib
import logging
import platform
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

from amr2text.errors import UserError
from amr2text.pipeline.code import Code
from amr2text.pipeline.spec import Spec
from amr2text.pipeline.stages import publish
from amr2text.pipeline.store import content_hash, fill
from amr2text.quiet import quiet_libraries

_LIBRARIES = ("torch", "transformers", "accelerate", "tokenizers", "penman", "sacrebleu", "scipy", "pyarrow")

log = logging.getLogger("amr2text.job")


def run_job(spec: Spec) -> None:
    """Do a job, unless the store has its result, and leave its marker."""
    if spec.stage == "publish":
        publish.run(spec)  # it runs again whenever the results folder differs
    else:
        fill(spec.folder, partial(_run_stage, spec))
    spec.marker.touch()


def _run_stage(spec: Spec) -> dict[str, Any]:
    code = Code()
    if edited := [module for module, digest in spec.code.items() if code.digest(module) != digest]:
        raise UserError(f"{', '.join(edited)} changed after this run was planned. Start the run again.")
    for path, planned in spec.outside.items():
        if content_hash(spec.store, path) != planned:
            raise UserError(
                f"{path} changed after this run was planned. Start the run again. If a parser's command "
                "writes to it, list what the command reads under `depends`."
            )
    started = time.monotonic()
    outcome = importlib.import_module(f"amr2text.pipeline.stages.{spec.stage}").run(spec)
    seconds = round(time.monotonic() - started, 1)
    log.info("Done in %s s: %s", seconds, spec.folder)
    return {
        "outcome": outcome,
        "seconds": seconds,
        "environment": _environment(),
        "spec": spec.model_dump(mode="json", include={"stage", "identity", "code"}),
    }


def _environment() -> dict[str, str]:
    """The versions of the libraries that the job used, and its device."""
    versions = {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
    torch = sys.modules.get("torch")
    device = torch.cuda.get_device_name() if torch and torch.cuda.is_initialized() else "cpu"
    return {"python": platform.python_version(), **versions, "device": device}


def main(marker: str, log_file: str) -> int:
    spec = Spec.read(Path(marker).with_suffix(".json"))
    handlers: list[logging.Handler] = [
        logging.StreamHandler(),
        logging.FileHandler(log_file, "w", encoding="utf-8"),
    ]
    logging.basicConfig(format=f"{spec.stage} {spec.name}: %(message)s", handlers=handlers)
    logging.getLogger("amr2text").setLevel(logging.INFO)
    quiet_libraries()
    try:
        run_job(spec)
    except (UserError, OSError) as error:
        log.error("%s", error)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception:
        log.exception("The job failed for a reason that amr2text does not know. Please report this.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
