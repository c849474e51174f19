"""Runs the job in job.json under a mishap. Call it in a process of its own."""

import io
import os
import resource
import signal
import sys
from pathlib import Path

from amr2text.pipeline import job

_WRITES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod", "os.link"}


def run(pipe, mishap, *arguments):
    sys.stdout = sys.stderr = log = io.StringIO()
    mishap(*arguments)
    code = job.main(Path("job.done"), Path(os.devnull), on_cluster=True)
    pipe.send(log.getvalue())
    os._exit(code)


def killed_after(writes):
    left = iter(range(writes))

    def watch(event, arguments):
        writing = event in _WRITES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if writing and next(left, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def with_files_up_to(size):
    """Past this limit a write fails part-way, as on a full disk, and it needs no root."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def on_a_node_without_gpus():
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
