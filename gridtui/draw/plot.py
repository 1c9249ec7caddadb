"""The inside of a chart: bars, curves in dots, and stippled bands."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw import glyphs
from gridtui.draw.axes import REFERENCE, Axes, Level, Series
from gridtui.draw.canvas import Canvas, Span
from gridtui.draw.palette import Ink, Palette
from gridtui.judging.scores import DIVERGED

_SERIES_MARKS = "*o+x#%&@."  # tell curves apart without colour or Braille; the last is REFERENCE

Dots = dict[tuple[int, int], int]  # by a character's column and row


def pen_of(series: Sequence[Series], index: int) -> int:
    pen = series[index].pen
    return index if pen is None else pen


def series_ink(palette: Palette, index: int) -> Ink:
    return palette.text if index == REFERENCE else palette.series[index % len(palette.series)]


def series_key(palette: Palette, index: int, name: str) -> Span:
    mark = "━" if _is_dotted(palette, False) else _SERIES_MARKS[index % len(_SERIES_MARKS)]
    return f"{mark} {name}", series_ink(palette, index)


def band_key(palette: Palette) -> Span:
    return glyphs.BAND if palette.ascii else "⢕", palette.bands[0]


def level_glyph(is_under_bars: bool) -> str:
    return glyphs.BARS[1] if is_under_bars else glyphs.LEVEL


def row_at(share: Floats | float, rows: int) -> int:
    return min(int((1 - share) * rows), rows - 1)


def _is_dotted(palette: Palette, alone: bool) -> bool:
    return not palette.ascii and (palette.has_colour or alone)


class Plot(Canvas):
    def __init__(self, axes: Axes, width: int, height: int, palette: Palette) -> None:
        super().__init__(width, height, palette)
        self.axes = axes
        self._curves: Dots = {}

    def column_at(self, x: float) -> int:
        return min(int(self.axes.across(np.array(x)) * self.width), self.width - 1)

    def draw_level(self, level: Level, is_under_bars: bool) -> None:
        column, share = self.column_at(level.since), self.axes.up(level.value)
        glyph = level_glyph(is_under_bars)
        if not (is_under_bars or self.palette.ascii):  # as finely placed as the curves are
            glyph = chr(glyphs.NO_DOTS + glyphs.BRAILLE[0][row_at(share, 4 * self.height) % 4])
        self.put(
            column, row_at(share, self.height), glyph * (self.width - column), self.palette.text
        )

    def draw_bars(self, x: Floats, y: Floats) -> None:
        shares = np.nan_to_num(self.axes.up(_resample(self.axes, x, y, self.width, stepped=True)))
        # Rounded up, so that a bar above a level never looks to be on it or under it.
        eighths = np.maximum(np.ceil(shares * 8 * self.height - 1e-6), 1).astype(int)
        for row in range(self.height):
            levels = np.clip(eighths - 8 * (self.height - 1 - row), 0, 8).tolist()
            bars = "".join([glyphs.BARS[level] for level in levels])
            for run in re.finditer(r"\S+", bars):
                self.put(run.start(), row, run[0], series_ink(self.palette, 0))

    def draw_curve(self, x: Floats, y: Floats, index: int, alone: bool) -> tuple[int, int]:
        """Returns the column and row at which it ends."""
        dotted, ink = _is_dotted(self.palette, alone), series_ink(self.palette, index)
        across, down = (2, 4) if dotted else (1, 1)
        low, high = self.axes.low, self.axes.high
        # However far above the scale a point is, the curve should be seen to rise toward it.
        y = np.minimum(y, high + 2 * (high - low)) if self.axes.is_capped else y
        heights = _resample(self.axes, x, y, self.width * across)
        is_under, is_over = heights < low - 1e-9 * abs(low), heights > high + 1e-9 * abs(high)
        shares = np.where(is_under | is_over, math.nan, self.axes.up(heights)).tolist()
        dots = _as_dots(_joined_up(shares, self.height * down), across, down)

        # A line along the floor would pass for a real value, so each such stretch gets one sign.
        signs = glyphs.OFF_THE_SCALE, glyphs.ABOVE_THE_SCALE
        for is_off, row, sign in zip((is_under, is_over), (self.height - 1, 0), signs, strict=True):
            for first in np.flatnonzero(is_off & ~np.append(False, is_off[:-1])).tolist():
                self.put(first // across, row, sign, ink)
        for (column, row), bits in dots.items():
            # Where curves share a character, keep the dots of both, and let the colours take turns.
            is_others_turn = (column, row) in self._curves and column % 2 == 1
            both = self._curves[column, row] = bits | self._curves.get((column, row), 0)
            glyph = (
                chr(glyphs.NO_DOTS + both) if dotted else _SERIES_MARKS[index % len(_SERIES_MARKS)]
            )
            if self.chars[row][column] not in signs:
                self.put(column, row, glyph, self.inks[row][column] if is_others_turn else ink)
        end = int(np.flatnonzero(~is_over).max(initial=0))
        last = float(np.nan_to_num(self.axes.up(heights[end])))
        return end // across, row_at(last, self.height)

    def draw_band(self, x: Floats, band: tuple[Floats, Floats], index: int) -> None:
        across, down = (1, 1) if self.palette.ascii else (2, 4)
        lows, highs = (_resample(self.axes, x, edge, self.width * across) for edge in band)
        points = []
        for column, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=False)):
            is_over = self.axes.is_capped and (low + high) / 2 > self.axes.high
            if (low + high) / 2 >= self.axes.low and not is_over:  # off the scale, it is only noise
                top, bottom = (row_at(self.axes.up(end), self.height * down) for end in (high, low))
                points += [
                    (column, row)
                    for row in range(top, bottom + 1)
                    if down == 1 or (column + row) % 2
                ]
        ink = self.palette.bands[index % len(self.palette.bands)]
        for (column, row), bits in _as_dots(points, across, down).items():
            self.put(column, row, glyphs.BAND if down == 1 else chr(glyphs.NO_DOTS + bits), ink)

    def draw_marks(self, marks: Sequence[tuple[float, str]]) -> None:
        texts = {self.column_at(x): text for x, text in marks}  # the last for each column
        for column, row in product(texts, range(self.height)):
            self.put(column, row, glyphs.MARK, self.palette.accent)
        taken = set(texts)
        for column, text in reversed(texts.items()):  # where they crowd, the latest are named
            x = column + 1 if column + len(text) < self.width else column - len(text)
            is_latest = len(taken) == len(texts)
            if is_latest or taken.isdisjoint(range(x, x + len(text))):
                self.put(x, 0, text, self.palette.accent)
                taken.update(range(x, x + len(text)))


def in_bars(series: Series, axes: Axes, columns: int) -> Series:
    """With the heights of its bars."""
    assert series.y is not None
    return series._replace(y=_resample(axes, series.x, series.y, columns, stepped=True))


def _resample(axes: Axes, x: Floats, y: Floats, columns: int, stepped: bool = False) -> Floats:
    """The mean in each column, up to the last point; nan where there is none."""
    known = np.abs(y) < DIVERGED
    at, y = axes.across(x[known]) * columns, y[known]
    if not len(at):
        return np.full(columns, math.nan)
    bins = np.clip(np.ceil(at).astype(int) - 1, 0, columns - 1)
    points = np.bincount(bins)
    filled = np.flatnonzero(points)
    means = np.bincount(bins, y)[filled] / points[filled]
    wanted = np.arange(filled[-1] + 1)
    if stepped:
        return np.asarray(means[np.searchsorted(filled, wanted)])
    return np.asarray(np.interp(wanted, filled, means, left=math.nan))


def _as_dots(
    points: Iterator[tuple[int, int]] | list[tuple[int, int]], across: int, down: int
) -> Dots:
    dots: Dots = {}
    for column, row in points:
        place = column // across, row // down
        dots[place] = dots.get(place, 0) | glyphs.BRAILLE[column % across][row % down]
    return dots


def _joined_up(shares: list[float], rows: int) -> Iterator[tuple[int, int]]:
    """Each column's dot, with those that lead up or down to it from the column before."""
    before = None
    for column, share in enumerate(shares):
        if math.isnan(share):
            before = None
            continue
        row = row_at(share, rows)
        first = last = row
        if before is not None:
            first, last = min(row, before + 1), max(row, before - 1)
        yield from ((column, between) for between in range(first, last + 1))
        before = row
