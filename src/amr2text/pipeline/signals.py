"""Slurm sends SIGTERM at the time limit, on `scancel` and on preemption. A job takes it as Ctrl-C."""

import signal
from typing import Any

_STOPS = (signal.SIGINT, signal.SIGTERM)


def interrupt_once() -> None:
    """Raise KeyboardInterrupt at the first signal. Later ones would cut the checkpoint short."""

    def interrupt(*_: Any) -> None:
        for number in _STOPS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in _STOPS:
        signal.signal(number, interrupt)
