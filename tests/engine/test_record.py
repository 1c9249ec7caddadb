"""What a run keeps count of, on walks short enough to add up by hand."""

import pytest

from gridtui.engine.runs import start_run
from gridtui.learners.parts.notes import listening
from tests.support.runs import LEFT, RIGHT, UP, drawn, drive, run_of, setup_of

CORRIDOR = drawn("S..G", "step_reward = -2\ngamma = 0.5\ntiles.G.reward = 8")


def test_each_episode_has_its_own_steps_and_returns():
    setup = setup_of(CORRIDOR, "q-learning", max_steps=4)
    run = start_run(setup, setup.algorithm, seed=0, episodes_kept=4)
    drive(run, *[LEFT] * 4, *[RIGHT] * 3, *[LEFT] * 4, UP, *[RIGHT] * 3)

    record, stuck = run.record, -2 - 1 - 0.5 - 0.25
    assert record.steps.tolist() == [4, 3, 4, 4]
    assert record.returns.tolist() == [-8, 4, -8, 2]
    assert record.discounted.tolist() == [stuck, -1, stuck, -2.5]
    assert run.position.total_discounted == 2 * stuck - 3.5
    assert run.position.cuts == 2
    assert record.left_off.tolist() == [2 * 0.5**4, 0, 0, 0]
    assert record.visits[0].tolist() == [1, 2, 0, 8]
    assert record.trail[4:7].tolist() == [0, 1, 2]


def test_a_driven_move_that_ends_the_episode_does_not_wait_for_another():
    run = drive(run_of(CORRIDOR, "sarsa"), RIGHT, RIGHT, RIGHT)
    assert run.held is None
    assert run.written[2, RIGHT] == 4


@pytest.mark.parametrize(
    ("values", "reason"),
    [([0, 0, 0, 0], "a tie of 4"), ([1, 1, 0, 0], "a tie of 2"), ([0, 1, 0, 0], "greedy")],
)
def test_a_greedy_move_says_whether_it_was_a_tie(values, reason):
    run = run_of(CORRIDOR, "q-learning", epsilon=0)
    run.memory.q[0] = values
    with listening("") as notes:
        run.advance(1)
    assert notes.reasons == [reason]
