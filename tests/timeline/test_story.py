import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridtui import catalog
from gridtui.timeline import Steer
from gridtui.timeline.phrases import as_text
from gridtui.timeline.timeline import finish
from tests.support.runs import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    drawn,
    event_of,
    headline_of,
    remark_of,
    sum_of,
    timeline_of,
)


def work_out(arithmetic):
    python = arithmetic.replace("×", "*").replace("−", "-").replace(", ", ";").replace(",", "")
    return eval(python.replace(";", ","), {"max": lambda *values: max(values)})


def at_step(step, world, algo, **options):
    timeline = timeline_of(world, algo, **options)
    finish(timeline.to_step(step))
    return timeline.frame


def driven(world, algo, *actions):
    timeline = timeline_of(world, algo)
    for action in actions:
        timeline.intervene(Steer(action))
    return timeline.frame


@settings(max_examples=150)
@given(
    st.sampled_from(["windy", "maze", "frozen-lake", "teleport", "book-grid", "random-walk"]),
    st.sampled_from(catalog.LEARNERS),
    st.integers(1, 400),
    st.booleans(),
)
def test_the_numbers_in_an_explanation_produce_the_value_in_the_table(world, algo, step, at_end):
    timeline = timeline_of(world, algo, max_steps=40, planning=4)
    finish(timeline.to_episode_end(1 + step % 6) if at_end else timeline.to_step(step))
    frame = timeline.frame
    finish(timeline.to_step(frame.step - 1))
    table = timeline.frame.known.written.copy()

    for update in frame.account.updates:
        terms = {name: float(term) for name, term in update.terms.items()}
        assert work_out(update.working.format(**terms)) == update.new
        if algo == "double-q":  # the table on screen is the mean of two
            table[update.state, update.action] += (update.new - update.old) / 2
        else:
            entry = update[: table.ndim]  # a table of V has no actions
            assert table[entry] == update.old
            table[entry] = update.new
    np.testing.assert_allclose(table, frame.known.written, atol=1e-12)
    assert frame.account.changed == set(
        np.nonzero(frame.known.written != timeline.frame.known.written)[0]
    )
    assert "WORKING" not in remark_of(frame) and "explain" not in remark_of(frame)
    if told := sum_of(frame):
        assert told.rule == frame.setup.algorithm.rule
        for one in frame.account.worked_update(frame, None).sums:
            result = work_out(one.result.text)
            assert work_out(as_text(one.numbers)) == pytest.approx(result, rel=5e-3, abs=0.011)


@pytest.mark.parametrize("algo", catalog.PLANNERS)
def test_a_sweep_is_explained_with_its_numbers_and_says_which_values_it_uses(algo):
    frame = at_step(3, "four-by-three", algo)
    assert work_out(sum_of(frame, inspected=2).working) == pytest.approx(
        frame.known.values[2], abs=1e-3
    )
    assert "from the previous sweep's values" in event_of(frame)


def test_the_reason_for_a_move_is_the_one_that_was_true_when_it_was_chosen():
    assert "at random from four equally good moves" in event_of(
        at_step(1, "windy", "sarsa", epsilon=0)
    )
    assert "at random, to explore" in event_of(at_step(40, "windy", "sarsa", epsilon=1))
    assert "(its best" in event_of(at_step(40, "windy", "sarsa", epsilon=0, initial_q="0:1"))


def test_the_wind_is_told():
    frame = driven("windy", "q-learning", *[RIGHT] * 4)
    assert (
        event_of(frame) == "Chose → (your move) at (3,3); the wind lifted it to (2,4). Reward −1."
    )


def test_sarsas_move_has_its_own_reason_and_not_that_of_the_move_after_it():
    timeline = timeline_of("windy", "sarsa", epsilon=0.5, initial_q="0:1", alpha=0)
    off_greedy = 0
    for step in range(1, 100):
        finish(timeline.to_step(step))
        frame, move = timeline.frame, timeline.frame.account.taken.move
        if not frame.greedy[move.state, move.action]:
            assert "at random, to explore" in event_of(frame)
            off_greedy += 1
    assert 25 < off_greedy < 50


def test_wind_that_only_undoes_a_move_is_not_said_to_lift():
    frame = driven(drawn("S. .G", "wind = [1, 0]"), "q-learning", DOWN)
    assert "the wind blew it back to (0,0)" in event_of(frame)


def test_a_gust_is_more_wind_and_a_lull_is_less():
    world = drawn("G. .. .. .. S.", "wind = [2, 0]\ngusty = true")
    told = set()
    for seed in range(20):
        timeline = timeline_of(world, "sarsa", seed)
        timeline.intervene(Steer(RIGHT))
        told.add(event_of(timeline.frame).partition("; ")[2].removesuffix(". Reward −1."))
    assert told == {
        "a weak wind lifted it to (3,1)",
        "the wind lifted it to (2,1)",
        "a gust lifted it to (1,1)",
    }


@pytest.mark.parametrize(("move", "says"), [(LEFT, "(0,0), a hole."), (RIGHT, "(0,2), the goal.")])
def test_an_episodes_end_is_named(move, says):
    assert says in event_of(driven(drawn("HSG"), "sarsa", move))


def test_a_slip_shows_both_the_chosen_move_and_the_real_one():
    told = event_of(driven(drawn("... .S. ..G", "slip = 1"), "sarsa", UP))
    assert told.startswith(
        ("Chose ↑ (your move) at (1,1); it slipped →", "Chose ↑ (your move) at (1,1); it slipped ←")
    )


def test_a_fall_is_told():
    assert "the cliff, and was sent to (3,0). Reward −100." in event_of(
        driven("cliff", "sarsa", RIGHT)
    )


@pytest.mark.parametrize(
    ("step", "world", "algo", "options", "says"),
    [
        (20, "dyna-maze", "q-learning", {}, "No reward has been seen yet"),
        (20, "dyna-maze", "dyna-q", {}, "No reward has been seen yet"),
        (5, "windy", "mc", {}, "Waiting for the episode's end; 5 moves"),
        (10, "windy", "sarsa", {"max_steps": 10}, "was cut at the limit of 10 steps"),
        (100, "teleport", "sarsa", {}, "never ends"),
        (10**6, "maze", "mc-softmax", {}, "stopped by itself"),
        (0, "windy", "mc-softmax", {}, "Try reinforce"),
    ],
)
def test_one_line_says_why_nothing_seems_to_happen(step, world, algo, options, says):
    assert says in remark_of(at_step(step, world, algo, **options))


def test_monte_carlo_shows_the_return_flowing_back():
    frame = driven(drawn("S..G"), "mc", RIGHT, RIGHT, RIGHT)
    assert remark_of(frame) == "The return flows back along the path: G = −1, −2, −3."
    assert frame.aside.tags == {2: -1, 1: -2, 0: -3}


def test_a_looping_path_is_explained_and_the_last_complete_one_is_kept():
    timeline = timeline_of("windy", "sarsa")
    finish(timeline.to_episode_end(200))
    while timeline.frame.path.ending != "loops":
        finish(timeline.to_step(timeline.frame.step + 1))
    assert "Random moves make the line wobble" in headline_of(timeline.frame)
    assert (timeline.frame.earlier_path[0], timeline.frame.earlier_path[-1]) == (30, 37)


def test_a_learner_that_cannot_learn_is_not_said_to_lack_rewards():
    assert (
        remark_of(at_step(3, "windy", "sarsa", alpha=0)) == "α is 0, so no update changes anything."
    )
    at_its_values = at_step(3, "windy", "q-learning", gamma=0.5, initial_q=-2)
    assert "reward" not in remark_of(at_its_values)


def test_a_move_chosen_before_an_update_overtook_it_says_so():
    timeline, outdated = timeline_of("cliff", "sarsa"), 0
    for step in range(1, 200):
        before = timeline.frame
        finish(timeline.to_step(step))
        move, told = timeline.frame.account.taken.move, event_of(timeline.frame)
        if "to explore" not in told:
            is_best = (
                before.known.written[move.state, move.action]
                == before.known.written[move.state].max()
            )
            assert ("a step ago" in told) != is_best
            outdated += not is_best
    assert outdated


def test_there_is_no_last_complete_path_before_there_has_been_one():
    timeline = timeline_of(drawn("S. .G"), "sarsa", alpha=0)
    finish(timeline.to_episode_end(5))
    assert timeline.frame.earlier_path == ()


@pytest.mark.parametrize("algo", ["mc", "reinforce", "mc-softmax", "prioritized-sweeping"])
def test_an_update_that_is_not_the_moves_own_is_named_and_gives_the_value_on_screen(algo):
    timeline = timeline_of("four-by-three", algo)
    finish(timeline.to_episode_end(1))
    frame, told = timeline.frame, sum_of(timeline.frame)
    move = frame.account.taken.move
    assert told.place == frame.stage.name(move.state) + "↑→↓←"[move.action]
    assert work_out(told.result) == pytest.approx(
        frame.known.written[move.state, move.action], rel=1e-3
    )


def test_a_driven_step_that_ends_the_episode_shows_the_updates_that_hold():
    timeline = timeline_of(drawn("S.G", "step_reward = 0\ntiles.G.reward = 1"), "sarsa-lambda")
    for _ in range(2):
        timeline.intervene(Steer(RIGHT))
    frame = timeline.frame
    assert frame.account.worked_update(frame, 0).changed.value == frame.known.table[0, RIGHT] > 0
    assert "reached 2 moves" in remark_of(frame)
