"""Line charts, measured here and drawn as SVG by the template."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

_COLOURS = 10


def colour(number: int) -> str:
    """The end of a CSS class. Once the colours are used up, they come again with dashes."""
    return f"{number % _COLOURS}{' dashed' if number // _COLOURS % 2 else ''}"


def ticks(low: float, high: float) -> list[float]:
    """Round values that span a range.

    >>> ticks(0.13, 0.94), ticks(7, 7)
    ([0.0, 0.5, 1.0], [6.0, 6.5, 7.0, 7.5, 8.0])
    """
    if math.isclose(low, high, abs_tol=1e-6):
        low, high = low - 1, high + 1
    least = (high - low) / 4
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    return [round(n * step, 9) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Chart:
    title: str
    series: Sequence[Series]
    x_ticks: Mapping[int, Sequence[str]]
    """The lines of each label."""
    width: int
    height: int
    marks: Sequence[int] = ()
    """Where upright lines stand."""
    left, top = 34, 8

    @cached_property
    def bottom(self) -> int:
        return self.height - 8 - 14 * max(map(len, self.x_ticks.values()))

    @cached_property
    def y_ticks(self) -> list[float]:
        values = [y for series in self.series for _, y in series.points]
        return ticks(min(values), max(values))

    @cached_property
    def _x_range(self) -> tuple[float, float]:
        values = [x for series in self.series for x, _ in series.points] + list(self.x_ticks)
        return min(values) - 0.4, max(values) + 0.4

    def x(self, value: float) -> float:
        low, high = self._x_range
        return round(self.left + (self.width - self.left) * (value - low) / (high - low), 1)

    def y(self, value: float) -> float:
        low, *_, high = self.y_ticks
        return round(self.bottom - (self.bottom - self.top) * (value - low) / (high - low), 1)
