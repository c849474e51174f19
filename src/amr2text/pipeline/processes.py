"""Runs a function on several processes of one node, which accelerate then sees as a group."""

import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from datetime import timedelta
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from typing import Any

import torch
from torch.multiprocessing.spawn import ProcessException, start_processes

from amr2text.errors import UserError
from amr2text.pipeline.signals import interrupt_once
from amr2text.process import reuse_memory

_LONGEST_WAIT = timedelta(hours=12)
"""The others wait while the first process decodes the dev split."""


def in_processes(count: int, work: Callable[[], Any]) -> Any:
    """Give the first process's result. If one fails, all end."""
    if count == 1:
        return work()
    context = multiprocessing.get_context("spawn")
    records, answers = context.Queue(), context.SimpleQueue()
    listener = QueueListener(records, *logging.root.handlers)
    listener.start()
    threads = max(1, torch.get_num_threads() // count)
    with tempfile.TemporaryDirectory() as folder:
        arguments = (count, threads, Path(folder, "meeting").as_uri(), work, records, answers)
        group = start_processes(_member, arguments, count, join=False)
        try:
            while not group.join():
                pass
        except KeyboardInterrupt:
            group.processes[0].terminate()
            group.processes[0].join()  # it writes a checkpoint
            raise
        except ProcessException:
            if answers.empty():
                raise
        finally:
            for process in group.processes:
                process.kill()
            listener.stop()
    answer = KeyboardInterrupt() if answers.empty() else answers.get()
    if isinstance(answer, BaseException):
        raise answer
    return answer


def _member(
    rank: int, count: int, threads: int, meeting: str, work: Callable[[], Any], records: Any, answers: Any
) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if rank == 0:
        interrupt_once()
        logging.root.addHandler(QueueHandler(records))
        logging.getLogger("amr2text").setLevel(logging.INFO)
    else:  # it must outlast the first one's checkpoint
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        logging.disable()
    os.environ |= dict.fromkeys(["RANK", "LOCAL_RANK"], str(rank)) | {"OMP_NUM_THREADS": str(threads)}
    os.environ |= dict.fromkeys(["WORLD_SIZE", "LOCAL_WORLD_SIZE"], str(count))
    if sys.platform == "linux":  # nothing needs to listen to other machines
        os.environ |= dict.fromkeys(["GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"], "lo")
    torch.set_num_threads(threads)
    reuse_memory()
    if on_gpu := torch.cuda.is_available():
        torch.cuda.set_device(rank)
    torch.distributed.init_process_group("nccl" if on_gpu else "gloo", meeting, _LONGEST_WAIT, count, rank)
    try:
        answer = work()
    except (UserError, OSError) as error:
        answers.put(error)
        sys.exit(1)
    if rank == 0:
        answers.put(answer)
    torch.distributed.barrier()
    torch.distributed.destroy_process_group()


def _end_with_parent() -> None:
    """The parent holds the key's lock, so nothing may be written once it is gone."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
