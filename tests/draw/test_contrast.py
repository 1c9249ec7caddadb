"""Whatever carries meaning can be read: by WCAG's ratio, in grey, and without red cones."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from gridtui.draw.canvas import Surface
from gridtui.draw.contrast import READABLE, contrast, luminance, rgb_of
from gridtui.draw.dashboard import draw_dashboard
from gridtui.draw.palette import palette_for, pens_on
from gridtui.draw.race import draw_race
from gridtui.draw.state import Exact, ViewState
from gridtui.timeline.timeline import finish
from tests.support.runs import timeline_of, views_and_charts

PALETTES = [
    (colours, theme) for colours in ("truecolor", "256", "16") for theme in ("dark", "light")
]
ON_PAPER = ("text", "strong", "faint", "accent", "alarm", "chosen", "changed", "source", "path")
IN_CELLS = ("agent", "changed_cell", "cursor", "goal", "hazard", "line", "earlier_line")
MEANINGFUL = set("↑→↓←↗↘↙↖○▲►▼◄⇡⇣@×+−━┃┏┓┗┛")
# Machado, Oliveira and Fernandes (2009), for linear RGB.
PROTANOPIA = np.array([[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]])


def test_the_ratio_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)


@pytest.mark.parametrize(("colours", "theme"), PALETTES)
def test_every_ink_can_be_read_on_what_it_is_meant_for(colours, theme):
    palette = palette_for(colours, theme, False)
    inks = [getattr(palette, name) for name in (*ON_PAPER, *IN_CELLS, "optimal_line")]
    pairs = [(ink.fg, ink.bg or palette.paper) for ink in (*inks, *palette.series)]
    pairs += [(getattr(palette, name).fg, palette.bar) for name in ON_PAPER[:4]]
    for shade in (palette.floor, *palette.values, *palette.errors, *palette.visits, *palette.glow):
        pens = pens_on(shade, palette)
        pairs += [(pen.fg, shade) for pen in (pens.strong, pens.plain, pens.quiet)]
    assert [pair for pair in pairs if contrast(*pair) < READABLE] == []


@pytest.fixture(scope="module")
def frames():
    runs = [
        ("windy-king", "sarsa"),
        ("cliff", "mc"),
        ("maze", "q-lambda"),
        ("random-walk", "td-lambda"),
        ("discount", "td"),
        ("teleport", "value-iteration"),
    ]
    timelines = [timeline_of(*run, max_steps=200) for run in runs]
    for timeline in timelines:
        finish(timeline.to_episode_end(40))
    return [timeline.frame for timeline in timelines]


@pytest.mark.parametrize(("colours", "theme"), PALETTES)
def test_every_letter_digit_and_arrow_on_screen_can_be_read(frames, colours, theme):
    palette, faint = palette_for(colours, theme, False), set()
    for frame in frames:
        exact = Exact.of(frame)
        race = [frame] * 2, [exact] * 2, ViewState(), Surface(80, 24, palette)
        pictures = [draw_race(*race)] if frame.kind.race_charts else []
        for view, chart in views_and_charts(frame):
            for size, cursor in (((80, 24), None), ((160, 48), 1)):
                shown = ViewState(view, chart, cursor=cursor)
                pictures.append(draw_dashboard(frame, exact, shown, Surface(*size, palette)))
        for picture in pictures:
            for chars, inks in zip(picture.chars, picture.inks, strict=True):
                for char, ink in set(zip(chars, inks, strict=True)):
                    if (char.isalnum() or char in MEANINGFUL) and contrast(
                        ink.fg, ink.bg
                    ) < READABLE:
                        faint.add((char, ink))
    assert faint == set()


def without_red_cones(colour):
    linear = np.array(rgb_of(colour).normalized) ** 2.2
    return np.clip(PROTANOPIA @ linear, 0, 1) ** (1 / 2.2)


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_scale_can_be_read_in_grey_and_the_tiles_are_not_on_it(theme):
    palette = palette_for("256", theme, False)
    greys = [luminance(shade) for shade in palette.values]
    assert greys == sorted(greys, reverse=theme == "light")
    assert all(contrast(*pair) > 1.2 for pair in pairwise(palette.values))

    tiles = [ink.bg for ink in (palette.goal, palette.agent, palette.changed_cell, palette.hazard)]
    for one, other in combinations([*tiles, *palette.values], 2):
        assert np.linalg.norm(without_red_cones(one) - without_red_cones(other)) > 0.12
