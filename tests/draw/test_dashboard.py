"""The main screen shows the whole world, and ties the update to it by colour."""

import re

import pytest

from gridtui import catalog
from gridtui.draw.canvas import Surface
from gridtui.draw.dashboard import draw_dashboard, state_at
from gridtui.draw.palette import DARK
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.views import VIEWS
from gridtui.timeline import Steer
from gridtui.timeline.timeline import finish
from gridtui.worlds import parse_world
from tests.support.runs import DOWN, RIGHT, drawn, timeline_of

SURFACE = Surface(80, 24, DARK)


def frame_at(step, world, algo="sarsa", **options):
    timeline = timeline_of(world, algo, **options)
    finish(timeline.to_step(step))
    return timeline.frame


def draw(frame, surface=SURFACE, **shown):
    return draw_dashboard(frame, Exact.of(frame), ViewState(**shown), surface)


def states_in_view(frame, view):
    shown = frame, Exact.of(frame), ViewState(view), SURFACE
    return {state_at(*shown, x, y) for x in range(0, 56, 2) for y in range(2, 19)} - {None}


def written_in(canvas, colour):
    rows = zip(canvas.chars, canvas.inks, strict=True)
    kept = (
        "".join(char if ink.fg == colour else " " for char, ink in zip(*row, strict=True))
        for row in rows
    )
    return [word for row in kept for word in row.split()]


@pytest.mark.parametrize("world", catalog.WORLDS)
def test_every_view_shows_the_whole_world(world):
    for algo in ("sarsa", "dyna-q"):
        frame = frame_at(30, world, algo)
        for view in VIEWS:
            assert "showing" not in str(draw(frame, view=view))
    assert len(states_in_view(frame, "actions")) == len(frame.stage.letters)


def test_a_contest_maze_of_16_by_16_is_whole():
    rows = ["+---" * 16 + "+", *(["|" + "    " * 15 + "   |", "+   " * 16 + "+"] * 16)]
    rows[1], rows[-2], rows[-1] = "| S" + rows[1][3:], rows[-2][:-3] + "G |", rows[0]
    for algo in ("sarsa", "dyna-q", "value-iteration"):
        frame = frame_at(3, parse_world("\n".join(rows), "m.txt"), algo)
        assert len(states_in_view(frame, "policy")) == 256


def test_the_two_ends_of_an_update_have_one_colour_each_wherever_they_are_named():
    frame = frame_at(8420, "windy")
    move, canvas = frame.account.taken.move, draw(frame)
    (update,) = frame.account.updates
    here, there = frame.stage.name(move.state), frame.stage.name(move.next_state)
    old, new = f"{update.old:.2f}".replace("-", "−"), f"{update.new:.2f}".replace("-", "−")
    assert written_in(canvas, DARK.changed.fg) == ["→", new, "→", here, "new", "Q", old, old, new]
    assert {there, f"{there}→", "−12"} <= set(written_in(canvas, DARK.source.fg))

    shown = frame, Exact.of(frame), ViewState(), SURFACE
    for ink, state in ((DARK.changed_cell, move.state), (DARK.agent, move.next_state)):
        places = [(x, y) for y in range(2, 16) for x in range(52) if canvas.inks[y][x].bg == ink.bg]
        assert {state_at(*shown, *place) for place in places} == {state}


def test_a_future_that_is_not_in_the_next_cell_is_not_said_to_come_from_there(folder):
    source = catalog.source_file("sarsa").read_text("utf-8")
    (folder / "mine.py").write_text(re.sub(r"future = .*", "future = 7.0", source), "utf-8")
    frame = frame_at(5, "windy", "mine.py")
    assert frame.account.worked_update(frame, None).sources == ()


def test_a_value_keeps_its_colour_as_the_run_goes_on():
    frames = [frame_at(step, "windy") for step in (5, 500, 5000)]
    scales = {VIEWS["policy"](frame, Exact.of(frame).answer).scale for frame in frames}
    assert [scale[:3] for scale in scales] == [("value", -15, 0)]


def test_sarsa_is_shown_its_aim_and_q_learning_is_not():
    assert re.search(r"now +aim +optimal\n.*\n.*→ +0 +−16.97 +−15", str(draw(frame_at(0, "windy"))))
    assert "aim" not in str(draw(frame_at(0, "windy", "q-learning")))
    assert re.search(
        "Best with ε 0.1 +17.05 steps", str(draw(frame_at(0, "windy"), Surface(160, 48, DARK)))
    )


def test_the_side_toward_the_cliff_stands_out():
    timeline = timeline_of(drawn("S.G .C."), "q-learning", alpha=1)
    for action in (RIGHT, DOWN, DOWN):
        timeline.intervene(Steer(action))
    frame = timeline.frame
    canvas, shown = (
        draw(frame, view="actions"),
        (frame, Exact.of(frame), ViewState("actions"), SURFACE),
    )
    places = [(x, y) for y in range(2, 17) for x in range(52) if state_at(*shown, x, y) == 1]
    (left, top), (right, bottom) = places[0], places[-1]
    middle = (left + right) // 2
    assert canvas.inks[bottom][middle].fg == DARK.hazard.bg
    assert canvas.inks[top][left].bg == DARK.values[-1]


def test_it_is_the_learners_move_that_is_crossed_out():
    timeline = timeline_of(drawn("S.G"), "q-learning", alpha=1)
    timeline.intervene(Steer(RIGHT))  # which now looks worse than the untried moves
    assert "×↑" in str(draw(timeline.frame, view="optimal"))


def test_without_the_policy_the_values_stay():
    frame = frame_at(8420, "windy")
    with_it, without = draw(frame), draw(frame, shows_policy=False)
    assert "►" in str(with_it) and "►" not in str(without)
    assert [ink.bg for ink in with_it.inks[15]] == [ink.bg for ink in without.inks[15]]


def test_kings_moves_are_laid_out_as_a_compass():
    text = str(draw(frame_at(0, "windy-stay")))
    assert re.search(r"↖0 +↑0 +↗0\n.*←0 +○0 +→0\n.*↙0 +↓0 +↘0", text)


def test_a_large_window_has_the_last_updates_the_legend_and_a_second_chart():
    text = str(draw(frame_at(8420, "windy"), Surface(200, 55, DARK)))
    assert len(re.findall(r"\d\)[↑→↓←] +−[\d.]+ to +−[\d.]+", text)) == 5
    for words in ("undecided", "Steps per episode", "Distance from the optimal values"):
        assert words in text
