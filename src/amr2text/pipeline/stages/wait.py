"""Waits, without holding a GPU, while an earlier run or job is at work on the same key."""

import logging
import time
from pathlib import Path

from amr2text.pipeline.spec import Spec
from amr2text.pipeline.store import is_done, is_locked, lock_of

log = logging.getLogger(__name__)


def run(spec: Spec) -> None:
    folder = spec.inputs["job"]
    locks = [lock_of(folder), *map(Path, spec.arguments["claims"])]
    log.info("Waiting for the run of %s, which has the same job", spec.arguments["who"])
    while not is_done(folder) and any(map(is_locked, locks)):
        time.sleep(1)
