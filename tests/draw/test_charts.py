"""Charts that do not mislead."""

import numpy as np
import pytest

from gridtui.draw import glyphs
from gridtui.draw.axes import Chart, Level, Series
from gridtui.draw.chart import draw_chart
from gridtui.draw.palette import DARK

X = np.arange(1.0, 11)


def bar_heights(values, best, height):
    """In eighths of a row, for the first few of ten bars; and then of the level's line."""
    series = Series("", X[: len(values)], np.array(values, float))
    chart = Chart("", "x", [series], log=True, bars=True, level=best and Level(best))
    rows = draw_chart(chart, 17, height, DARK).chars[:-1]
    rows = [row for row in rows if set(row[7:]) <= set(glyphs.BARS)]  # less the heading
    columns = ([row[x] for row in rows][::-1] for x in range(7, 8 + len(values)))
    return [
        max(
            (8 * y + glyphs.BARS.index(char) for y, char in enumerate(column) if char != " "),
            default=0,
        )
        for column in columns
    ]


@pytest.mark.parametrize("height", [5, 8, 20])
def test_no_bar_dips_under_the_best_and_only_the_best_is_level_with_it(height):
    first, near, best, level = bar_heights([1300, 16, 15], 15, height)
    assert first > near > best == level


@pytest.mark.parametrize("best", [13, None])
def test_a_small_gap_looks_small(best):
    higher, lower, _ = bar_heights([14, 13], best, 10)
    assert 0 < higher - lower <= 8 * 8 / 10 and lower > 0


def test_values_off_the_scale_get_a_sign_and_no_flat_line():
    y = np.array([-900.0] * 5 + [-5] * 5)
    text = str(draw_chart(Chart("", "x", [Series("", X, y)], floor=-10), 47, 10, DARK))
    heading, *_, lowest, _ = text.splitlines()
    assert "▼ off the scale" in heading
    assert lowest[7:].strip() == "▼"


def test_each_band_has_its_curves_tint_and_each_curve_its_name_at_its_end():
    series = [
        Series(name, X, 0 * X + y, (0 * X + y - 2, 0 * X + y + 2))
        for name, y in (("low", 0), ("high", 10))
    ]
    canvas = draw_chart(Chart("", "x", series), 60, 14, DARK)
    for index, name in enumerate(("low", "high")):
        (y,) = [y for y, row in enumerate(canvas.chars) if "".join(row).rstrip().endswith(name)]
        assert canvas.inks[y][20].fg == DARK.series[index].fg
        assert canvas.inks[y + (1 if index else -1)][20].fg == DARK.bands[index].fg


def test_a_level_begins_where_it_came_to_hold():
    chart = Chart("", "x", [Series("", X[:1], X[:1])], level=Level(5, since=5))
    row = next(row for row in draw_chart(chart, 47, 10, DARK).chars[1:] if row[-1] != " ")
    assert "".join(row[7:27]).isspace() and " " not in row[27:]
