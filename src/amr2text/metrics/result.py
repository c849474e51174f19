"""What every metric returns."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Result:
    """A corpus score from 0 to 100, with the signature that says how to reproduce it."""

    metric: str
    value: float
    signature: str
    segments: Array = field(compare=False, repr=False)
    """[sentences, k]: statistics that add up. `metrics.pooled` turns any sum of them into a score."""
