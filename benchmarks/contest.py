"""Times several contenders on the same work, in turns, each in a process of its own."""

import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

import torch

from amr2text.process import quiet_libraries, reuse_memory
from benchmarks.memory import peak_memory

LONG_RUN = 20
"""Seconds past which a run is steady enough not to be repeated."""

Work = Callable[[Any], list[Any]]
"""Takes the inputs, and gives one output for each unit of work."""


@dataclass(frozen=True)
class Contender:
    name: str
    prepare: Callable[..., Work]
    """Loads what the work needs. It is called with the batch size, if there is a choice of them."""
    batch_sizes: Sequence[int] = ()
    """In rising order. They are tried on the dev inputs until two in a row bring no gain."""
    target: float | None = None
    """How many times as fast as this peer we aim to be."""


@dataclass(frozen=True)
class Contest:
    work: str
    unit: str
    dev: Any
    test: Any
    contenders: Sequence[Contender]
    """Ours comes first."""
    compares: bool = True
    """Whether the outputs should agree."""
    in_process: bool = True
    """Whether the work is done in the process whose memory is measured."""


@dataclass
class Result:
    contender: Contender
    batch_size: int | None
    runs: list[float] = field(default_factory=list)
    outputs: list[Any] = field(default_factory=list)
    peak_bytes: int = 0

    @property
    def seconds(self) -> float:
        """The median for a unit of work."""
        return statistics.median(self.runs) / len(self.outputs)


def hold(contest: Contest, rounds: int, *, tune: bool) -> list[Result]:
    with ExitStack() as stack:
        entrants = []
        for contender in contest.contenders:
            size = (
                _best_batch_size(contender, contest.dev) if tune else min(contender.batch_sizes, default=None)
            )
            process = stack.enter_context(_process())
            process.submit(_prepare, contender, size, contest.dev[:1]).result()
            entrants.append((process, Result(contender, size)))
        for _ in range(rounds):
            for process, result in entrants:
                if max(result.runs, default=0) < LONG_RUN:
                    seconds, result.outputs, result.peak_bytes = process.submit(_run, contest.test).result()
                    result.runs.append(seconds)
    return [result for _, result in entrants]


def _best_batch_size(contender: Contender, inputs: Any) -> int | None:
    if not contender.batch_sizes:
        return None
    times: dict[int, float] = {}
    with _process() as process, suppress(torch.OutOfMemoryError):
        for size in contender.batch_sizes:
            process.submit(_prepare, contender, size, inputs[:1]).result()
            times[size] = process.submit(_run, inputs).result()[0]
            if min(times, key=times.__getitem__) not in list(times)[-2:]:
                break
    return min(times, key=times.__getitem__)


def _process() -> ProcessPoolExecutor:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.training", "amr2text.models.seq2seq"])
    return ProcessPoolExecutor(1, context, _start)


def _start() -> None:
    quiet_libraries()
    reuse_memory()  # the peers gain from it too
    sys.stdout = sys.stderr


_work: Work


def _prepare(contender: Contender, batch_size: int | None, warm_up: Any) -> None:
    global _work
    _work = contender.prepare() if batch_size is None else contender.prepare(batch_size)
    if warm_up:
        _work(warm_up)


def _run(inputs: Any) -> tuple[float, list[Any], int]:
    started = time.perf_counter()
    outputs = _work(inputs)
    if on_gpu := torch.cuda.is_initialized():
        torch.cuda.synchronize()
    seconds = time.perf_counter() - started
    return seconds, outputs, torch.cuda.max_memory_allocated() if on_gpu else peak_memory()
