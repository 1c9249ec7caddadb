"""A chart in characters: its title, its axes and its labels, round a `Plot`."""

import math

import numpy as np

from gridtui.draw import glyphs
from gridtui.draw.axes import Axes, Chart, Level, Series, fit_axes
from gridtui.draw.canvas import Button, Canvas, Line, Span, Spot, width_of
from gridtui.draw.palette import Palette
from gridtui.draw.plot import Plot, band_key, in_bars, level_glyph, pen_of, row_at, series_key
from gridtui.draw.text import pack, wrap
from gridtui.words import fitted, number

AXIS_WIDTH = 7
LOW_ROWS = 4  # up to this height, the title stands beside the plot
SIDE_WIDTH = 19
NEXT_CHART = "next_chart(1)"


def draw_chart(chart: Chart, width: int, height: int, palette: Palette) -> Canvas:
    canvas = Canvas(width, height, palette)
    series = [one for one in chart.series if len(one.x)]
    axes = fit_axes(chart, series) if series else None
    if chart.bars and axes and axes.right > width - AXIS_WIDTH - SIDE_WIDTH * (height <= LOW_ROWS):
        chart = chart._replace(title=f"{chart.title}, averaged")  # several to a bar
    margin = 0 if chart.span else _room_for_names(chart, width, height, palette)
    if height <= LOW_ROWS and width > 2 * SIDE_WIDTH:
        left, top = _draw_side(canvas, chart), 0
    else:
        left, top = 0, _draw_heading(canvas, chart, axes, has_key=not margin)
    if axes is None:
        room = max(width - left - AXIS_WIDTH, 1)
        lines = wrap([(chart.empty, palette.faint)], room)
        canvas.write_lines(left + AXIS_WIDTH, max((height + top - len(lines)) // 2, top), lines)
        return canvas

    has_x_axis = height - top > 2 and not chart.span
    rows, left = max(height - top - has_x_axis, 1), left + AXIS_WIDTH
    if chart.bars and len(series) == 1:  # a bar may be the mean of several, and so lower than any
        axes = fit_axes(chart, [in_bars(series[0], axes, width - left - margin)])
    labelled = axes
    if chart.level and chart.bars:
        axes = axes.aligned(chart.level.value, rows)
    plot = Plot(axes, width - left - margin, rows, palette)
    ends = _fill(plot, chart, alone=sum(one.y is not None for one in series) == 1)
    canvas.paste(left, top, plot)
    if margin:
        _draw_names(canvas, chart, ends, left, top, rows)
    _draw_y_axis(canvas, chart, plot, labelled, left - AXIS_WIDTH, top)
    if has_x_axis:
        _draw_x_axis(canvas, chart, plot, left)
    elif not chart.span:  # only its last tick, where the plot leaves room
        tick = f"{chart.x_name} {number(axes.right)}"
        if plot.is_blank(0, -len(tick), plot.width):
            canvas.put(left + plot.width - len(tick), top, tick, palette.faint)
    if chart.action:
        for column in range(plot.width):
            x = math.ceil((column + 0.5) / plot.width * axes.right)
            columns = range(left + column, left + column + 1)
            canvas.spots.append(Spot(columns, range(top, height), chart.action.format(x)))
    return canvas


def _fill(plot: Plot, chart: Chart, alone: bool) -> dict[int, tuple[int, int]]:
    """Returns where each curve ends."""
    for level in _levels_drawn(chart, plot):
        plot.draw_level(level, chart.bars)
    for index, one in enumerate(chart.series):
        # Without tints, several bands would only bury their curves.
        if one.band is not None and len(one.x) and (alone or plot.palette.has_colour):
            plot.draw_band(one.x, one.band, 0 if one.y is None else index)
    ends = {}
    for index, one in enumerate(chart.series):
        if one.y is not None and len(one.x):
            if chart.bars and len(chart.series) == 1:
                plot.draw_bars(one.x, one.y)
            else:
                ends[index] = plot.draw_curve(one.x, one.y, pen_of(chart.series, index), alone)
    plot.draw_marks(chart.marks)
    return ends


def _levels_drawn(chart: Chart, plot: Plot) -> list[Level]:
    aim = chart.aim if plot.height > LOW_ROWS else None
    return [level for level in (aim, chart.level) if level]


def _curves_with_names(chart: Chart) -> list[Series]:
    return [one for one in chart.series if one.name and one.y is not None]


def _room_for_names(chart: Chart, width: int, height: int, palette: Palette) -> int:
    """On the right, to label the curves at their ends; 0 where they get a key instead."""
    names = [width_of([series_key(palette, 0, one.name)]) for one in _curves_with_names(chart)]
    is_low = height <= LOW_ROWS
    fits = names and (is_low or (max(names) <= width // 4 and len(names) <= height - 3))
    return min(max(names), width // 4) + 1 if fits else 0


def _draw_names(
    canvas: Canvas, chart: Chart, ends: dict[int, tuple[int, int]], left: int, top: int, rows: int
) -> None:
    """Each on a row of its own, as near to its curve's end as can be."""
    by_height = sorted(ends, key=lambda index: (ends[index][1], -_last(chart.series[index])))
    row, beyond_all = -1, left + max((column for column, _ in ends.values()), default=0) + 2
    for place, index in enumerate(by_height):
        row = max(min(ends[index][1], rows - len(by_height) + place), row + 1)
        if row < rows:
            x = left + ends[index][0] + 2
            if not canvas.is_blank(top + row, x, beyond_all):  # another curve is there
                x = beyond_all
            canvas.put(x, top + row, *_key(chart, index, canvas.palette))


def _key(chart: Chart, index: int, palette: Palette) -> Span:
    return series_key(palette, pen_of(chart.series, index), chart.series[index].name)


def _last(series: Series) -> float:
    return 0 if series.y is None else float(np.nan_to_num(series.y[-1]))


def _title(chart: Chart, palette: Palette) -> list[Line]:
    """The title, and its place in the round."""
    place = [
        (Button("c", NEXT_CHART), palette.accent),
        (Button(f" {chart.place}", NEXT_CHART), palette.faint),
    ]
    return [[(chart.title, palette.text)], *([place] if chart.place else [])]


def _notes(chart: Chart, axes: Axes | None, palette: Palette) -> list[Line]:
    notes: list[Line] = [[("log scale", palette.faint)]] if chart.log else []
    if chart.better:
        notes.append([(f"{chart.better} is better", palette.faint)])
    for level in (chart.level, chart.aim):
        if level:
            line = level_glyph(chart.bars) * 2
            notes.append([(f"{line} {level.name} {number(level.value)}", palette.faint)])
    if axes and axes.is_clipped:
        notes.append([(f"{glyphs.OFF_THE_SCALE} off the scale", palette.faint)])
    if axes and axes.is_capped:
        notes.append([(f"{glyphs.ABOVE_THE_SCALE} off the scale", palette.faint)])
    if chart.log_x:
        notes.append([(f"{chart.x_name} on a log scale", palette.faint)])
    bands = [one for one in chart.series if one.y is None]
    return [[band_key(palette), (f" {one.name}", palette.faint)] for one in bands] + notes


def _draw_side(canvas: Canvas, chart: Chart) -> int:
    """The title, on the left. Returns the columns used."""
    palette, rows, room = canvas.palette, canvas.height, SIDE_WIDTH
    title, *place = _title(chart, palette)
    lines = wrap(title, room)
    if len(lines) >= rows:
        lines = wrap([(chart.title.partition(",")[0], palette.text)], room)
    notes = _notes(chart._replace(level=None, aim=None), None, palette)
    bands = sum(one.y is None for one in chart.series)
    for item in (*notes[:bands], *place, *notes[bands:]):
        packed = pack([lines[-1], item], room) if len(lines) > 1 else [lines[-1], item]
        if len(lines) - 1 + len(packed) <= rows and width_of(item) <= room:
            lines[-1:] = packed
    canvas.write_lines(0, 0, lines, room + 1)
    canvas.spots.append(Spot(range(room), range(rows), NEXT_CHART))
    return room


def _draw_heading(canvas: Canvas, chart: Chart, axes: Axes | None, has_key: bool) -> int:
    """The title and the key, above. Returns the rows used."""
    palette = canvas.palette
    items = _title(chart, palette)
    if has_key:
        named = [(index, one) for index, one in enumerate(chart.series) if one.y is not None]
        items += [[_key(chart, index, palette)] for index, one in named if one.name]
    lines = pack(items + _notes(chart, axes, palette), canvas.width)[: max(canvas.height - 5, 1)]
    canvas.write_lines(0, 0, lines)
    if chart.place:
        canvas.spots.append(Spot(range(len(chart.title)), range(1), NEXT_CHART))
    return len(lines)


def _draw_y_axis(canvas: Canvas, chart: Chart, plot: Plot, ends: Axes, x: int, top: int) -> None:
    """`ends` has the round numbers, from before the axis was stretched."""
    axes, rows, palette = plot.axes, plot.height, canvas.palette
    levels = [level.value for level in _levels_drawn(chart, plot)]
    labels = {row_at(axes.up(value), rows): value for value in (ends.low, ends.high, *levels)}
    for tick in ends.ticks(rows // 3):
        row = row_at(axes.up(tick), rows)
        if all(abs(row - taken) > 1 for taken in labels):
            labels[row] = tick
    for row, value in labels.items():
        text = fitted(value, AXIS_WIDTH - 1).rjust(AXIS_WIDTH - 1)
        canvas.put(x, top + row, text, palette.text if value in levels else palette.faint)
        if chart.level and value == chart.level.value:  # named too, if there is room
            name = chart.level.name.split()[0]
            end = x + len(text) - len(text.lstrip())
            start = end - len(name) - 2
            if start > 0 and canvas.is_blank(top + row, start, end):
                canvas.put(start + 1, top + row, name, palette.text)


def _draw_x_axis(canvas: Canvas, chart: Chart, plot: Plot, left: int) -> None:
    axes, y, ink = plot.axes, canvas.height - 1, canvas.palette.faint
    free = canvas.put(max(left - len(chart.x_name) - 1, 0), y, chart.x_name, ink) + 1
    for index, tick in enumerate(sorted(chart.ticks) or [0, *_even_ticks(axes.right)]):
        text = chart.tick_names[index] if chart.tick_names else number(tick)
        x = left + int(axes.across(np.array(tick)) * plot.width) - len(text) // 2
        x = min(max(x, left), left + plot.width - len(text))
        if x >= free or tick == axes.left:
            free = canvas.put(max(x, free), y, text, ink) + 1


def _even_ticks(last: float) -> list[float]:
    """As many parts as give round numbers."""
    leading_digits = f"{last:e}"[:3]
    parts = 2
    if leading_digits in ("1.0", "5.0"):
        parts = 5
    elif leading_digits in ("1.5", "3.0", "6.0"):
        parts = 3
    elif last % 4 == 0:
        parts = 4
    return [last * part / parts for part in range(1, parts + 1)]
