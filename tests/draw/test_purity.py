"""A picture depends on a frame, the exact answer and a view state, and changes none of them."""

import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest

from gridtui.draw.canvas import Surface
from gridtui.draw.dashboard import draw_dashboard
from gridtui.draw.palette import DARK, Ink
from gridtui.draw.race import draw_race
from gridtui.draw.state import Exact, ViewState
from gridtui.exact import already_known
from gridtui.timeline.timeline import finish
from gridtui.timeline.watched_learner import LEARNING
from tests.support.runs import timeline_of

SURFACE = Surface(80, 24, DARK)
STATES = [ViewState(*pair) for pair in zip(LEARNING.views, LEARNING.charts, strict=True)]


def played_to(episode, algo="sarsa-lambda"):
    timeline = timeline_of("four-by-three", algo)
    finish(timeline.to_episode_end(episode))
    return timeline


def cells(canvas):
    return deepcopy((canvas.chars, canvas.inks))


@pytest.mark.parametrize("state", STATES, ids=lambda state: state.view)
def test_a_frame_looks_the_same_whatever_has_been_drawn_or_learned_since(state):
    timeline = played_to(20)
    frame, exact = timeline.frame, Exact.of(timeline.frame)
    first = draw_dashboard(frame, exact, state, SURFACE)
    expected, table = cells(first), frame.known.written.copy()

    for y in range(first.height):
        first.put(0, y, "x" * first.width, Ink())
    assert cells(draw_dashboard(frame, exact, state, SURFACE)) == expected

    finish(timeline.to_episode_end(40))
    for other in STATES:
        draw_race([timeline.frame, frame], [exact, exact], other, SURFACE)
    assert cells(draw_dashboard(frame, exact, state, SURFACE)) == expected
    assert np.array_equal(frame.known.written, table)


@pytest.mark.parametrize("algo", ["sarsa", "value-iteration"])
def test_drawing_solves_nothing(algo):
    frame = played_to(5, algo).frame
    for state in STATES:
        assert "solving…" in str(draw_dashboard(frame, Exact(None, None), state, SURFACE))
    assert already_known(frame.stage, frame.setup.gamma) is None


def test_drawing_needs_no_terminal_library():
    code = "import sys, gridtui.draw.dashboard, gridtui.draw.race; print('textual' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_first_frame_loads_nothing_slow():
    code = (
        "import sys; from tests.draw.test_purity import *; frame = played_to(0, 'sarsa').frame; "
        "draw_dashboard(frame, Exact.of(frame), ViewState(), SURFACE); import gridtui.tui.app; "
        "print({'numpy.ma', 'scipy', 'numba', 'markdown_it'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=root) == "set()\n"
