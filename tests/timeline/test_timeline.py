import tracemalloc
from contextlib import suppress
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct

import gridtui
from gridtui import catalog
from gridtui.engine import compiler
from gridtui.errors import InputError
from gridtui.timeline import Edit, Steer, Timeline, Tune, checkpoints
from gridtui.timeline import timeline as timelines
from gridtui.timeline.timeline import finish
from gridtui.worlds import Stage, editing
from tests.support.runs import RIGHT, drawn, setup_of, timeline_of

MOVES = st.one_of(
    st.tuples(st.just("step"), st.integers(-3, 3)),
    st.tuples(st.just("step"), st.integers(-300, 400)),
    st.tuples(st.sampled_from(["end", "start"]), st.integers(1, 12)),
    st.tuples(st.just("tune"), st.sampled_from([0.0, 0.3, 0.9])),
    st.tuples(st.just("steer"), st.integers(0, 3)),
    st.tuples(st.just("edit"), st.integers(0, 99)),
)


def make(timeline, move, amount):
    frame = timeline.frame
    if move == "step":
        finish(timeline.to_step(frame.step + amount))
    elif move in ("end", "start"):
        finish((timeline.to_episode_end if move == "end" else timeline.to_episode_start)(amount))
    elif move == "tune":
        names = [name for name in ("gamma", "alpha", "epsilon") if name in frame.options]
        timeline.intervene(Tune(names[frame.step % len(names)], amount))
    elif move == "steer" and "drive" not in frame.kind.refusals:
        timeline.intervene(Steer(amount))
    elif move == "edit":
        cell = divmod(amount % len(frame.stage.letters), frame.stage.width)
        timeline.intervene(Edit(editing.paint(timeline.latest_world, 0, cell, "#")))


def straight_run(timeline):
    """The same interventions, met one step at a time, with no going back."""
    straight = Timeline(timeline.setup, timeline.seed)
    script = list(timeline.frame.past.script)
    while script or straight.frame.step < timeline.frame.step:
        if script and script[0].step == straight.frame.step:
            straight.intervene(script.pop(0).intervention)
        else:
            finish(straight.to_step(straight.frame.step + 1))
    return straight


def as_data(thing):
    """In a form that NumPy can compare."""
    if isinstance(thing, Stage):  # an edited world's tables are built again when needed
        return thing.layout, thing.since
    if isinstance(thing, Struct):
        return {name: as_data(getattr(thing, name)) for name in thing.__struct_fields__}
    return [as_data(part) for part in thing] if isinstance(thing, tuple) else thing


OF_THE_LAST_STEP = (
    *("account", "aside", "trail", "was_driven"),
    *("is_opening", "episode", "clocks", "agent", "subject"),
)


@settings(max_examples=150)
@given(
    st.sampled_from(["maze", "four-by-three", "corners", "teleport"]),
    st.sampled_from(catalog.ALGORITHMS),
    st.lists(MOVES, max_size=10),
    st.booleans(),
)
def test_any_route_to_a_moment_gives_the_state_of_a_straight_run(world, algo, moves, often):
    with (
        patch.object(timelines, "CHECKPOINT_SECONDS", 0 if often else 1),
        patch.object(checkpoints, "MOST", 8),
    ):
        timeline = timeline_of(world, algo, max_steps=30, planning=2)
        for move in moves:
            with suppress(InputError):
                make(timeline, *move)
    frame, expected = timeline.frame, straight_run(timeline).frame
    shown, wanted = as_data(frame), as_data(expected)
    if frame.is_opening and not expected.is_opening:  # the same moment, seen from its other side
        for name in OF_THE_LAST_STEP:
            del shown[name], wanted[name]
    np.testing.assert_equal(shown, wanted)


def test_a_watched_run_is_the_trained_run_of_that_seed():
    timeline = timeline_of("windy", "sarsa", seed=5)
    finish(timeline.to_episode_end(60))
    results = gridtui.train("windy", seed=3, runs=3, episodes=60)
    assert timeline.frame.step == results.total_steps[2]
    assert np.array_equal(timeline.frame.known.written.ravel(), results.q[2].ravel())


def test_going_on_repeats_the_future_and_a_change_in_the_past_replaces_it():
    timeline = timeline_of("windy", "sarsa")
    finish(timeline.to_step(100))
    timeline.intervene(Steer(RIGHT))
    finish(timeline.to_step(900))
    future = timeline.frame.known.written

    finish(timeline.to_step(50))
    finish(timeline.to_step(900))
    assert np.array_equal(timeline.frame.known.written, future)

    finish(timeline.to_step(50))
    timeline.intervene(Tune("alpha", 0.1))
    finish(timeline.to_step(900))
    assert not np.array_equal(timeline.frame.known.written, future)
    assert [entry.intervention for entry in timeline.script] == [Tune("alpha", 0.1)]


def test_an_episodes_last_step_and_the_next_ones_start_share_a_step_count():
    timeline = timeline_of("windy", "sarsa")
    finish(timeline.to_episode_end(3))
    end = timeline.frame
    finish(timeline.to_episode_start(4))
    assert (end.episode, end.agent) == (3, 37)
    assert (timeline.frame.episode, timeline.frame.agent, timeline.frame.step) == (4, 30, end.step)


def test_history_stays_small_and_exact_however_long_the_run():
    timeline = timeline_of("windy", "sarsa")
    compiler.load(timeline.setup.algorithm)
    finish(timeline.to_episode_end(50_000))
    milestones = timeline.frame.past.milestones
    steps = gridtui.train("windy", episodes=50_000).steps[0].cumsum()
    assert 128 <= len(milestones) <= 256
    assert [m.step for m in milestones] == [steps[m.episodes - 1] for m in milestones]


def test_the_change_per_episode_matches_the_report():
    timeline = timeline_of("maze", "q-learning")
    finish(timeline.to_episode_end(30))
    change = gridtui.train("maze", "q-learning", episodes=30).change
    assert [m.change for m in timeline.frame.past.milestones] == pytest.approx(change)


@pytest.mark.parametrize("algo", ["mc", "reinforce"])
def test_checkpoints_keep_to_their_budget_however_long_an_episode_may_be(algo):
    setup = setup_of(drawn("S.#G", "gamma = 0.9"), algo, max_steps=10**7)
    compiler.load(setup.algorithm)
    tracemalloc.start()
    with patch.object(timelines, "CHECKPOINT_SECONDS", 0):
        timeline = Timeline(setup, 0, checkpoint_bytes=2**20)
        room_for_one = tracemalloc.get_traced_memory()[0]
        for step in range(5000, 100_000, 5000):
            finish(timeline.to_step(step))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert room_for_one < 1.1 * 13 * 10**7  # which is untouched, and so takes no memory
    assert held - room_for_one < 2 * 2**20
