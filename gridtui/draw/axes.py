"""What a chart holds, and the axes that fit it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw.scales import round_inward, round_outward
from gridtui.judging.scores import DIVERGED

EIGHTH = 1 / 8
REFERENCE = -1  # as a pen: the plain one, for what the other curves should be
TOO_CLOSE = 1e-3  # as a share of their size: the two ends would get the same label
LEAST_RANGE = 4  # of bars on a log scale: the top of the axis, over the lowest bar


class Series(NamedTuple):
    name: str
    x: Floats
    y: Floats | None
    band: tuple[Floats, Floats] | None = None
    pen: int | None = None  # which of the palette's series it is drawn as, if not the next


class Level(NamedTuple):
    """A height to mark."""

    value: float
    name: str = "best"
    since: float = 0  # the x from which it holds


class Chart(NamedTuple):
    title: str
    x_name: str
    series: Sequence[Series]
    y_name: str = ""  # where it differs from the title
    log: bool = False
    bars: bool = False
    level: Level | None = None
    aim: Level | None = None  # a second one, for where there is room
    marks: Sequence[tuple[float, str]] = ()  # moments on the x axis
    ticks: Sequence[float] = ()  # the x values, where they are a few settings
    empty: str = ""  # what to say while there is nothing to draw
    log_x: bool = False
    tick_names: Sequence[str] = ()  # in place of their numbers
    span: tuple[float, float] | None = None  # the x range, of a plot that stands over its cells
    limits: tuple[float, float] | None = None  # the least y range, to hold it still
    ceiling: float | None = None  # hide what is far above the part that matters
    floor: float | None = None  # hide what is far below the part that matters
    better: str = ""  # which way is better
    place: str = ""  # in the round of charts, such as 1/6
    action: str = ""  # for a click, with {} for the x


class Axes(NamedTuple):
    left: float
    right: float
    low: float
    high: float
    log: bool
    is_clipped: bool  # some values lie below `low`
    is_capped: bool = False  # some lie above `high`
    log_x: bool = False

    def across(self, x: Floats) -> Floats:
        bend = np.log if self.log_x else np.asarray
        left, right = bend(self.left), bend(self.right)
        share: Floats = (bend(x) - left) / (right - left)
        return share

    def up(self, y: Floats | float) -> Floats:
        bend = np.log if self.log else np.asarray
        low, high = bend(self.low), bend(self.high)
        share: Floats = (bend(np.clip(y, self.low, self.high)) - low) / (high - low)
        return share

    def aligned(self, level: float, rows: int) -> "Axes":
        """A log axis, stretched so that a bar of this level fills the first eighth of a row."""
        share = min(float(self.up(level)), (rows - 1 + EIGHTH) / rows)
        wanted = (math.ceil(share * rows - EIGHTH - 1e-9) + EIGHTH) / rows
        return self._replace(low=(level / self.high**wanted) ** (1 / (1 - wanted)))

    def ticks(self, about: int) -> list[float]:
        """Round values to label, the roundest first."""
        if self.log:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
            ticks = [first * 10.0**power for first in (1, 5, 2) for power in powers]
        else:
            least = (self.high - self.low) / max(about, 1)
            unit = 10.0 ** math.floor(math.log10(least))
            gap = next(unit * first for first in (1, 2, 5, 10, 20) if unit * first >= least)
            ticks = [(math.ceil(self.low / gap) + index) * gap for index in range(about + 1)]
        return [tick for tick in ticks if self.low < tick < self.high]


def fit_axes(chart: Chart, series: list[Series]) -> Axes:
    heights = _heights(chart, series)
    low, high = _limits(chart, heights)
    is_infinite = any(np.isposinf(one.y).any() for one in series if one.y is not None)
    upright = (
        low,
        high,
        chart.log,
        bool((heights < low).any()),
        is_infinite or heights.max(initial=high) > high,
    )
    if chart.span or chart.ticks:
        left, right = chart.span or (min(chart.ticks), max(chart.ticks))
        return Axes(left, max(right, left + 1e-9), *upright, chart.log_x)
    last = max(float(one.x[-1]) for one in series)
    right = round_outward(max(last, 10, *(x for x, _ in chart.marks)))
    return Axes(0, right, *upright)


def _heights(chart: Chart, series: list[Series]) -> Floats:
    """Those that the axis should hold."""
    parts: list[Floats] = [np.array([level.value for level in (chart.level, chart.aim) if level])]
    parts.append(np.array(chart.limits or ()))
    for one in series:
        # A curve's own band may be cut off: one wild run must not flatten every curve.
        parts += [one.y] if one.y is not None else one.band or ()
        if chart.ticks and one.y is not None:  # in a sweep, though, noise must look like noise
            parts += [edge[one.y < (chart.ceiling or math.inf)] for edge in one.band or ()]
    heights = np.concatenate(parts)
    heights = heights[np.abs(heights) < DIVERGED]
    return heights[heights > 0] if chart.log else heights


def _limits(chart: Chart, heights: Floats) -> tuple[float, float]:
    low, high = (float(heights.min()), float(heights.max())) if len(heights) else (1, 1)
    if chart.floor is not None and chart.floor < high:
        low = max(low, chart.floor)

    if chart.ceiling is not None and chart.ceiling > low:
        high = min(high, chart.ceiling)
    best = chart.level.value if chart.level else None
    if chart.bars and chart.log:
        # A bar stands on a base well below it, so that small gaps look small.
        base = low if low == best else round_inward(low / 2)
        return base, round_outward(max(high, LEAST_RANGE * (best or low)))

    # Round the ends, unless that would hide the best level or flatten a narrow range.
    if low != best and high - low > abs(high) / 4:
        low = round_inward(low) if low > 0 else round_outward(low)
        if not chart.log and 0 < low < high / 4:
            low = 0
    if chart.bars:
        low = min(low, 0)
    if high != best and high - low > abs(high) / 4:
        high = round_outward(high) if high > 0 else round_inward(high)

    if high - low > TOO_CLOSE * abs(high):
        return low, high
    if low > 0 and not chart.log:
        return 0, high
    return low, high + (abs(high) or 1)


def steps_chart(series: Sequence[Series], best: float, is_a_mean: bool) -> Chart:
    level = Level(round(best, 2), "best on average" if is_a_mean else "best")
    is_known = math.isfinite(best)
    return Chart(
        "Steps per episode",
        "episode",
        series,
        log=True,
        better="fewer",
        level=level if is_known else None,
    )


def return_chart(series: Sequence[Series], name: str) -> Chart:
    # The first few episodes can be a hundred times worse than the rest, and would flatten them.
    long = [one.y for one in series if one.y is not None and len(one.y) >= 40]
    floor = None
    if long:
        late = min(float(y[len(y) * 3 // 4 :].mean()) for y in long)
        highest = max(float(y.max()) for y in long)
        floor = late - 1.2 * max(highest - late, abs(late) / 2)
        if min(float(y.min()) for y in long) > floor - (highest - floor):  # not much to hide
            floor = None
    return Chart(
        f"{name.capitalize()} per episode", "episode", series, floor=floor, better="higher"
    )


def error_chart(series: Sequence[Series], first_error: float) -> Chart:
    """To end up far worse than at first is to diverge, which would flatten the other curves."""
    return Chart(
        "Error of the values",
        "episode",
        series,
        y_name="RMS error of the values",
        limits=(0, first_error),
        ceiling=2 * first_error or None,
        better="lower",
    )


def progress_chart(series: Sequence[Series]) -> Chart:
    return Chart("Episodes against cumulative steps", "step", series, y_name="Episodes")
