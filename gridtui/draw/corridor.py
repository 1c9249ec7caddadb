"""A corridor's values as a line beside the true one, as in the book's Example 6.2."""

from collections.abc import Mapping

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw.axes import REFERENCE, Chart, Series
from gridtui.draw.canvas import Canvas
from gridtui.draw.chart import AXIS_WIDTH, draw_chart
from gridtui.draw.geometry import Geometry
from gridtui.draw.palette import Palette
from gridtui.draw.slide import Slide
from gridtui.draw.views import value_scale
from gridtui.exact import Answer
from gridtui.timeline import Frame
from gridtui.worlds import Stage


def values_chart(stage: Stage, named: Mapping[str, Floats], answer: Answer | None) -> Chart:
    """Each of `named` is by state."""
    cells = np.flatnonzero(stage.active & stage.reachable)
    x = cells.astype(float)
    series = [Series(name, x, named[name][cells], pen=pen) for pen, name in enumerate(named)]
    if answer:  # first, so that the others are drawn over it
        series.insert(0, Series("true", x, answer.values[cells], pen=REFERENCE))
    names = [stage.name(cell) if stage.spec.labels else str(cell) for cell in cells.tolist()]
    return Chart("Value", "cell", series, ticks=cells.tolist(), tick_names=names)


def line_chart(
    frame: Frame, answer: Answer | None, columns: range, slide: Slide, lane: int | None = None
) -> Chart:
    """A `lane` of a race has its own pen, and its title names the line."""
    assert frame.known.values is not None
    named = {"learned" if lane is None else "": frame.known.values}
    chart = values_chart(frame.stage, named, answer if slide.shows("truth") else None)
    series = []
    for name, x, y, _, pen in chart.series:
        in_view = (x >= columns.start) & (x < columns.stop)
        series.append(Series(name, x[in_view], np.asarray(y)[in_view], pen=pen or lane or 0))
    scale = value_scale(frame.stage, answer, frame.known.values)
    span, limits = (columns.start - 0.5, columns.stop - 0.5), (scale.low, scale.high)
    return chart._replace(series=series, span=span, limits=limits)


def draw_value_line(
    chart: Chart, geometry: Geometry, rows: int, palette: Palette
) -> tuple[int, Canvas]:
    """Each point stands over its cell. First comes where it begins, counting from the grid."""
    width = AXIS_WIDTH + geometry.width - geometry.gutter
    return geometry.gutter - AXIS_WIDTH, draw_chart(chart, width, rows, palette)
