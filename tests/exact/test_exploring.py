"""The best ε-greedy policy, whose values Sarsa heads for."""

import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.exact import answer_or_reason
from gridtui.worlds import load_world
from tests.support.runs import drawn, setup_of


@pytest.mark.parametrize(
    ("name", "value"), [("windy", -17.048), ("windy-king", -8.187), ("cliff", -20.708)]
)
def test_the_start_has_its_published_value(name, value):
    answer = answer_or_reason(load_world(name).stages[0], 1, 0.1)
    assert answer.start_value == pytest.approx(value, abs=5e-4)


@pytest.mark.parametrize("name", catalog.WORLDS)
@pytest.mark.parametrize("epsilon", [0.1, 1])
def test_the_values_are_a_fixed_point_of_expected_sarsas_update(name, epsilon):
    world = load_world(name)
    stage = world.stages[0]
    answer = answer_or_reason(stage, world.gamma, epsilon)
    for state in np.flatnonzero(stage.active & stage.reachable):
        q = answer.q[state, stage.offered[state]]
        assert answer.values[state] == pytest.approx((1 - epsilon) * q.max() + epsilon * q.mean())
        for action in np.flatnonzero(stage.offered[state]):
            outcomes = stage.transitions(state, action).items()
            backed_up = sum(p * (r + world.gamma * answer.values[to]) for (to, r), p in outcomes)
            assert answer.q[state, action] == pytest.approx(backed_up)


def test_expected_sarsa_arrives_there():
    world = drawn("S..G")
    learned = gridtui.train(world, "expected-sarsa", episodes=3000, epsilon=0.3).q[0, 0, :3]
    assert learned == pytest.approx(answer_or_reason(world.stages[0], 1, 0.3).q[:3], abs=1e-6)


def test_there_is_none_where_a_random_move_can_lead_into_a_trap():
    stage = drawn("SG# A#.", "[tiles.A]\nsends_to = [1, 2]").stages[0]
    assert "no episode ends" in answer_or_reason(stage, 1, 0.1)


@pytest.mark.parametrize(
    ("algo", "options", "epsilon"),
    [
        ("sarsa", {}, 0.1),
        ("sarsa", {"epsilon_decay": 0.9}, 0),
        ("sarsa", {"epsilon_decay": 0.9, "epsilon_min": 0.05}, 0.05),
        ("q-learning", {}, 0),
        ("reinforce", {}, 0),
    ],
)
def test_only_lasting_exploration_by_an_on_policy_learner_counts(algo, options, epsilon):
    assert setup_of("windy", algo, **options).lasting_epsilon == epsilon
