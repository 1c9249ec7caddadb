"""The views and the charts hold the numbers that they say they do."""

import re

import numpy as np
import pytest

import gridtui
from gridtui.draw.panels.charts import CHARTS, ChartInput, Course
from gridtui.draw.state import Exact, OtherSeeds
from gridtui.draw.views import VIEWS
from gridtui.timeline import Steer
from gridtui.timeline.timeline import finish
from tests.support.runs import LEFT, RIGHT, drawn, timeline_of
from tests.support.screen import in_event_loop, viewing


@pytest.fixture
def frame():
    """The three moves made are worth 4, and the rest 5. The exact values are −2 and −1."""
    timeline = timeline_of(drawn("S.G"), "q-learning", alpha=1, initial_q=5)
    for action in (LEFT, RIGHT, LEFT):
        timeline.intervene(Steer(action))
    return timeline.frame


def view(name, frame):
    return VIEWS[name](frame, Exact.of(frame).answer)


def test_the_error_is_the_learned_value_less_the_exact_one(frame):
    np.testing.assert_equal(view("error", frame).digits, [5 - -2, 5 - -1, np.nan])


def test_visits_are_counted_by_the_cell_that_was_left(frame):
    np.testing.assert_equal(view("visits", frame).digits, [2, 1, np.nan])


def test_a_cell_is_a_mistake_if_any_greedy_move_is_worse_than_the_best(frame):
    assert view("optimal", frame).wrong.any(axis=1).tolist() == [True, True, False]


@pytest.fixture(scope="module")
def trained():
    return gridtui.train("four-by-three", "q-learning", episodes=60, gamma=0.9)


def chart(name, cell=0, other_seeds=None):
    timeline = timeline_of("four-by-three", "q-learning", gamma=0.9)
    finish(timeline.to_episode_end(60))
    course = Course.of(timeline.frame, Exact.of(timeline.frame), "")
    return CHARTS[name](ChartInput((course,), cell, other_seeds))


def curve(name, cell=0):
    (series,) = chart(name, cell).series
    return series


def test_the_return_chart_is_a_running_mean_of_whole_discounted_returns(trained):
    returns, drawn_returns = trained.discounted[0], curve("return").y
    assert drawn_returns[0] == pytest.approx(returns[0])
    assert drawn_returns[9] == pytest.approx(returns[5:10].mean())  # the later half, while few
    assert drawn_returns[59] == pytest.approx(returns[40:].mean())


def test_a_band_of_seeds_is_smoothed_as_the_curve_is(trained):
    only_this_run = OtherSeeds(trained.steps, trained.discounted, trained.errors)
    curve, band = chart("return", other_seeds=only_this_run).series
    assert band.band[0] == pytest.approx(curve.y) and band.band[1] == pytest.approx(curve.y)


def test_the_charts_of_steps_are_the_trained_runs(trained):
    assert curve("steps").y.tolist() == trained.steps[0].tolist()
    assert curve("progress").x.tolist() == [0, *trained.steps[0].cumsum()]


def test_the_charts_of_values_follow_the_trained_runs(trained):
    exact = gridtui.solve("four-by-three", gamma=0.9).values
    has_choice = np.isfinite(exact) & (exact != 0)
    errors = (trained.history[1:] - exact)[:, has_choice]
    assert curve("distance").y == pytest.approx(np.sqrt((errors**2).mean(axis=1)), rel=1e-5)
    assert curve("cell", 2).y == pytest.approx(trained.history[1:, 0, 2], rel=1e-5)


@in_event_loop
async def test_a_reward_that_does_not_fit_between_thin_walls_is_left_out_and_not_cut():
    async with viewing("cliff") as viewer:
        await viewer.press("x", "up", "k", "x")
        assert not re.search(r"−10\b", viewer.text)
