"""What every metric returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """A corpus score from 0 to 100, with the signature that says how to reproduce it."""

    metric: str
    value: float
    signature: str
