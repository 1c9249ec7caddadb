import math

import numpy as np
import pytest

from gridtui.exact import answer_or_reason, solve
from gridtui.judging import Judgement, Merit, Task, best_merit, shortest_is_best, trace_path
from gridtui.judging.scores import (
    Totals,
    episodes_finished,
    return_per_episode,
    steps_per_episode,
    unpaid_costs,
)
from tests.support.runs import drawn

COSTLY = "step_reward = -1\ngamma = 1\n"
LAKE = "\ntiles.G.reward = 1\ntiles.H.reward = 0"


def stage_of(rows, keys=""):
    return drawn(rows, keys).stages[0]


def arrows(text):
    """A policy, cell by cell. A dot is a cell in which all moves tie."""
    return np.array([[mark in (arrow, ".") for arrow in "^>v<"] for mark in text if mark != " "])


def merit_of(rows, policy, keys=COSTLY, **more):
    stage = stage_of(rows, keys)
    return Judgement(stage, 1, arrows(policy), **more).merit(answer_or_reason(stage, 1))


@pytest.mark.parametrize(
    ("rows", "policy", "merit"),
    [
        ("S..G", ">>>.", Merit("steps", 3)),
        ("S..G", "><>.", Merit("loops")),
        ("S..G H...", "v>>. .^^^", Merit("falls in")),
    ],
)
def test_one_thing_is_said_of_a_policy(rows, policy, merit):
    assert merit_of(rows, policy, COSTLY + "[tiles.H]\nends = true\nreward = -100") == merit


def test_a_path_that_meets_an_unlearned_cell_is_not_yet_one():
    learned = np.array([True, False, True, False])
    assert merit_of("S..G", ">>>.", learned=learned) == Merit("not yet")


def test_slipping_lengthens_the_expected_steps():
    # Each try succeeds with chance 0.8.
    assert merit_of("S.G", ">>.", COSTLY + "slip = 0.2") == ("steps", pytest.approx(2 / 0.8))


def test_a_policy_too_large_to_sum_has_the_length_of_its_usual_path():
    merit = merit_of("S.....G", ">>>>>>.", COSTLY + "slip = 0.2", most_states=2)
    assert merit == Merit("about", 6)


def test_where_a_fall_is_a_matter_of_chance_a_policy_has_a_worth():
    keys = "step_reward = 0\nslip = 0.2" + LAKE
    # A try reaches the goal with chance 0.8, and the hole with 0.1.
    assert merit_of("SG H.", ">. ..", keys) == ("worth", pytest.approx(8 / 9))


def test_the_best_policy_is_given_in_steps_only_where_they_tell():
    stage = stage_of("S..G", COSTLY)
    assert best_merit(stage, 1, answer_or_reason(stage, 1)) == Merit("steps", 3)
    stage = stage_of("SG H.", "step_reward = 0\nslip = 0.2" + LAKE)
    # Pushing up, it slips to the goal in the end, and never into the hole.
    assert best_merit(stage, 1, answer_or_reason(stage, 1)) == ("worth", pytest.approx(1))


def test_where_the_best_is_to_jump_into_a_hole_fewer_steps_are_not_better():
    stage = stage_of("HS......G", COSTLY + "[tiles.H]\nends = true\nreward = -3")
    answer = answer_or_reason(stage, 1)
    assert shortest_is_best(stage, 1)  # as far as the rewards alone can tell
    assert not shortest_is_best(stage, 1, answer)
    assert best_merit(stage, 1, answer) == Merit("worth", -3)
    assert Judgement(stage, 1, arrows(".>>>>>>>.")).merit(answer) == Merit("worth", -7)


@pytest.mark.parametrize(
    ("step_reward", "prize", "gamma", "only_steps_count"),
    [
        (-1, -1, 1, True),
        (0, 1, 1, True),
        (0, 0, 1, True),
        (0, -1, 1, False),
        (0, 1, 0.5, True),
        (0, -1, 0.5, False),  # a penalty is best put off
        (2, 4, 0.5, True),  # staying and finishing pay the same
        (2.1, 4, 0.5, False),
        (1, 4, 1, False),
    ],
)
def test_steps_stand_in_for_return_only_where_sooner_is_better(
    step_reward, prize, gamma, only_steps_count
):
    world = drawn("S..G", f"step_reward = {step_reward}\ngamma = 0.5\ntiles.G.reward = {prize}")
    assert Task(world, gamma).only_steps_count == only_steps_count


def test_a_return_is_called_discounted_only_if_it_is():
    assert [Task(drawn("SG"), gamma).return_name for gamma in (1, 0.9)] == [
        "return",
        "discounted return",
    ]


def test_on_ice_the_path_follows_the_slips_that_make_the_progress():
    stage = stage_of("S.G", COSTLY + "slip = 0.2")
    assert trace_path(stage, arrows("^^.")) == ((0, 1, 2), "goal", None)
    assert trace_path(stage, arrows("^^."), np.array([True, False, True])).ending != "goal"


def totals_of(steps, episodes, cut, discounted=(0, 0), open_steps=(0, 0), open_discounted=(0, 0)):
    return Totals(*map(np.array, (steps, episodes, cut, open_steps, discounted, open_discounted)))


def test_a_cut_episode_costs_its_steps_and_does_not_count_as_finished():
    totals = totals_of(steps=(100, 200), episodes=(5, 3), cut=(1, 1))
    # 300 steps among 6 episodes. The first run is 100 under its share, and a run has 3 on average.
    assert steps_per_episode(totals) == pytest.approx([50 - 100 / 3, 50 + 100 / 3])
    assert episodes_finished(totals, 200).mean() == pytest.approx(6 / 1.5)
    assert steps_per_episode(totals_of((9, 9), (1, 1), (1, 1))).tolist() == [math.inf] * 2


def test_with_equal_counts_each_run_scores_its_own_mean():
    totals = totals_of((10, 30), (2, 2), (0, 0), discounted=(0.25, 0.5))
    assert steps_per_episode(totals).tolist() == [5, 15]
    assert return_per_episode(totals, must_finish=True).tolist() == [0.125, 0.25]


def test_a_cut_episode_that_earned_nothing_lowers_a_small_mean_return():
    totals = totals_of((10, 10), (2, 2), (1, 1), discounted=(0.25, 0.25))
    assert return_per_episode(totals, must_finish=True).tolist() == [0.125, 0.125]


def test_an_episode_that_stops_owes_the_costs_to_come_and_is_owed_no_prize():
    # From left to right: a cell walled in for ever, a wall, then −2, −1, 0 and 1 to come.
    stage = stage_of(".#S...G", "tiles.G.reward = 1")
    assert unpaid_costs(stage, solve(stage, 1)).tolist() == [-2, 0, -2, -1, 0, 0, 0]
