"""The greedy path as a line."""

import numpy as np
import pytest

from gridtui import catalog
from gridtui.draw import glyphs
from gridtui.draw.geometry import fit
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import Marks, Route
from gridtui.draw.palette import Palette
from gridtui.draw.path_line import strokes
from gridtui.exact import solve
from gridtui.judging import trace_path
from gridtui.worlds import load_world
from tests.support.runs import drawn


def picture(world, policy, width, height):
    stage = world.stages[0]
    moves = np.array([[mark == arrow for arrow in "^>v<"] for mark in policy if mark != " "])
    marks = Marks(route=Route(trace_path(stage, moves), moves))
    canvas = draw_grid(stage, None, marks, fit(stage, width, height), Palette())
    return [
        row.rstrip()
        for row in str(canvas).translate(str.maketrans("·⇡", "  ")).rstrip().split("\n")
    ]


def test_it_bends_where_the_wind_lifts_it():
    assert picture(drawn("..G S..", "wind = [0, 1, 0]"), ">>> >>>", 15, 4) == [
        "    ┊    ┏━━G",
        "    ┊    ┃",
        " S►━━━━►━┛    ┊",
        "    ┊    ┊    ┊",
    ]


@pytest.mark.parametrize(
    ("policy", "rows"),
    [
        ("><>", [" S►━━━━◄ ┊  G", "  ┗━━━━┛ ┊"]),
        (">^>", [" S►━━━━▲━┓  G", "    ┊  ┗━┛"]),
    ],
)
def test_a_path_that_circles_is_drawn_as_a_ring(policy, rows):
    assert picture(drawn("S.G"), policy, 15, 2) == rows


@pytest.mark.parametrize("name", [name for name in catalog.WORLDS if name != "teleport"])
@pytest.mark.parametrize("size", [(32, 9), (52, 15), (120, 30)])
def test_it_is_unbroken_from_the_start_to_the_goal(name, size):
    world = load_world(name)
    stage = world.stages[0]
    geometry, path = (
        fit(stage, max(size[0], 40), max(size[1], stage.height + 1)),
        trace_path(stage, solve(stage, world.gamma).route),
    )
    line = strokes(stage, geometry, path.states, None, glyphs.PATH)
    reached, frontier = set(), [geometry.centre(*divmod(path.states[0], stage.width))]
    while frontier:
        x, y = frontier.pop()
        if (x, y) in line and (x, y) not in reached:
            reached.add((x, y))
            frontier += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    assert reached == set(line)
    assert {geometry.centre(*divmod(state, stage.width)) for state in path.states} <= reached
