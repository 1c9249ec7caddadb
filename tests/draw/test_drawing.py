import numpy as np
import pytest

from gridtui.draw.axes import Chart, Series
from gridtui.draw.canvas import Canvas
from gridtui.draw.chart import draw_chart
from gridtui.draw.geometry import fit
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import Marks, marks_of
from gridtui.draw.palette import Ink, Palette, palette_for
from gridtui.draw.views import policy
from gridtui.timeline.timeline import finish
from gridtui.words import number, squeezed
from gridtui.worlds import load_world
from tests.support.runs import timeline_of


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-12.817, "−12.82"),
        (0.729, "0.729"),
        (0.00012, "0.00012"),
        (1e-7, "1e-7"),
        (-0.0, "0"),
        (2500, "2,500"),
    ],
)
def test_numbers_read_as_in_the_book(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-12.8, "−13"),
        (0.729, ".729"),
        (15, "15"),
        (123_456, "123k"),
        (2e-5, "2e-5"),
        (-0.9999, "−1.0"),
    ],
)
def test_numbers_squeeze_into_four_characters(value, text):
    assert squeezed(value, 4) == text


def test_text_is_cut_at_the_edge_and_wide_characters_take_two_cells():
    canvas = Canvas(6, 2, Palette())
    canvas.put(0, 0, "abcdefgh", Ink())
    assert canvas.put(0, 1, "迷\x1b路", Ink()) == 4
    assert str(canvas) == "abcde…\n迷路"


def test_thin_walls_are_lines():
    stage = load_world("maze").stages[0]
    geometry = fit(stage, 13, 7)
    picture = str(draw_grid(stage, None, Marks(), geometry, Palette(ascii=True))).replace(".", " ")
    assert picture.splitlines() == [
        "+-----------+",
        "|S          |",
        "|   ----+   |",
        "|       |   |",
        "|   |   +---+",
        "|   |     G |",
        "+---+-------+",
    ]


def test_bars_rise_with_their_values():
    series = Series("", np.arange(1.0, 11), np.arange(10.0) * 8 / 9)
    chart = Chart("", "x", [series], bars=True)
    assert str(draw_chart(chart, 17, 2, Palette())).endswith("▁▁▂▃▄▅▆▇██")


@pytest.mark.parametrize("colours", ["truecolor", "256", "16", "none"])
@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_greedy_path_stands_out_and_the_cliff_has_no_arrows(colours, theme):
    timeline = timeline_of("cliff", "q-learning")
    finish(timeline.to_episode_start(400))
    frame, palette = timeline.frame, palette_for(colours, theme, True)
    canvas = draw_grid(
        frame.stage, policy(frame, None), marks_of(frame), fit(frame.stage, 36, 4), palette
    )
    assert "".join(canvas.chars[2][13:20]) == ">==>==>"
    assert canvas.inks[2][15] == palette.line
    assert "=" not in canvas.chars[1]
    assert not set(canvas.chars[3][3:]) & set("<>^v")
