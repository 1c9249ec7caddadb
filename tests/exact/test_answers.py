"""The parts of an answer beside its values, and the worth of a given policy."""

import math

import numpy as np
import pytest

from gridtui.exact import already_known, best_values, solve
from gridtui.exact.asking import ANSWERS_KEPT
from gridtui.exact.policies import expected_return, follow
from tests.support.runs import DOWN, LEFT, RIGHT, drawn


def stage_of(rows, keys=""):
    return drawn(rows, keys).stages[0]


def worth(stage, gamma, *moves_by_state):
    chosen = np.zeros(stage.offered.shape, bool)
    for state, moves in enumerate(moves_by_state):
        chosen[state, moves] = True
    return expected_return(stage, chosen, gamma, follow(stage, chosen))


def test_each_moves_value_is_its_reward_and_the_best_of_what_follows():
    assert solve(stage_of("S.G"), 0.5).q[:2].tolist() == [
        [-1.75, -1.5, -1.75, -1.75],
        [-1.5, -1, -1.5, -1.75],
    ]


def test_a_move_into_a_trap_is_worth_minus_infinity():
    stage = stage_of("SG# A#.", "[tiles.A]\nsends_to = [1, 2]")
    assert solve(stage, 1).q[0, DOWN] == -math.inf


@pytest.mark.parametrize(
    ("rows", "keys", "is_safe"),
    [
        ("HS..G", "", True),
        ("HS..G", "tiles.H.reward = -2", False),  # the hole is the cheaper way out
        ("S..G", "step_reward = 1", False),  # it never finishes
    ],
)
def test_a_route_is_safe_if_it_finishes_clear_of_the_holes(rows, keys, is_safe):
    assert solve(stage_of(rows, keys), 0.9).is_safe is is_safe


def test_the_last_few_answers_are_kept():
    stage = stage_of("S.G")
    answers = [solve(stage, parts / 20) for parts in range(ANSWERS_KEPT + 1)]
    assert already_known(stage, 0) is None
    assert solve(stage, 0.05) is answers[1]


def test_a_move_not_on_offer_is_never_the_best():
    offered = np.array([[False, True, True]])
    assert best_values(np.array([[5.0, -2, -1]]), offered).tolist() == [-1]


def test_a_policy_splits_its_ties_evenly():
    assert worth(stage_of("SG"), 1, [LEFT, RIGHT]) == -2
    assert worth(stage_of("SG"), 1, [RIGHT]) == -1


def test_a_policy_that_may_never_end_has_a_worth_only_if_its_sum_does():
    half_stuck = [LEFT], [LEFT, RIGHT]
    assert math.isnan(worth(stage_of(".SG"), 1, *half_stuck))
    assert worth(stage_of(".SG"), 0.5, *half_stuck) == -1.5
    free = stage_of(".SG", "step_reward = 0\ntiles.G.reward = 1")
    assert worth(free, 1, *half_stuck) == 0.5
