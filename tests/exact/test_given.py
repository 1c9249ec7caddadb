"""The values of a policy that is given, and the worlds with exits."""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridtui
from gridtui.exact import OPTIMAL, RANDOM, Policy, answer_or_reason, moves_of, solve
from gridtui.exact.turning import arrows_of, improved, next_arrow
from tests.exact import oracle
from tests.support.runs import drawn

NAN = math.nan


def near(rows, digits=3):
    return pytest.approx(np.array(rows), abs=0.51 * 10.0**-digits, nan_ok=True)


def test_the_random_policy_has_the_books_values():
    def values(name, **options):
        return gridtui.solve(name, policy="random", **options).values

    assert values("teleport")[0] == near([3.31, 8.79, 4.43, 5.32, 1.49], 2)
    assert values("corners")[:2] == near([[0, -14, -20, -22], [-14, -18, -20, -20]], 9)
    assert values("corners", sweeps=10)[0] == near([0, -6.1, -8.4, -9.0], 1)
    assert values("windy")[3, 0] == near(-6146.3, 1)
    assert values("random-walk")[0, 1:-1] == near(np.arange(1, 6) / 6, 12)
    assert values("random-walk-19")[0, 1:-1] == near(np.arange(-9, 10) / 10, 12)


def test_the_book_grid_has_berkeleys_values():
    rows = [[0.645, 0.744, 0.848, 1], [0.566, NAN, 0.572, -1], [0.491, 0.431, 0.475, 0.277]]
    assert gridtui.solve("book-grid").values == near(rows)
    after_two = [[0, 0, 0.72, 1], [0, NAN, 0, -1], [0, 0, 0, 0]]
    assert gridtui.solve("book-grid", sweeps=2).values == near(after_two, 12)
    assert gridtui.solve("book-grid", sweeps=5).values[0, :3] == near([0.508, 0.716, 0.841])


def test_with_a_step_cost_and_no_discount_it_is_russell_and_norvigs_third_edition():
    solution = gridtui.solve("book-grid", step_reward=-0.04, gamma=1)
    assert solution.values[0, :3] == near([0.812, 0.868, 0.918])
    assert solution.start_value == near(0.705)


@pytest.mark.parametrize(
    ("name", "options", "value", "second_cell", "last_cell"),
    [
        ("bridge", {}, -17.28, (1, 0), (1, 0)),
        ("bridge", {"slip": 0.01}, 1.995, (1, 2), (1, 6)),
        ("discount", {}, 2.929, (2, 0), (2, 4)),
        ("discount", {"slip": 0}, 5.905, (3, 1), (2, 4)),
        ("discount", {"slip": 0, "gamma": 0.3}, 0.027, (3, 1), (2, 2)),
        ("noisy-grid", {}, 0.363, (1, 0), (0, 2)),
    ],
)
def test_the_knobs_decide_which_exit_is_best(name, options, value, second_cell, last_cell):
    solution = gridtui.solve(name, **options)
    assert solution.start_value == near(value)
    assert (solution.path[1], solution.path[-1]) == (second_cell, last_cell)


def test_paid_for_each_step_it_never_leaves():
    assert gridtui.solve("discount", step_reward=2).expected_steps == math.inf


def test_an_exit_pays_one_move_after_it_is_reached():
    solution = gridtui.solve(Path(__file__).parents[1] / "cases" / "exit-step.toml")
    assert solution.values[0] == near([0.81, 0.9, 1], 12)
    assert (solution.expected_steps, solution.q[0, 2].tolist()) == (3, [1, 1, 1, 1])


@settings(max_examples=40)
@given(
    st.text("↑→↓←", min_size=12, max_size=12),
    st.sampled_from([0, 0.2]),
    st.sampled_from([0.5, 0.99, 1]),
    st.sampled_from(["-1", "0", "0.5", "[-3, 0]"]),
    st.sampled_from(["landing", "leaving"]),
)
def test_a_drawn_policy_has_the_values_that_fractions_give(arrows, slip, gamma, reward, ending):
    rules = (
        f'slip = {slip}\nstep_reward = {reward}\ntiles.G = {{reward = 5, sends_on = "{ending}"}}'
    )
    stage = drawn("S..G .#.H ....", rules).stages[0]
    model = oracle.model_of(stage)
    choices = {state: "↑→↓←".index(arrows[state]) for state in model}
    discount = oracle.NEARLY_ONE if gamma == 1 else Fraction(str(gamma))
    values = solve(stage, gamma, Policy("drawn", arrows)).values
    for state, exact in oracle.values_of(model, choices, discount).items():
        if abs(exact) > oracle.INFINITE:
            assert values[state] == math.copysign(math.inf, exact) or math.isnan(values[state])
        else:
            assert values[state] == pytest.approx(float(exact), rel=1e-10, abs=1e-10)


def test_a_loop_without_a_discount_is_worth_no_finite_amount_unless_it_is_free():
    def values(step_reward):
        stage = drawn("S..G", f"step_reward = {step_reward}").stages[0]
        return solve(stage, 1, Policy("drawn", "→←→*")).values.tolist()

    assert values(-1) == [-math.inf, -math.inf, -1, 0]
    assert values(1) == [math.inf, math.inf, 1, 0]
    assert values(0) == [0, 0, 0, 0]


@pytest.mark.parametrize("name", ["cliff", "frozen-lake", "discount", "maze", "teleport"])
def test_the_optimal_policy_has_the_optimal_values_and_is_where_improvement_ends(name):
    world = gridtui.load_world(name)
    stage, gamma = world.stages[0], world.gamma
    optimal = solve(stage, gamma).values
    assert solve(stage, gamma, OPTIMAL).values == pytest.approx(optimal)

    arrows = arrows_of(stage, moves_of(RANDOM, stage, gamma))
    for _ in range(30):
        answer = solve(stage, gamma, Policy("drawn", arrows))
        arrows = improved(stage, arrows, answer)
    assert answer.values == pytest.approx(optimal)
    assert arrows == arrows_of(stage, answer.route)


def test_only_the_cells_that_the_policy_can_reach_are_scored():
    stage = gridtui.load_world("cliff").stages[0]
    assert solve(stage, 1, OPTIMAL).cells.sum() == 13
    assert solve(stage, 1, RANDOM).cells.sum() == 37


def test_where_no_policy_is_optimal_its_values_are_refused_with_the_reason():
    stage = drawn("S.G", "step_reward = 1").stages[0]
    assert "a loop earns reward for ever" in answer_or_reason(stage, 1, policy=OPTIMAL)


def test_an_arrow_turns_clockwise_through_the_moves_on_offer_and_then_to_any():
    stage, round_ = gridtui.load_world("maze").stages[0], "*"
    for _ in range(4):
        round_ += next_arrow(stage, 3, round_[-1])
    assert round_ == "*↑→↓*"
