"""Geometry for the charts that templates draw as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_WIDTH, _HEIGHT = 540, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 516, 12, 196
_TICKS = 5

Format = Callable[[float], str]


class Tick(NamedTuple):
    place: float
    text: str


class Dot(NamedTuple):
    x: float
    y: float
    x_text: str
    y_text: str


@dataclass(frozen=True)
class LineChart:
    """What `parts/line_chart.html` draws, in the units of its view box."""

    x_title: str
    y_title: str
    dots: list[Dot]
    x_ticks: list[Tick]
    y_ticks: list[Tick]

    width, height = _WIDTH, _HEIGHT
    left, right, bottom = _LEFT, _RIGHT, _BOTTOM


def line_chart(
    points: Sequence[tuple[float, float]],
    *,
    x_title: str,
    y_title: str,
    x_format: Format = "{:,.0f}".format,
    y_format: Format = "{:.0%}".format,
    x_step: float = 1,
    y_step: float = 0.01,
    y_range: tuple[float, float] | None = None,
) -> LineChart | None:
    """None without points. A step is the smallest distance that its format tells apart.

    The x axis starts at zero. The y axis fits the points, unless `y_range` is given.
    """
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    x_values = _round_values(0, max(xs), x_step)
    low, high = y_range or (min(ys), max(ys))
    y_values = _round_values(low, high, y_step)
    to_x, to_y = _scale(x_values, _LEFT, _RIGHT), _scale(y_values, _BOTTOM, _TOP)
    return LineChart(
        x_title,
        y_title,
        [Dot(to_x(x), to_y(y), x_format(x), y_format(y)) for x, y in points],
        [Tick(to_x(x), x_format(x)) for x in x_values],
        [Tick(to_y(y), y_format(y)) for y in y_values],
    )


def _round_values(low: float, high: float, smallest_step: float) -> list[float]:
    """Two or more evenly spaced round numbers that enclose the range."""
    rough = max((high - low) / _TICKS, smallest_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(m * power for m in (1, 2, 5, 10) if round(rough / power, 9) <= m)
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [index * step for index in range(first, last + 1)]


def _scale(ticks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    factor = (end - start) / (ticks[-1] - ticks[0])
    return lambda value: round(start + (value - ticks[0]) * factor, 1)
